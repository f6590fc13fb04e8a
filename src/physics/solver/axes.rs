//! The freedoms of joints that no ball constraint covers, one row at a time: locks, limits, motors and springs.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{Quat, Vec3};

use super::Pass;
use super::body::{SolverBody, join, split};
use super::softness::{JOINT_CORRECTION_SHARE, MAX_JOINT_CLOSING_PER_S, SubStep};
use crate::math::simd::SharedRow;
use crate::math::{rotation_from_vector, rotation_to_vector};
use crate::physics::{JointAxis, JointLoad};

/// Below this inverse mass, neither body can move along an axis.
const IMMOVABLE: f32 = 1.0e-22;

/// For each of the six axes, the force of its spring, its motor, its lock or lower limit, and its upper limit.
pub(crate) type AxisForces = [[f32; 4]; 6];

/// A joint as a tick begins, in world axes.
#[derive(Clone, Debug)]
pub(crate) struct JointSetup {
    pub bodies: [u32; 2],
    /// From each centre of mass to its frame's origin.
    pub arms: [Vec3; 2],
    pub frames: [Quat; 2],
    /// From the first frame's origin to the second's.
    pub gap: Vec3,
    /// The first axis is the distance between the origins.
    pub is_distance: bool,
}

#[derive(Clone, Copy, Debug)]
enum Goal {
    Spring { stiffness: f32, damping: f32, rest: f32 },
    Motor { speed: f32, force: f32 },
    Lock(f32),
    Above(f32),
    Below(f32),
}

/// How an axis's position changes with the motion of the two bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Jacobian {
    linear: Vec3,
    /// In the solver's units. The first counts negatively.
    scaled: [Vec3; 2],
    /// The axis of a turning freedom.
    angular: Vec3,
}

#[derive(Clone, Debug)]
struct AxisRow {
    axis: usize,
    slot: usize,
    goal: Goal,
    /// An angle is taken within half a turn of this.
    middle: f32,
    position: f32,
    jacobian: Jacobian,
    inverse_mass: f32,
    impulse: f32,
}

#[derive(Clone, Debug)]
struct AxisJoint {
    setup: JointSetup,
    /// The angular axis that is measured as a twist, and so may go all the way round. The other two are a swing.
    twist: usize,
    rows: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct AxisJoints {
    joints: Vec<AxisJoint>,
    rows: Vec<AxisRow>,
}

fn goals(axis: &JointAxis, is_angular: bool) -> [Option<Goal>; 4] {
    if axis.is_locked() {
        return [None, None, Some(Goal::Lock(axis.min)), None];
    }
    let JointAxis { min, max, motor_speed: speed, motor_force: force, stiffness, damping, rest, .. } = *axis;
    let reach = if is_angular { PI } else { f32::MAX };
    [
        (stiffness > 0.0 || damping > 0.0).then_some(Goal::Spring { stiffness, damping, rest }),
        (force > 0.0).then_some(Goal::Motor { speed, force }),
        (min >= -reach).then_some(Goal::Above(min)),
        (max <= reach).then_some(Goal::Below(max)),
    ]
}

impl AxisJoints {
    pub fn clear(&mut self) {
        self.joints.clear();
        self.rows.clear();
    }

    /// Adds a joint, and returns its number. `forces` are those of the last tick.
    pub fn add(&mut self, setup: JointSetup, axes: &[JointAxis; 6], forces: &AxisForces) -> u32 {
        let start = self.rows.len();
        for (axis, limits) in axes.iter().enumerate() {
            let range_middle = 0.5 * (limits.min.max(-PI) + limits.max.min(PI));
            for (slot, goal) in goals(limits, axis >= 3).into_iter().enumerate() {
                let Some(goal) = goal else { continue };
                let middle = if let Goal::Spring { rest, .. } = goal { rest } else { range_middle };
                let (jacobian, impulse) = (Jacobian::default(), forces[axis][slot]);
                self.rows.push(AxisRow {
                    axis,
                    slot,
                    goal,
                    middle,
                    position: 0.0,
                    jacobian,
                    inverse_mass: 0.0,
                    impulse,
                });
            }
        }
        // Motors and springs go first, so that locks and limits have the last word.
        self.rows[start..].sort_unstable_by_key(|row| (row.slot, 5 - row.axis));
        let is_locked = |axis: usize| axes[3 + axis % 3].is_locked();
        let odd_one_out =
            (0..3).find(|&axis| is_locked(axis) != is_locked(axis + 1) && is_locked(axis) != is_locked(axis + 2));
        self.joints.push(AxisJoint { setup, twist: odd_one_out.unwrap_or(2), rows: start..self.rows.len() });
        self.joints.len() as u32 - 1
    }

