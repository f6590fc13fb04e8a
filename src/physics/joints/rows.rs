//! Handing joints to the solver, and taking their forces back.

use glam::Vec3;

use super::Joints;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::Scene;
use crate::physics::solver::{Batch, JointSetup, SolverBody};
use crate::physics::tick::NONE;

impl Joints {
    /// `locate` gives the batch that solves two bodies, and where it holds each, if it does.
    pub fn load(&self, bodies: &Bodies, batches: &mut [Batch], locate: impl Fn([u32; 2]) -> Option<(u32, [u32; 2])>) {
        for (place, joint) in (0..).zip(&self.all) {
            let Some((batch, mut slots)) = locate(joint.bodies) else { continue };
            let batch = &mut batches[batch as usize];
            for (slot, body) in slots.iter_mut().zip(joint.bodies).filter(|(slot, _)| **slot == NONE) {
                let still = || SolverBody::unyielding(Vec3::ZERO, Vec3::ZERO);
                *slot = batch.add_body(bodies.get(body).and_then(BodySim::as_obstacle).unwrap_or_else(still));
            }
            batch.joints.add(place, slots, joint.layout);
        }
    }

    #[inline]
    pub fn setup(&self, place: u32, scene: &Scene, bodies: &Bodies) -> JointSetup<'_> {
        self.all[place as usize].setup(scene, bodies)
    }

    pub fn unload(&mut self, batches: &[Batch], seconds: f32) {
        for batch in batches {
            batch.joints.read(seconds, |place, memory, load| {
                let (joint, sizes) = (&mut self.all[place as usize], [load.force.length(), load.torque.length()]);
                let is_finite = (sizes[0] + sizes[1]).is_finite() && memory.is_finite();
                (joint.memory, joint.load) = if is_finite { (memory, load) } else { Default::default() };
                if is_finite && (0..2).any(|kind| sizes[kind] > joint.breaking_load[kind]) {
                    self.broken.push(joint.id);
                }
            });
        }
    }
}
