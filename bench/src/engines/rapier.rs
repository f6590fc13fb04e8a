//! A scene on Rapier, with its default solver settings. It has no rolling resistance, and a joint has a spring or
//! friction but not both.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use crate::scenes::{self, Body, Form, GRAVITY, Joint, Kind, Limb, Placement, STEP_SECONDS, Scene, WALKER};

pub struct Engine {
    world: PhysicsWorld,
    shapes: Vec<SharedShape>,
    bodies: Vec<RigidBodyHandle>,
    /// Each with the speed of its fall.
    walkers: Vec<(RigidBodyHandle, f32)>,
    controller: KinematicCharacterController,
}

fn vector(value: Vec3) -> Vector {
    value.to_array().into()
}

fn pose((position, rotation): Placement) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(rotation.into()))
}

fn shape(form: &Form) -> SharedShape {
    let vectors = |points: &[Vec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
    match *form {
        Form::Box(Vec3 { x, y, z }) => SharedShape::cuboid(x, y, z),
        Form::Ball(radius) => SharedShape::ball(radius),
        Form::Capsule(radius, half_height) => SharedShape::capsule_y(half_height, radius),
        Form::Hull(ref points) => SharedShape::convex_hull(&vectors(points)).expect("a hull has volume"),
        Form::Mesh(ref vertices, ref triangles) => {
            SharedShape::trimesh(vectors(vertices), triangles.clone()).expect("a mesh is sound")
        }
        Form::Hills(reach) => {
            let (side, reach) = (2 * reach + 1, reach as f32);
            let heights = Array2::from_fn(side, side, |z, x| scenes::hill_height(x as f32 - reach, z as f32 - reach));
            SharedShape::heightfield(heights, Vector::new(2.0 * reach, 1.0, 2.0 * reach))
        }
        Form::Compound(ref children) => {
            SharedShape::compound(children.iter().map(|(form, place)| (pose(*place), shape(form))).collect())
        }
    }
}

impl Engine {
    pub fn runs(_: &Scene) -> bool {
        true
    }

    pub fn new(scene: &Scene, threads: u32) -> Self {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) = (Vector::NEG_Y * GRAVITY, STEP_SECONDS);
        #[cfg(feature = "rapier-parallel")]
        world.configure_thread_pool(threads as usize).expect("threads can be started");
        assert!(threads == 1 || cfg!(feature = "rapier-parallel"));

        let walkers = scene.walkers.iter().map(|&at| {
            let body = RigidBodyBuilder::kinematic_position_based().translation(vector(at));
            (world.insert(body, ColliderBuilder::capsule_y(WALKER.1, WALKER.0)).0, 0.0)
        });
        let (walkers, step) = (walkers.collect(), CharacterLength::Absolute(scenes::STEP_HEIGHT));
        let autostep = CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(0.2),
            include_dynamic_bodies: true,
        };
        let controller =
            KinematicCharacterController { autostep: Some(autostep), snap_to_ground: Some(step), ..Default::default() };
        Self { world, shapes: scene.forms.iter().map(shape).collect(), bodies: Vec::new(), walkers, controller }
    }

    pub fn add_body(&mut self, scene: &Scene, body: &Body) {
        let builder = match body.kind {
            Kind::Static => RigidBodyBuilder::fixed(),
            Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            Kind::Dynamic => RigidBodyBuilder::dynamic(),
        };
        let builder = builder.pose(pose(body.place)).linvel(vector(body.velocity)).angvel(vector(body.spin));
        let collider = ColliderBuilder::new(self.shapes[body.form].clone())
            .friction(body.friction)
            .restitution(body.restitution)
            .density(body.density)
            .collision_groups(if scene.is_ghostly { InteractionGroups::none() } else { InteractionGroups::all() });
        self.bodies.push(self.world.insert(builder.can_sleep(scene.sleeps), collider).0);
    }

    pub fn add_joint(&mut self, joint: &Joint) {
        let mut made = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
        if let Some(Limb { swing, twist, hertz, damping_ratio, .. }) = joint.limb {
            let (rate, cone) = (TAU * hertz, [-swing, swing]);
            let axes = [(JointAxis::AngX, twist), (JointAxis::AngY, cone), (JointAxis::AngZ, cone)];
            for (axis, limits) in axes {
                if limits == [0.0; 2] {
                    made.lock_axes(axis.into());
                } else {
                    made.set_limits(axis, limits).set_motor_position(
                        axis,
                        0.0,
                        rate * rate,
                        2.0 * damping_ratio * rate,
                    );
                }
            }
        }
        // Rapier's joints twist about x.
        let [a, b] = joint.frames.map(|(at, rotation)| pose((at, rotation * Quat::from_rotation_y(-FRAC_PI_2))));
        made.set_local_frame1(a).set_local_frame2(b).set_contacts_enabled(false);
        self.world.insert_impulse_joint(self.bodies[joint.bodies[0]], self.bodies[joint.bodies[1]], made);
    }

    pub fn set_velocity(&mut self, body: usize, velocity: Vec3) {
        self.world.bodies[self.bodies[body]].set_linvel(vector(velocity), true);
    }

    pub fn step(&mut self, scene: &Scene, step: usize) {
        let figure = Capsule::new_y(WALKER.1, WALKER.0);
        for (index, (handle, fall)) in self.walkers.iter_mut().enumerate() {
            let pose = *self.world.bodies[*handle].position();
            *fall += GRAVITY * STEP_SECONDS;
            let queries = self.world.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(*handle));
            let wanted = vector(scene.walk(index, step).with_y(-*fall)) * STEP_SECONDS;
            let moved = self.controller.move_shape(STEP_SECONDS, &queries, &figure, &pose, wanted, |_| {});
            if moved.grounded {
                *fall = 0.0;
            }
            self.world.bodies[*handle].set_next_kinematic_translation(pose.translation + moved.translation);
        }
        self.world.step();
    }

    pub fn placement(&self, body: usize) -> Placement {
        let pose = self.world.bodies[self.bodies[body]].position();
        (pose.translation.to_array().into(), Quat::from_array(pose.rotation.into()))
    }

    pub fn walkers(&self) -> impl Iterator<Item = Vec3> {
        self.walkers.iter().map(|(handle, _)| self.world.bodies[*handle].translation().to_array().into())
    }

    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let ray = Ray::new(vector(origin), vector(direction));
        Some(self.world.query_pipeline().cast_ray(&ray, scenes::RAY_LENGTH, true)?.1)
    }
}