    /// Saves a joint's forces, and returns what they come to.
    pub fn read(&self, joint: u32, substep_seconds: f32, forces: &mut AxisForces) -> JointLoad {
        let mut load = JointLoad::default();
        for row in &self.rows[self.joints[joint as usize].rows.clone()] {
            let force = row.impulse / substep_seconds;
            forces[row.axis][row.slot] = force;
            load.force += row.jacobian.linear * force;
            load.torque += row.jacobian.angular * force;
        }
        load
    }

    pub(super) fn sweep(&mut self, pass: Pass, bodies: &[SolverBody], step: &SubStep) {
        for joint in &self.joints {
            let rows = &mut self.rows[joint.rows.clone()];
            let bodies = joint.setup.bodies.map(|body| &bodies[body as usize]);
            let mut ends = Ends::load(bodies, |body| &body.velocity);
            match pass {
                Pass::Prepare => {
                    let place = Placement::of(joint, bodies);
                    for row in rows {
                        row.impulse *= step.seconds;
                        row.aim(&place, bodies);
                    }
                }
                Pass::WarmStart => rows.iter().for_each(|row| ends.push(&row.jacobian, row.impulse)),
                Pass::Push => rows.iter_mut().for_each(|row| row.solve(&mut ends, step, true)),
                Pass::Relax => {
                    let place = Placement::of(joint, bodies);
                    for row in rows.iter_mut() {
                        // The next warm start repeats what this sub-step applied, so it must lie along the new axes.
                        ends.push(&row.jacobian, -row.impulse);
                        row.aim(&place, bodies);
                        ends.push(&row.jacobian, row.impulse);
                    }
                    let start = Ends::load(bodies, |body| &body.travel);
                    let mut travels = start;
                    rows.iter().for_each(|row| row.correct(&start, &mut travels, step));
                    travels.store(bodies, |body| &body.travel);
                    for row in rows {
                        row.position += travels.along(&row.jacobian) - start.along(&row.jacobian);
                        row.solve(&mut ends, step, false);
                    }
                }
                Pass::Finish => {}
            }
            ends.store(bodies, |body| &body.velocity);
        }
    }
}

/// Where a joint's frames are, part of the way through a tick.
struct Placement {
    setup: JointSetup,
    /// The second frame's angles about the first's axes, and the world axis of each.
    angles: [(f32, Vec3); 3],
}

impl Placement {
    fn of(joint: &AxisJoint, bodies: [&SolverBody; 2]) -> Self {
        let mut setup = joint.setup.clone();
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            let (moved, turned) = bodies[end].travel();
            let turn = rotation_from_vector(turned);
            let arm = turn * setup.arms[end];
            setup.gap += (moved + arm - setup.arms[end]) * sign;
            (setup.arms[end], setup.frames[end]) = (arm, turn * setup.frames[end]);
        }
        let relative = setup.frames[0].conjugate() * setup.frames[1];
        let (axis, along) = (Vec3::AXES[joint.twist], relative.xyz()[joint.twist]);
        let twist = (axis * along).extend(relative.w).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        let swing = rotation_to_vector(relative * twist.conjugate());
        let halfway = setup.frames[0] * rotation_from_vector(0.5 * swing);
        let mut angles = swing;
        angles[joint.twist] = rotation_to_vector(twist)[joint.twist];
        Self { setup, angles: std::array::from_fn(|axis| (angles[axis], halfway * Vec3::AXES[axis])) }
    }
}

