//! Handing joints to the solver, and taking their forces back.

use glam::Vec3;

use super::Joints;
use super::sim::Axes;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::Scene;
use crate::physics::solver::{AxisForces, BallConstraint, Batch, JointSetup, SolverBody};
use crate::physics::tick::NONE;

/// Where a joint is being solved in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loaded {
    joint: u32,
    batch: u32,
    ball: u32,
    axes: u32,
}

impl Joints {
    /// `locate` gives the batch that solves two bodies, and where it holds each, if it does.
    pub fn load(
        &mut self,
        scene: &Scene,
        bodies: &Bodies,
        batches: &mut [Batch],
        locate: impl Fn([u32; 2]) -> Option<(u32, [u32; 2])>,
    ) {
        self.loaded.clear();
        for (place, joint) in (0..).zip(&self.all) {
            let Some((batch, mut slots)) = locate(joint.bodies) else { continue };
            let mut loaded = Loaded { joint: place, batch, ball: NONE, axes: NONE };
            let batch = &mut batches[batch as usize];
            for (slot, body) in slots.iter_mut().zip(joint.bodies).filter(|(slot, _)| **slot == NONE) {
                let still = || SolverBody::unyielding(Vec3::ZERO, Vec3::ZERO);
                *slot = batch.add_body(bodies.get(body).and_then(BodySim::as_obstacle).unwrap_or_else(still));
            }
            if joint.has_ball {
                loaded.ball = batch.reserve_ball(slots, place);
            }
            if let Some(axes) = &joint.axes {
                let (arms, gap, rotations) = joint.ends(scene, bodies);
                let frames = [0, 1].map(|end| rotations[end] * joint.frames[end].rotation);
                let setup = JointSetup { bodies: slots, arms, frames, gap, is_distance: axes.is_distance };
                loaded.axes = batch.axis_joints.add(setup, &axes.limits, &axes.forces);
            }
            self.loaded.push(loaded);
        }
    }

    #[inline]
    pub fn ball(&self, place: u32, scene: &Scene, bodies: &Bodies) -> BallConstraint {
        let joint = &self.all[place as usize];
        let (arms, gap, _) = joint.ends(scene, bodies);
        BallConstraint::new(arms, gap, joint.ball_force)
    }

    pub fn unload(&mut self, batches: &[Batch], seconds: f32) {
        for loaded in &self.loaded {
            let (joint, batch) = (&mut self.all[loaded.joint as usize], &batches[loaded.batch as usize]);
            joint.ball_force = batch.balls.get(loaded.ball as usize).map_or(Vec3::ZERO, BallConstraint::force);
            let read = |axes: &mut Box<Axes>| {
                batch.axis_joints.read(loaded.axes, seconds / batch.substeps as f32, &mut axes.forces)
            };
            joint.load = joint.axes.as_mut().map(read).unwrap_or_default();
            joint.load.force += joint.ball_force;
            let load = [joint.load.force.length_squared(), joint.load.torque.length_squared()];
            if !(load[0] + load[1]).is_finite() {
                joint.ball_force = Vec3::ZERO;
                joint.axes.iter_mut().for_each(|axes| axes.forces = AxisForces::default());
            } else if (0..2).any(|kind| load[kind] > joint.breaking_load[kind] * joint.breaking_load[kind]) {
                self.broken.push(joint.id);
            }
        }
    }
}
