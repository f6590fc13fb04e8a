//! A joint, as the simulation holds it.

use glam::{Quat, Vec3};

use crate::math::Pose;
use crate::physics::bodies::Bodies;
use crate::physics::scene::Scene;
use crate::physics::solver::AxisForces;
use crate::physics::tick::NONE;
use crate::physics::{JointAxis, JointDef, JointId, JointKind, JointLoad};

#[derive(Debug)]
pub(super) struct JointSim {
    pub id: JointId,
    /// [`NONE`] stands for the world.
    pub bodies: [u32; 2],
    pub frames: [Pose; 2],
    /// Its three linear axes are locked at zero.
    pub has_ball: bool,
    pub ball_force: Vec3,
    /// Whatever the ball constraint leaves to be done.
    pub axes: Option<Box<Axes>>,
    pub load: JointLoad,
    pub breaking_load: [f32; 2],
    pub collide_connected: bool,
    pub user_data: u64,
}

#[derive(Debug)]
pub(super) struct Axes {
    pub limits: [JointAxis; 6],
    pub forces: AxisForces,
    pub is_distance: bool,
    pub has_running_motor: bool,
}

impl JointSim {
    pub fn new(id: JointId, def: &JointDef) -> Self {
        let mut limits = def.kind.axes();
        let has_ball = limits[..3].iter().all(|axis| axis.is_locked() && axis.min == 0.0);
        if has_ball {
            limits[..3].fill(JointAxis::FREE);
        }
        let axes = (limits != [JointAxis::FREE; 6]).then(|| {
            let has_running_motor = limits.iter().any(|axis| axis.motor_speed != 0.0 && axis.motor_force > 0.0);
            let is_distance = matches!(def.kind, JointKind::Distance(_));
            Box::new(Axes { limits, forces: AxisForces::default(), is_distance, has_running_motor })
        });
        Self {
            id,
            bodies: [def.body_a.map_or(NONE, |body| body.index()), def.body_b.index()],
            frames: [def.frame_a, def.frame_b],
            has_ball,
            ball_force: Vec3::ZERO,
            axes,
            load: JointLoad::default(),
            breaking_load: [def.break_force, def.break_torque],
            collide_connected: def.collide_connected,
            user_data: def.user_data,
        }
    }

    /// The arms from the centres of mass to the frames, the gap between those, and how the bodies are turned.
    #[inline(always)]
    pub fn ends(&self, scene: &Scene, bodies: &Bodies) -> ([Vec3; 2], Vec3, [Quat; 2]) {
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
        ([a.0, b.0], (b.1 - a.1).as_vec3(), [a.2, b.2])
    }
}
