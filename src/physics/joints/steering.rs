//! Position motors, and hinges that count their turns. Before each tick they are put in the terms of a plain joint.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Joints;
use super::sim::JointSim;
use crate::math::rotation_from_vector;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::{Role, Scene};
use crate::physics::{JointAxis, JointDef, JointId, JointState};

/// A position motor closes this share of what is left in a tick, and plans to brake with this share of its force.
const CLOSING_SHARE: f32 = 0.5;
const BRAKING_SHARE: f32 = 0.5;
/// One that would go slower than this has arrived, in metres or radians.
const ARRIVED_PER_S: f32 = 0.01;
/// The solver is shown nothing further off than this, since its angles wrap.
const REACH_RAD: f32 = 2.0;
const HINGE: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Steering {
    /// As they were defined.
    axes: [JointAxis; 6],
    rotation: Quat,
    /// If it counts its turns: the angle by which its first frame is turned, so that the solver sees about none.
    pub angle: Option<f64>,
}

impl Steering {
    pub fn of(def: &JointDef) -> Option<Self> {
        let (axes, rotation, angle) = (def.kind.axes(), def.frame_a.rotation, def.multi_turn.then_some(0.0));
        (def.multi_turn || axes.iter().any(|axis| axis.servo)).then_some(Self { axes, rotation, angle })
    }

    pub fn set_angle(&mut self, angle: f64, joint: &mut JointSim) {
        if self.angle.is_some() {
            self.angle = Some(angle);
            joint.frames[0].rotation =
                self.rotation * rotation_from_vector(Vec3::Z * (angle % std::f64::consts::TAU) as f32);
        }
    }
}

/// The same angle, within half a turn of `near`.
fn unwrapped(angle: f32, near: f32) -> f32 {
    angle - TAU * ((angle - near) / TAU).round()
}

impl JointSim {
    /// Of each freedom, with the mobility of the two bodies along it.
    fn states(&self, scene: &Scene, bodies: &Bodies) -> [(JointState, f32); 6] {
        let setup = self.setup(scene, bodies);
        let (measures, arms) = (setup.measure(self.layout), [setup.arms[0] + setup.gap, setup.arms[1]]);
        std::array::from_fn(|axis| {
            let ((position, direction), mut speed, mut mobility) = (measures[axis], 0.0, 0.0);
            for (side, sim) in [0, 1].into_iter().filter_map(|side| Some((side, bodies.get(self.bodies[side])?))) {
                let velocity = sim.linear_velocity + sim.angular_velocity.cross(arms[side]);
                speed += [-1.0, 1.0][side] * direction.dot(if axis < 3 { velocity } else { sim.angular_velocity });
                mobility += if axis < 3 { sim.inertia.inverse_mass } else { sim.swing_mobility(arms[side], direction) };
            }
            (JointState { position, speed }, mobility)
        })
    }
}

impl BodySim {
    /// One over its moment of inertia about an axis through the end of an arm.
    fn swing_mobility(&self, arm: Vec3, axis: Vec3) -> f32 {
        let own = axis.dot(self.inertia.inverse_tensor(self.pose.rotation) * axis);
        if self.role == Role::Dynamic {
            own / (1.0 + own * arm.cross(axis).length_squared() / self.inertia.inverse_mass)
        } else {
            0.0
        }
    }
}

impl Joints {
    pub fn steer(&mut self, scene: &Scene, bodies: &Bodies, seconds: f32) {
        for (id, steering) in &mut self.steered {
            let joint = &mut self.all[self.places[id] as usize];
            if !joint.bodies.iter().any(|&body| bodies.is_awake(body)) {
                continue;
            }
            let states = joint.states(scene, bodies);
            let mut errors: [f32; 6] = std::array::from_fn(|axis| {
                let error = steering.axes[axis].rest - states[axis].0.position;
                if axis < 3 { error } else { unwrapped(error, 0.0) }
            });
            joint.axes = steering.axes;
            if let Some(last) = steering.angle {
                let JointState { position, speed } = states[HINGE].0;
                let (angle, axis) = (last + f64::from(unwrapped(position, speed * seconds)), &mut joint.axes[HINGE]);
                let [min, max, rest] = [axis.min, axis.max, axis.rest].map(|at| (f64::from(at) - angle) as f32);
                (errors[HINGE], axis.rest) = (rest, rest.clamp(-REACH_RAD, REACH_RAD));
                axis.stiffness *= (rest.abs() / REACH_RAD).max(1.0);
                (axis.min, axis.max) = match axis.is_locked() {
                    true => [min.clamp(-REACH_RAD, REACH_RAD); 2].into(),
                    false => (min.min(REACH_RAD), max.max(-REACH_RAD)),
                };
                steering.set_angle(angle, joint);
            } else {
                // The short way round may lead past a limit.
                for (axis, error) in
                    errors.iter_mut().enumerate().skip(3).filter(|(axis, _)| joint.axes[*axis].max < PI)
                {
                    *error = joint.axes[axis].rest - states[axis].0.position;
                }
            }
            joint.has_running_motor = false;
            for ((axis, error), (_, mobility)) in joint.axes.iter_mut().zip(errors).zip(states) {
                if axis.servo {
                    let stoppable = (2.0 * BRAKING_SHARE * axis.motor_force * mobility * error.abs()).sqrt();
                    let speed = (CLOSING_SHARE * error.abs() / seconds).min(axis.motor_speed.abs()).min(stoppable);
                    axis.motor_speed = speed.copysign(error);
                }
                let least = if axis.servo { ARRIVED_PER_S } else { 0.0 };
                joint.has_running_motor |= axis.motor_speed.abs() > least && axis.motor_force > 0.0;
            }
        }
    }

    /// `seconds` is the length of the last tick.
    pub fn state_of(
        &self,
        id: JointId,
        axis: usize,
        scene: &Scene,
        bodies: &Bodies,
        seconds: f32,
    ) -> Option<JointState> {
        let mut state = self.all[*self.places.get(&id)? as usize].states(scene, bodies)[axis].0;
        if let Some(last) = self.steered.get(&id).and_then(|steering| steering.angle) {
            state.position = (last + f64::from(unwrapped(state.position, state.speed * seconds))) as f32;
        }
        Some(state)
    }

    /// Of the hinges that count their turns.
    pub fn angles(&self) -> impl Iterator<Item = (JointId, f64)> {
        self.steered.iter().filter_map(|(id, steering)| Some((*id, steering.angle?)))
    }

    pub fn set_angle(&mut self, id: JointId, angle: f64) {
        if let Some(steering) = self.steered.get_mut(&id) {
            steering.set_angle(angle, &mut self.all[self.places[&id] as usize]);
        }
    }
}
