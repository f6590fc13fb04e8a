//! One axis of eight joints: a row of the system.
//!
//! Its limits, motor and spring make one relation between its speed and its impulse. On each stretch of that, either
//! the speed is *held* or the impulse follows from it. The stretch is found by an active set method.

use std::f32::consts::{PI, TAU};

use super::MAX_CLOSING_PER_S;
use super::link::Link;
use super::plan::PlannedRow;
use crate::math::simd::{Lanes, Row, WideVec3};
use crate::physics::{JointAxis, MAX_FORCE};

/// A limit that has been passed gives this much speed to keep, so that it holds even with no load on it.
const LIMIT_REBOUND_PER_S: f32 = 0.01;
/// Another stretch is tried only if it would change the speed by this much, in metres or radians.
const LEAST_CHANGE_PER_S: f32 = 1.0e-4;
/// Stands for no spring, in N s/m.
const LEAST_RESISTANCE: f32 = 1.0e-30;

#[derive(Clone, Debug, Default)]
pub(super) struct Axis {
    pub direction: WideVec3<Row>,
    /// The angular part of the Jacobian, for each link in its own units.
    pub turning: [WideVec3<Row>; 2],
    /// With the other rows left out.
    pub inverse_mass: Row,
    /// The same, but not zero merely because a body's axes are locked.
    pub scale: Row,
    pub position: Row,
    /// In this sub-step.
    pub impulse: Row,
    /// In the last whole sub-step, as a force.
    pub force: Row,
    /// In the whole tick.
    pub total_impulse: Row,
    /// Its speed before this pass, and what the pass is to add to its impulse.
    pub first_speed: Row,
    pub change: Row,
    /// The speed that would take back its error, beyond what `goal` does.
    bias: Row,
    /// The part of its impulse that is to be taken back once the bodies have moved.
    pub loan: Row,
    /// The speed, where it is held.
    goal: Row,
    /// Where it is locked, or the middle of its limits. An angle is taken within half a turn of this.
    middle: Row,
}

/// What an axis that is not locked may do.
#[derive(Clone, Debug, Default)]
pub(super) struct Freedom {
    /// To either side of the middle.
    limits: [Row; 2],
    motor_speed: Row,
    motor_force: Row,
    stiffness: Row,
    damping: Row,
    rest: Row,
    /// The speeds that the limits allow.
    allowed: [Row; 2],
    /// The spring's impulse is this, less `resistance` times the speed.
    pull: Row,
    resistance: Row,
    /// A mask. Where it is clear, the motor gives `drive`.
    is_held: Row,
    drive: Row,
}

#[inline(always)]
fn wrapped<F: Lanes>(angle: F) -> F {
    // Adding this leaves no bits for a fraction.
    let rounder = F::splat(12_582_912.0);
    angle - F::splat(TAU) * ((angle * F::splat(TAU.recip()) + rounder) - rounder)
}

impl Axis {
    #[inline]
    pub fn fill(&mut self, lane: usize, freedom: &mut Freedom, row: &PlannedRow, axis: &JointAxis, force: f32) {
        self.force.fill(lane, force);
        if row.is_locked {
            return self.middle.fill(lane, axis.min);
        }
        let (reach, JointAxis { min, max, .. }) = (if row.axis < 3 { f32::MAX } else { PI }, *axis);
        let middle = if row.axis < 3 { 0.0 } else { 0.5 * (min.max(-PI) + max.min(PI)) };
        self.middle.fill(lane, middle);
        freedom.limits[0].fill(lane, if min >= -reach { min - middle } else { f32::NEG_INFINITY });
        freedom.limits[1].fill(lane, if max <= reach { max - middle } else { f32::INFINITY });
        freedom.motor_speed.fill(lane, axis.motor_speed);
        freedom.motor_force.fill(lane, axis.motor_force.min(MAX_FORCE));
        freedom.stiffness.fill(lane, axis.stiffness);
        freedom.damping.fill(lane, axis.damping);
        freedom.rest.fill(lane, axis.rest - middle);
    }

