//! Eight ball constraints at once. Each holds a point of one body on a point of another: the linear half of most joints.

use glam::Vec3;

use super::body::{Motion, Side, SolverBody, eight, join, split};
use super::softness::{JOINT_CORRECTION_SHARE, MAX_JOINT_CLOSING_PER_S, SubStep};
use super::{Bundle, Constraints, Edge, Pass};
use crate::math::simd::{LANES, Lanes, Row, SharedRow, WideMat3, WideVec3};

#[derive(Debug)]
pub(crate) struct BallConstraint {
    arms: Row,
    /// The gap from the first point to the second, then the force on the second body.
    state: SharedRow,
}

impl BallConstraint {
    /// The arms lead from each centre of mass to its point, in world axes.
    pub fn new(arms: [Vec3; 2], gap: Vec3, force: Vec3) -> Self {
        Self { arms: Row(join(arms[0], arms[1])), state: SharedRow::new(join(gap, force)) }
    }

    pub fn force(&self) -> Vec3 {
        split(self.state.get()).1
    }
}

#[derive(Clone, Debug, Default)]
struct End {
    bodies: [u32; LANES],
    inverse_mass: Row,
    /// Takes the solver's spin to the velocity of the point.
    jacobian: WideMat3<Row>,
    root_inverse_inertia: WideMat3<Row>,
    first_arm: WideVec3<Row>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct BallBundle {
    balls: [u32; LANES],
    ends: [End; 2],
    mass: WideMat3<Row>,
    impulse: WideVec3<Row>,
    first_gap: WideVec3<Row>,
}

impl End {
    #[inline(always)]
    fn prepare<F: Lanes>(&mut self, side: &Side<'_>, arm: WideVec3<F>) {
        let (inverse_mass, root_inverse_inertia) = side.mass::<F>();
        (self.inverse_mass, self.root_inverse_inertia, self.first_arm) =
            (inverse_mass.row(), root_inverse_inertia.rows(), arm.rows());
        self.aim(arm);
    }

    #[inline(always)]
    fn aim<F: Lanes>(&mut self, arm: WideVec3<F>) {
        let WideMat3([x, y, z]) = self.root_inverse_inertia.load::<F>();
        self.jacobian = WideMat3([x.cross(arm), y.cross(arm), z.cross(arm)]).rows();
    }

    /// Turns the arm with its body, and returns how far the point has moved.
    ///
    /// The torque of `impulse` is moved to the new arm, since the next warm start repeats what this sub-step applied.
    #[inline(always)]
    fn follow<F: Lanes>(&mut self, travel: Motion<F>, velocity: &mut Motion<F>, impulse: WideVec3<F>) -> WideVec3<F> {
        let (arm, turn) = (self.first_arm.load::<F>(), self.root_inverse_inertia.load::<F>().times(travel.angular));
        // Cayley's form is a pure rotation even where the series for the tangent of the half angle falls short.
        let squared = turn.dot(turn);
        let tangent = turn * (F::splat(0.5) + squared * (F::splat(1.0 / 24.0) + squared * F::splat(1.0 / 240.0)));
        let swing = tangent.cross(arm + tangent.cross(arm)) * (F::splat(2.0) / (F::splat(1.0) + tangent.dot(tangent)));
        let before = self.jacobian.load::<F>().transposed_times(impulse);
        self.aim(arm + swing);
        velocity.angular = velocity.angular + (self.jacobian.load::<F>().transposed_times(impulse) - before);
        travel.linear + swing
    }

    #[inline(always)]
    fn point_velocity<F: Lanes>(&self, velocity: &Motion<F>) -> WideVec3<F> {
        velocity.linear + self.jacobian.load::<F>().times(velocity.angular)
    }

    #[inline(always)]
    fn pushed<F: Lanes>(&self, velocity: Motion<F>, impulse: WideVec3<F>) -> Motion<F> {
        Motion {
            linear: velocity.linear + impulse * F::load(&self.inverse_mass),
            angular: velocity.angular + self.jacobian.load::<F>().transposed_times(impulse),
        }
    }
}

impl Bundle for BallBundle {
    fn assign(&mut self, edges: &[Edge]) {
        for lane in 0..LANES {
            let edge = edges.get(lane).unwrap_or(&edges[0]);
            (self.ends[0].bodies[lane], self.ends[1].bodies[lane], self.balls[lane]) = (edge.a, edge.b, edge.item);
        }
    }

