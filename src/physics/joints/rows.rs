//! Handing joints to the solver, and taking their forces back.

use glam::Vec3;

use super::Joints;
use super::sim::{JointSim, Tie};
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::Scene;
use crate::physics::solver::{Batch, Coupling, JointSetup, SolverBody};
use crate::physics::tick::NONE;
use crate::physics::{JointKind, JointLoad};

impl Joints {
    /// `locate` gives the batch that solves two bodies, and where it holds each, if it does.
    pub fn load(
        &self,
        scene: &Scene,
        bodies: &Bodies,
        batches: &mut [Batch],
        locate: impl Fn([u32; 2]) -> Option<(u32, [u32; 2])>,
    ) {
        for (place, joint) in (0..).zip(&self.all).filter(|(_, joint)| !joint.is_filter()) {
            let Some((batch, mut slots)) = locate(joint.bodies) else { continue };
            let batch = &mut batches[batch as usize];
            for (slot, body) in slots.iter_mut().zip(joint.bodies).filter(|(slot, _)| **slot == NONE) {
                let still = || SolverBody::unyielding(Vec3::ZERO, Vec3::ZERO);
                *slot = batch.add_body(bodies.get(body).and_then(BodySim::as_obstacle).unwrap_or_else(still));
            }
            match &joint.tie {
                Some(tie) => batch.couplings.all.push(joint.coupling(tie, place, slots, scene, bodies)),
                None => batch.joints.add(place, slots, joint.layout),
            }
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
            for coupling in &batch.couplings.all {
                let Some(joint) = self.all.get_mut(coupling.name as usize) else { continue };
                let Coupling { force, error, impulse, factors: [_, [linear, angular]], is_rope, .. } = *coupling;
                let [force, error, mean] =
                    if (force + error + impulse).is_finite() { [force, error, impulse / seconds] } else { [0.0; 3] };
                joint.tie.iter_mut().for_each(|tie| (tie.force, tie.error) = (force, error));
                joint.load =
                    JointLoad { force: linear * mean, torque: if is_rope { Vec3::ZERO } else { angular * mean } };
                if joint.load.force.length() > joint.breaking_load[0]
                    || joint.load.torque.length() > joint.breaking_load[1]
                {
                    self.broken.push(joint.id);
                }
            }
        }
    }
}

impl JointSim {
    fn coupling(&self, tie: &Tie, name: u32, slots: [u32; 2], scene: &Scene, bodies: &Bodies) -> Coupling {
        let JointSetup { arms, frames, .. } = self.setup(scene, bodies);
        let (factors, error) = match tie.kind {
            JointKind::Pulley { anchors, ratio, length } => {
                let ends = self.anchors(scene, bodies);
                let ropes = [(0, 1.0), (1, ratio)].map(|(side, count)| ((ends[side] - anchors[side]).as_vec3(), count));
                let factor = |side: usize| {
                    let pull = ropes[side].0.normalize_or_zero() * ropes[side].1;
                    [pull, arms[side].cross(pull)]
                };
                ([0, 1].map(factor), ropes.map(|(rope, count)| rope.length() * count).iter().sum::<f32>() - length)
            }
            JointKind::Gear { ratio } => {
                ([[Vec3::ZERO, frames[0] * Vec3::Z * ratio], [Vec3::ZERO, frames[1] * Vec3::Z]], tie.error)
            }
            _ => Default::default(),
        };
        let is_rope = matches!(tie.kind, JointKind::Pulley { .. });
        Coupling { name, bodies: slots, factors, error, is_rope, force: tie.force, impulse: 0.0 }
    }
}