    /// `torques` are what a unit impulse gives the two links, with the first counted negatively.
    #[inline(always)]
    pub fn aim<F: Lanes>(
        &mut self,
        row: &PlannedRow,
        links: &[Link],
        position: F,
        direction: WideVec3<F>,
        torques: [WideVec3<F>; 2],
    ) {
        let (mut inverse_mass, mut floor) = (F::zero(), F::zero());
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let link = &links[row.links[side]];
            let turning = link.response.load::<F>().transposed_times(torques[side] * F::splat(sign));
            self.turning[side] = turning.rows();
            inverse_mass = inverse_mass + turning.dot(turning);
            if row.axis < 3 {
                inverse_mass = inverse_mass + F::load(&link.inverse_mass);
            } else {
                floor = floor + F::load(&link.least_inverse_inertia);
            }
        }
        let position = position - F::load(&self.middle);
        self.position = if row.axis < 3 { position } else { wrapped(position) }.row();
        (self.direction, self.inverse_mass, self.scale) =
            (direction.rows(), inverse_mass.row(), inverse_mass.max(floor).row());
    }

    /// The linear part of one link's side of the Jacobian, times the root of its inverse mass.
    #[inline(always)]
    pub fn moving<F: Lanes>(&self, row: &PlannedRow, links: &[Link], side: usize) -> Option<WideVec3<Row>> {
        let root = F::load(&links[row.links[side]].root_inverse_mass) * F::splat([-1.0, 1.0][side]);
        if row.axis < 3 { Some((self.direction.load() * root).rows()) } else { None }
    }

    #[inline(always)]
    pub fn speed<F: Lanes>(&self, row: &PlannedRow, links: &[Link]) -> F {
        let (a, b) = (&links[row.links[0]].velocity, &links[row.links[1]].velocity);
        let turning =
            self.turning[0].load::<F>().dot(a.angular.load()) + self.turning[1].load::<F>().dot(b.angular.load());
        if row.axis < 3 { turning + self.direction.load::<F>().dot(b.linear.load() - a.linear.load()) } else { turning }
    }

    #[inline(always)]
    pub fn push<F: Lanes>(&mut self, row: &PlannedRow, links: &mut [Link], impulse: F) {
        self.impulse = (F::load(&self.impulse) + impulse).row();
        self.total_impulse = (F::load(&self.total_impulse) + impulse).row();
        self.try_impulse(row, links, impulse);
    }

    /// Changes the links' velocities, and keeps no account of it.
    #[inline(always)]
    pub fn try_impulse<F: Lanes>(&self, row: &PlannedRow, links: &mut [Link], impulse: F) {
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let Link { velocity, inverse_mass, .. } = &mut links[row.links[side]];
            velocity.angular = (velocity.angular.load() + self.turning[side].load() * impulse).rows();
            if row.axis < 3 {
                let change = self.direction.load() * (F::load(inverse_mass) * impulse * F::splat(sign));
                velocity.linear = (velocity.linear.load() + change).rows();
            }
        }
    }

    /// Sets the speeds that its lock or limits ask for. An error is to be taken back at `rate`, of which `goal` sees to
    /// no more than the speed `most`. A limit may be reached within a sub-step of `seconds`, and no sooner.
    #[inline(always)]
    pub fn restrain<F: Lanes>(&mut self, freedom: Option<&mut Freedom>, [rate, most, seconds]: [F; 3]) {
        let (zero, position, fastest) = (F::zero(), F::load(&self.position), F::splat(MAX_CLOSING_PER_S));
        let Some(freedom) = freedom else {
            let bias = (-position * rate).max(-fastest).min(fastest);
            let goal = bias.max(-most).min(most);
            (self.goal, self.bias) = (goal.row(), (bias - goal).row());
            return;
        };
        let (below, above) = (F::load(&freedom.limits[0]) - position, F::load(&freedom.limits[1]) - position);
        let bias = ((below.max(zero) + above.min(zero)) * rate).max(-fastest).min(fastest);
        let most = most.max(F::splat(LIMIT_REBOUND_PER_S));
        let goal = bias.max(-most).min(most);
        freedom.allowed[0] = below.le(zero).select(below / seconds, goal).row();
        freedom.allowed[1] = zero.le(above).select(above / seconds, goal).row();
        self.bias = (bias - goal).row();
    }

    /// A soft spring is explicit, which keeps its energy. As it nears what a sub-step can follow it becomes implicit,
    /// which is stable at any stiffness.
    #[inline(always)]
    pub fn spring<F: Lanes>(&self, freedom: &mut Freedom, row: &PlannedRow, seconds: F) {
        let (stiffness, stretch) =
            (F::load(&freedom.stiffness) * seconds, F::load(&freedom.rest) - F::load(&self.position));
        let swing = stiffness * seconds * F::load(&self.inverse_mass);
        let implicit = stiffness * (swing / (F::splat(1.0) + swing));
        freedom.pull = (stiffness * if row.axis < 3 { stretch } else { wrapped(stretch) }).row();
        freedom.resistance = ((F::load(&freedom.damping) + implicit) * seconds).max(F::splat(LEAST_RESISTANCE)).row();
    }

    /// Chooses the stretch that would be right at this speed and impulse, if no other row changed.
    #[inline(always)]
    pub fn guess<F: Lanes>(&mut self, freedom: &mut Freedom, [speed, impulse]: [F; 2], seconds: F) {
        let response = F::load(&self.inverse_mass);
        let (wanted, strength) = (F::load(&freedom.motor_speed), F::load(&freedom.motor_force) * seconds);
        let yielding = F::splat(1.0) / (F::splat(1.0) + response * F::load(&freedom.resistance));
        let sprung = (speed + response * (F::load(&freedom.pull) - impulse)) * yielding;
        let reach = response * strength * yielding;
        let driven = wanted.max(sprung - reach).min(sprung + reach);
        let limited = driven.max(F::load(&freedom.allowed[0])).min(F::load(&freedom.allowed[1]));
        freedom.is_held = (limited.lt(driven) | driven.lt(limited) | (wanted - sprung).abs().lt(reach)).row();
        (freedom.drive, self.goal) = (sprung.lt(wanted).select(strength, -strength).row(), limited.row());
    }

    /// Moves on to the next stretch where a solve has left this one, and returns those lanes.
    ///
    /// Unless it `may_hold`, nothing that has been let go is held again, so a search cannot go round in circles.
    #[inline(always)]
    pub fn revise<F: Lanes>(
        &mut self,
        freedom: &mut Freedom,
        [speed, impulse]: [F; 2],
        seconds: F,
        may_hold: bool,
    ) -> u32 {
        let (zero, least_change, endless) = (F::zero(), F::splat(LEAST_CHANGE_PER_S), F::splat(f32::INFINITY));
        let (was_held, goal, drive) = (F::load(&freedom.is_held), F::load(&self.goal), F::load(&freedom.drive));
        let (wanted, strength) = (F::load(&freedom.motor_speed), F::load(&freedom.motor_force) * seconds);
        let (slowest, fastest) = (F::load(&freedom.allowed[0]), F::load(&freedom.allowed[1]));

        let given = impulse - (F::load(&freedom.pull) - F::load(&freedom.resistance) * goal);
        let least = fastest.le(goal).select(-endless, goal.lt(wanted).select(strength, -strength));
        let most = goal.le(slowest).select(endless, wanted.lt(goal).select(-strength, strength));
        let bearable = given.max(least).min(most);
        let lets_go = was_held & least_change.lt((given - bearable).abs() * F::load(&self.inverse_mass));

        let driven = zero.lt(drive).select(speed.min(wanted), drive.lt(zero).select(speed.max(wanted), speed));
        let reached = driven.max(slowest).min(fastest);
        let holds = if may_hold { was_held.select(zero, least_change.lt((reached - speed).abs())) } else { zero };

        freedom.is_held = (lets_go.select(zero, was_held) | holds).row();
        (freedom.drive, self.goal) = (lets_go.select(bearable, drive).row(), holds.select(reached, goal).row());
        (lets_go | holds).bits()
    }

    /// The speed at which it has yet to take back an error, and the mask of lanes in which it is a rigid stop.
    #[inline(always)]
    pub fn correction<F: Lanes>(&self, freedom: Option<&Freedom>) -> [F; 2] {
        let (zero, goal, bias) = (F::zero(), F::load(&self.goal), F::load(&self.bias));
        let Some(Freedom { allowed: [least, most], is_held, .. }) = freedom else { return [bias, zero.le(zero)] };
        let is_rigid = F::load(is_held) & (goal.le(F::load(least)) | F::load(most).le(goal));
        [is_rigid & bias, is_rigid]
    }

    /// The speed that it lacks, its compliance, and the impulse that it lacks. Where it is held it gives by `softness`.
    #[inline(always)]
    pub fn equation<F: Lanes>(&self, freedom: Option<&Freedom>, speed: F, softness: F) -> [F; 3] {
        let (goal, impulse, compliance) =
            (F::load(&self.goal), F::load(&self.impulse), softness * F::load(&self.inverse_mass));
        let Some(freedom) = freedom else { return [goal - speed, compliance, -impulse] };
        let (is_held, given) = (F::load(&freedom.is_held), F::load(&freedom.pull) + F::load(&freedom.drive));
        [
            (is_held & goal) - speed,
            is_held.select(compliance, F::splat(1.0) / F::load(&freedom.resistance)),
            is_held.select(F::zero(), given) - impulse,
        ]
    }
}