impl AxisRow {
    fn aim(&mut self, place: &Placement, bodies: [&SolverBody; 2]) {
        let JointSetup { arms, frames, gap, is_distance, .. } = place.setup;
        let (linear, angular, torques);
        if self.axis < 3 {
            let own_axis = frames[0] * Vec3::AXES[self.axis];
            (linear, angular) = (if is_distance { gap.normalize_or(own_axis) } else { own_axis }, Vec3::ZERO);
            torques = [(arms[0] + gap).cross(linear), arms[1].cross(linear)];
            self.position = gap.dot(linear);
        } else {
            let (angle, axis) = place.angles[self.axis - 3];
            (linear, angular, torques) = (Vec3::ZERO, axis, [axis; 2]);
            self.position = angle - TAU * ((angle - self.middle) / TAU).round();
        }
        let scaled = [bodies[0].to_scaled(torques[0]), bodies[1].to_scaled(torques[1])];
        self.jacobian = Jacobian { linear, scaled, angular };
        let by_translation = linear.length_squared() * (bodies[0].inverse_mass() + bodies[1].inverse_mass());
        self.inverse_mass = by_translation + scaled[0].length_squared() + scaled[1].length_squared();
    }

    /// Moves the bodies back toward a lock, or a limit that they have passed.
    fn correct(&self, start: &Ends, travels: &mut Ends, step: &SubStep) {
        let position = self.position + (travels.along(&self.jacobian) - start.along(&self.jacobian));
        let error = match self.goal {
            Goal::Lock(at) => at - position,
            Goal::Above(min) if position < min => min - position,
            Goal::Below(max) if position > max => max - position,
            _ => return,
        };
        let limit = MAX_JOINT_CLOSING_PER_S * step.seconds;
        if self.inverse_mass > IMMOVABLE {
            travels.push(&self.jacobian, (JOINT_CORRECTION_SHARE * error).clamp(-limit, limit) / self.inverse_mass);
        }
    }

    fn solve(&mut self, ends: &mut Ends, step: &SubStep, push: bool) {
        if self.inverse_mass <= IMMOVABLE {
            return;
        }
        let (speed, old, h) = (ends.along(&self.jacobian), self.impulse, step.seconds);
        let reach = |wanted_speed: f32| old + (wanted_speed - speed) / self.inverse_mass;
        let new = match self.goal {
            Goal::Spring { stiffness, damping, rest } if push => {
                let resistance = h * (damping + h * stiffness);
                let free_speed = speed - self.inverse_mass * old;
                (h * stiffness * (rest - self.position) - resistance * free_speed)
                    / (1.0 + resistance * self.inverse_mass)
            }
            Goal::Spring { .. } => return,
            Goal::Motor { speed, force } => reach(speed).clamp(-force * h, force * h),
            Goal::Lock(_) => reach(0.0),
            Goal::Above(min) => reach((min - self.position).min(0.0) * step.rate).max(0.0),
            Goal::Below(max) => reach((max - self.position).max(0.0) * step.rate).min(0.0),
        };
        self.impulse = new;
        ends.push(&self.jacobian, new - old);
    }
}

/// The velocities of a joint's two bodies, or their travels.
#[derive(Clone, Copy)]
struct Ends {
    motions: [(Vec3, Vec3); 2],
    inverse_masses: [f32; 2],
}

impl Ends {
    fn load(bodies: [&SolverBody; 2], row: fn(&SolverBody) -> &SharedRow) -> Self {
        Self {
            motions: bodies.map(|body| split(row(body).get())),
            inverse_masses: bodies.map(SolverBody::inverse_mass),
        }
    }

    fn store(&self, bodies: [&SolverBody; 2], row: fn(&SolverBody) -> &SharedRow) {
        bodies.into_iter().zip(self.motions).for_each(|(body, (linear, angular))| row(body).set(join(linear, angular)));
    }

    fn along(&self, jacobian: &Jacobian) -> f32 {
        let [a, b] = self.motions;
        jacobian.linear.dot(b.0 - a.0) + jacobian.scaled[1].dot(b.1) - jacobian.scaled[0].dot(a.1)
    }

    fn push(&mut self, jacobian: &Jacobian, impulse: f32) {
        for (end, impulse) in [(0, -impulse), (1, impulse)] {
            self.motions[end].0 += jacobian.linear * (self.inverse_masses[end] * impulse);
            self.motions[end].1 += jacobian.scaled[end] * impulse;
        }
    }
}