    fn lane(&self, lane: usize) -> ([u32; 2], (u32, u16)) {
        (self.ends.each_ref().map(|end| end.bodies[lane]), (self.balls[lane], 0))
    }
}

impl Constraints<BallConstraint> for BallBundle {
    #[inline(always)]
    fn sweep<F: Lanes>(&mut self, pass: Pass, bodies: &[SolverBody], balls: &[BallConstraint], step: &SubStep) {
        let sides = [Side::new(bodies, &self.ends[0].bodies), Side::new(bodies, &self.ends[1].bodies)];
        let (mut a, mut b) = (sides[0].velocity::<F>(), sides[1].velocity::<F>());
        let (impulse, minus) = (self.impulse.load::<F>(), F::splat(-1.0));
        let change = match pass {
            Pass::Prepare => return self.prepare::<F>(&sides, balls, step),
            Pass::Finish => return self.save::<F>(balls, step),
            Pass::WarmStart => impulse,
            Pass::Push => self.solve(&a, &b),
            Pass::Relax => {
                let travels = [sides[0].travel(), sides[1].travel()];
                let moved_a = self.ends[0].follow(travels[0], &mut a, impulse * minus);
                let moved_b = self.ends[1].follow(travels[1], &mut b, impulse);
                self.weigh::<F>();
                self.close(self.first_gap.load() + (moved_b - moved_a), &sides, travels, step);
                self.solve(&a, &b)
            }
        };
        sides[0].set_velocity(self.ends[0].pushed(a, change * minus));
        sides[1].set_velocity(self.ends[1].pushed(b, change));
    }
}

impl BallBundle {
    #[inline(always)]
    fn prepare<F: Lanes>(&mut self, sides: &[Side<'_>; 2], balls: &[BallConstraint], step: &SubStep) {
        let balls = eight!(|lane| &balls[self.balls[lane] as usize]);
        let Motion { linear: arm_a, angular: arm_b } = Motion::from_rows(eight!(|lane| F::load(&balls[lane].arms)));
        let Motion { linear: gap, angular: force } = Motion::from_rows(eight!(|lane| balls[lane].state.load::<F>()));
        self.ends[0].prepare(&sides[0], arm_a);
        self.ends[1].prepare(&sides[1], arm_b);
        (self.first_gap, self.impulse) = (gap.rows(), (force * F::splat(step.seconds)).rows());
        self.weigh::<F>();
    }

    #[inline(always)]
    fn save<F: Lanes>(&self, balls: &[BallConstraint], step: &SubStep) {
        let (force, zero) = (self.impulse.load() * F::splat(step.rate), F::zero());
        let rows = F::transpose([zero, zero, zero, force.x, force.y, force.z, zero, zero]);
        let _ = eight!(|lane| balls[self.balls[lane] as usize].state.store(rows[lane]));
    }

    /// Inverts the 3 × 3 response of the two points to an impulse between them.
    #[inline(always)]
    fn weigh<F: Lanes>(&mut self) {
        let (linear, zero) = (F::load(&self.ends[0].inverse_mass) + F::load(&self.ends[1].inverse_mass), F::zero());
        let (mut x, mut y, mut z) =
            (WideVec3::new(linear, zero, zero), WideVec3::new(zero, linear, zero), WideVec3::new(zero, zero, linear));
        for end in &self.ends {
            for column in end.jacobian.load::<F>().0 {
                (x, y, z) = (x + column * column.x, y + column * column.y, z + column * column.z);
            }
        }
        let across = y.cross(z);
        let scale = x.dot(across).recip_or_zero();
        self.mass = WideMat3([across * scale, z.cross(x) * scale, x.cross(y) * scale]).rows();
    }

    /// Moves the two bodies so as to close most of the gap.
    #[inline(always)]
    fn close<F: Lanes>(&self, gap: WideVec3<F>, sides: &[Side<'_>; 2], travels: [Motion<F>; 2], step: &SubStep) {
        let (limit, minus) = (WideVec3::splat(Vec3::splat(MAX_JOINT_CLOSING_PER_S * step.seconds)), F::splat(-1.0));
        let shift = self.mass.load::<F>().times((gap * F::splat(JOINT_CORRECTION_SHARE)).min(limit).max(limit * minus));
        sides[0].set_travel(self.ends[0].pushed(travels[0], shift));
        sides[1].set_travel(self.ends[1].pushed(travels[1], shift * minus));
    }

    /// Returns the change of the impulse on the second body.
    #[inline(always)]
    fn solve<F: Lanes>(&mut self, a: &Motion<F>, b: &Motion<F>) -> WideVec3<F> {
        let change = self.mass.load::<F>().times(self.ends[0].point_velocity(a) - self.ends[1].point_velocity(b));
        self.impulse = (self.impulse.load() + change).rows();
        change
    }
}
