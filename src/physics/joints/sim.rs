//! A joint, as the simulation holds it.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::Pose;
use crate::physics::bodies::Bodies;
use crate::physics::scene::Scene;
use crate::physics::solver::{JointLayout, JointMemory, JointSetup};
use crate::physics::tick::NONE;
use crate::physics::{JointAxis, JointDef, JointId, JointKind, JointLoad};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct JointSim {
    pub id: JointId,
    /// [`NONE`] stands for the world.
    pub bodies: [u32; 2],
    pub frames: [Pose; 2],
    pub layout: JointLayout,
    /// Unless it is part of a mechanism.
    pub tie: Option<Box<Tie>>,
    pub axes: [JointAxis; 6],
    pub memory: JointMemory,
    pub has_running_motor: bool,
    pub load: JointLoad,
    pub breaking_load: [f32; 2],
    pub collide_connected: bool,
    pub user_data: u64,
}

/// A gear, a pulley or a filter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tie {
    pub kind: JointKind,
    pub force: f32,
    /// How far a gear has slipped.
    pub error: f32,
}

impl JointSim {
    pub fn is_filter(&self) -> bool {
        self.tie.as_ref().is_some_and(|tie| tie.kind == JointKind::Filter)
    }

    /// Where its frames' origins are.
    pub fn anchors(&self, scene: &Scene, bodies: &Bodies) -> [DVec3; 2] {
        [0, 1].map(|side| {
            let (body, frame) = (self.bodies[side], &self.frames[side]);
            let pose = bodies.get(body).map(|sim| sim.pose).or(scene.get(body).map(|collider| collider.pose));
            pose.map_or(frame.position, |pose| pose.compose(frame).position)
        })
    }

    pub fn new(id: JointId, def: &JointDef) -> Self {
        let axes = def.kind.axes();
        Self {
            id,
            bodies: [def.body_a.map_or(NONE, |body| body.index()), def.body_b.index()],
            frames: [def.frame_a, def.frame_b],
            layout: JointLayout::of(&def.kind),
            tie: matches!(def.kind, JointKind::Gear { .. } | JointKind::Pulley { .. } | JointKind::Filter)
                .then(|| Box::new(Tie { kind: def.kind.clone(), force: 0.0, error: 0.0 })),
            axes,
            memory: JointMemory::default(),
            has_running_motor: axes.iter().any(|axis| axis.motor_speed != 0.0 && axis.motor_force > 0.0),
            load: JointLoad::default(),
            breaking_load: [def.break_force, def.break_torque],
            collide_connected: def.collide_connected,
            user_data: def.user_data,
        }
    }

    #[inline]
    pub fn setup(&self, scene: &Scene, bodies: &Bodies) -> JointSetup<'_> {
        let end = |body: u32, frame: &Pose| match bodies.get(body) {
            Some(sim) => {
                let arm = sim.rotation * (frame.position.as_vec3() - sim.inertia.center);
                (arm, sim.center + arm.as_dvec3(), sim.pose.rotation)
            }
            None => {
                let pose = scene.get(body).map_or(Pose::IDENTITY, |collider| collider.pose);
                (Vec3::ZERO, pose.compose(frame).position, pose.rotation)
            }
        };
        let (a, b) = (end(self.bodies[0], &self.frames[0]), end(self.bodies[1], &self.frames[1]));
        let frames = [a.2 * self.frames[0].rotation, b.2 * self.frames[1].rotation];
        JointSetup { arms: [a.0, b.0], frames, gap: (b.1 - a.1).as_vec3(), axes: &self.axes, memory: self.memory }
    }
}
