//! A scene in Rapier. Its solver keeps its defaults, with continuous collision on and its speed caps lifted.

mod parts;

use glam::{DMat3, DQuat, DVec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{
    ColliderBuilder, InteractionGroups, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle, Vector,
};

use self::parts::vector;
use super::{Inertia, Property, State, World};
use crate::scene::{Axis, Body, JointKind, Kind, MAX_SPEED_M_S, Pose, STEP_HEIGHT_M, Scene};

pub const NAME: &str = "Rapier";
/// The gap that the controller keeps around a character, which must start outside it.
const SKIN_M: f64 = 0.02;

struct Rapier {
    world: PhysicsWorld,
    ticks: usize,
    has_stepped: bool,
    has_rod: bool,
    bodies: Vec<RigidBodyHandle>,
    characters: Vec<Character>,
}

/// Rapier's controller only sweeps and slides, and leaves the velocity to its caller.
struct Character {
    body: RigidBodyHandle,
    mass: f32,
    walk: Vector,
    /// From falling and from being flung.
    flight: Vector,
}

pub fn build(scene: &Scene) -> Box<dyn World> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::NEG_Z * scene.gravity as f32;
    world.integration_parameters.dt = scene.tick_seconds() as f32;
    world.integration_parameters.normalized_max_linear_velocity = MAX_SPEED_M_S as f32;
    let bodies: Vec<_> = scene.bodies.iter().map(|body| add(&mut world, scene, body)).collect();
    let ground = world.insert_body(RigidBodyBuilder::fixed());
    for joint in &scene.joints {
        let first = joint.body_a.map_or(ground, |body| bodies[body]);
        world.insert_impulse_joint(first, bodies[joint.body_b], parts::joint(joint));
    }
    let character = |(body, &handle): (&Body, &RigidBodyHandle)| {
        let Kind::Character(walk) = body.kind else { return None };
        Some(Character { body: handle, mass: body.mass as f32, walk: vector(walk), flight: vector(body.velocity) })
    };
    let characters = scene.bodies.iter().zip(&bodies).filter_map(character).collect();
    let is_rod = |kind: &_| matches!(kind, JointKind::Distance(Axis { limits: Some([min, _]), .. }) if *min > 0.0);
    let has_rod = scene.joints.iter().any(|joint| is_rod(&joint.kind));
    Box::new(Rapier { world, ticks: scene.ticks_in_step(), has_stepped: false, has_rod, bodies, characters })
}

fn add(world: &mut PhysicsWorld, scene: &Scene, body: &Body) -> RigidBodyHandle {
    let builder = match body.kind {
        Kind::Static => RigidBodyBuilder::fixed(),
        Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        Kind::Dynamic => RigidBodyBuilder::dynamic().ccd_enabled(true),
        Kind::Character(_) => RigidBodyBuilder::kinematic_position_based(),
    };
    let (shape, offset) = parts::shape(&body.form);
    let groups = if scene.collides { InteractionGroups::all() } else { InteractionGroups::none() };
    let mut collider = ColliderBuilder::new(shape).position(parts::pose(offset)).collision_groups(groups).density(0.0);
    if body.kind == Kind::Dynamic {
        collider = collider.mass(body.mass as f32);
    }
    let lift = if matches!(body.kind, Kind::Character(_)) { DVec3::Z * 1.01 * SKIN_M } else { DVec3::ZERO };
    let builder =
        builder.pose(parts::pose(Pose::at(lift) * body.pose)).can_sleep(scene.sleeps).allow_fast_rotation(true);
    let handle =
        world.insert(builder, collider.friction(scene.friction as f32).restitution(scene.restitution as f32)).0;
    let made = &mut world.bodies[handle];
    made.recompute_mass_properties_from_colliders(&world.colliders);
    let arm = body.pose.rotation * double(made.local_center_of_mass());
    made.set_linvel(vector(body.velocity + body.spin.cross(arm)), false);
    made.set_angvel(vector(body.spin), false);
    handle
}

fn double(vector: Vector) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

impl Character {
    fn tick(&mut self, world: &mut PhysicsWorld) {
        let step = CharacterLength::Absolute(STEP_HEIGHT_M as f32);
        let autostep = Some(CharacterAutostep { max_height: step, ..Default::default() });
        let offset = CharacterLength::Absolute(SKIN_M as f32);
        let controller = KinematicCharacterController { up: Vector::Z, offset, autostep, ..Default::default() };
        let (seconds, filter) = (world.integration_parameters.dt, QueryFilter::new().exclude_rigid_body(self.body));
        let (body, mut hits) = (&world.bodies[self.body], Vec::new());
        let (pose, shape) = (*body.position(), world.colliders[body.colliders()[0]].shared_shape().clone());
        self.flight += world.gravity * seconds;
        let (queries, wanted) = (world.query_pipeline_with_filter(filter), (self.walk + self.flight) * seconds);
        let moved = controller.move_shape(seconds, &queries, &*shape, &pose, wanted, |hit| hits.push(hit));
        if moved.grounded {
            self.flight = Vector::ZERO;
        }
        let dispatcher = world.narrow_phase.query_dispatcher();
        let mut queries =
            world.broad_phase.as_query_pipeline_mut(dispatcher, &mut world.bodies, &mut world.colliders, filter);
        controller.solve_character_collision_impulses(seconds, &mut queries, &*shape, self.mass, &hits);
        world.bodies[self.body].set_next_kinematic_translation(pose.translation + moved.translation);
    }
}

impl World for Rapier {
    fn lacks(&self) -> Option<&'static str> {
        self.has_rod.then_some("Rapier's distance joints have no lower limit")
    }

    fn step(&mut self) -> Result<(), String> {
        for _ in 0..self.ticks {
            // Queries find nothing until a step has filled the broad phase.
            if self.has_stepped {
                self.characters.iter_mut().for_each(|character| character.tick(&mut self.world));
            }
            self.world.step();
            self.has_stepped = true;
        }
        Ok(())
    }

    fn state(&self, body: usize) -> State {
        let body = &self.world.bodies[self.bodies[body]];
        let rotation = DQuat::from_array(body.rotation().to_array().map(f64::from)).normalize();
        State {
            pose: Pose { position: double(body.translation()), rotation },
            velocity: double(body.linvel()),
            spin: double(body.angvel()),
            asleep: body.is_sleeping(),
        }
    }

    fn inertia(&self, body: usize) -> Inertia {
        let mass = self.world.bodies[self.bodies[body]].mass_properties().local_mprops;
        let tensor = DMat3::from_cols_array(&mass.reconstruct_inertia_matrix().to_cols_array().map(f64::from));
        Inertia { center: double(mass.local_com), tensor }
    }

    /// No call asks for a body to be woken.
    fn set_to_itself(&mut self, property: Property) {
        let world = &mut self.world;
        match property {
            Property::Pose => world.bodies.iter_mut().for_each(|(_, body)| body.set_position(*body.position(), false)),
            Property::Velocity => world.bodies.iter_mut().for_each(|(_, body)| {
                body.set_linvel(body.linvel(), false);
                body.set_angvel(body.angvel(), false);
            }),
            Property::Definition => world.colliders.iter_mut().for_each(|(_, collider)| {
                collider.set_friction(collider.friction());
                collider.set_collision_groups(collider.collision_groups());
                collider.set_shape(collider.shared_shape().clone());
            }),
            Property::Joints => world.impulse_joints.iter_mut().for_each(|(_, joint)| {
                joint.data.set_local_frame1(joint.data.local_frame1);
            }),
            // They are plain fields, which a step only reads.
            Property::Settings => {}
        }
    }
}
