//! A scene on Rapier, with its default solver settings.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use crate::scenes::{self, ANCHOR, Form, RAY_LENGTH, STEP_HEIGHT, Scene, WALKER};
use crate::trial::{Placement, STEP_SECONDS};

pub struct Engine {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    /// Each with the speed of its fall.
    walkers: Vec<(RigidBodyHandle, f32)>,
    controller: KinematicCharacterController,
}

fn shape(form: Form) -> SharedShape {
    match form {
        Form::Box([x, y, z]) => SharedShape::cuboid(x, y, z),
        Form::Ball(radius) => SharedShape::ball(radius),
        Form::Capsule(radius, half_height) => SharedShape::capsule_y(half_height, radius),
        Form::Rock => SharedShape::convex_hull(&scenes::rock_points().map(Vector::from)).expect("a rock has volume"),
        Form::Hills { reach, as_mesh: true } => {
            let (vertices, triangles) = scenes::hill_mesh(reach);
            let vertices = vertices.into_iter().map(Vector::from).collect();
            SharedShape::trimesh(vertices, triangles).expect("the hills are a sound mesh")
        }
        Form::Hills { reach, as_mesh: false } => {
            let (side, reach) = (2 * reach as usize + 1, reach as f32);
            let heights = Array2::from_fn(side, side, |z, x| scenes::hill_height(x as f32 - reach, z as f32 - reach));
            SharedShape::heightfield(heights, Vector::new(2.0 * reach, 1.0, 2.0 * reach))
        }
    }
}

impl Engine {
    pub fn new(scene: &Scene, threads: u32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -9.8, 0.0);
        world.integration_parameters.dt = STEP_SECONDS;
        #[cfg(feature = "rapier-parallel")]
        world.configure_thread_pool(threads as usize).expect("threads can be started");
        assert!(threads == 1 || cfg!(feature = "rapier-parallel"));

        let rock = shape(Form::Rock);
        let mut add = |body: RigidBodyBuilder, form: Form, at: [f32; 3]| {
            let collider = ColliderBuilder::new(if form == Form::Rock { rock.clone() } else { shape(form) });
            world.insert(body.translation(at.into()).can_sleep(false), collider.friction(0.6).density(1000.0)).0
        };
        let mut bodies = Vec::new();
        for body in &scene.bodies {
            let builder = if body.is_dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
            bodies.push(add(builder.rotation(Vector::Y * body.turn), body.form, body.at));
        }
        let figure = Form::Capsule(WALKER.0, WALKER.1);
        let walkers =
            scene.walkers.iter().map(|&at| (add(RigidBodyBuilder::kinematic_position_based(), figure, at), 0.0));
        let walkers = walkers.collect();
        for &second in &scene.joints {
            let joint = SphericalJointBuilder::new().local_anchor1(ANCHOR.into()).local_anchor2(-Vector::from(ANCHOR));
            world.insert_impulse_joint(bodies[second - 1], bodies[second], joint.contacts_enabled(false));
        }
        let step = CharacterLength::Absolute(STEP_HEIGHT);
        let autostep = CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(0.2),
            include_dynamic_bodies: true,
        };
        let controller =
            KinematicCharacterController { autostep: Some(autostep), snap_to_ground: Some(step), ..Default::default() };
        Self { world, bodies, walkers, controller }
    }

    pub fn step(&mut self, step: usize) {
        let figure = Capsule::new_y(WALKER.1, WALKER.0);
        for (index, (handle, fall)) in self.walkers.iter_mut().enumerate() {
            let ([x, z], pose) = (scenes::walk(index, step), *self.world.bodies[*handle].position());
            *fall += 9.8 * STEP_SECONDS;
            let queries = self.world.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(*handle));
            let wanted = Vector::new(x, -*fall, z) * STEP_SECONDS;
            let moved = self.controller.move_shape(STEP_SECONDS, &queries, &figure, &pose, wanted, |_| {});
            if moved.grounded {
                *fall = 0.0;
            }
            self.world.bodies[*handle].set_next_kinematic_translation(pose.translation + moved.translation);
        }
        self.world.step();
    }

    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.bodies.iter().chain(self.walkers.iter().map(|(handle, _)| handle)).map(|&handle| {
            let pose = self.world.bodies[handle].position();
            (pose.translation.into(), pose.rotation.into())
        })
    }

    pub fn cast_ray(&self, origin: [f32; 3], direction: [f32; 3]) -> Option<f32> {
        Some(self.world.query_pipeline().cast_ray(&Ray::new(origin.into(), direction.into()), RAY_LENGTH, true)?.1)
    }
}
