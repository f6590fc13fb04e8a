//! A scene in Heft, with its default tuning.

use glam::{DVec3, Vec2, Vec3};
use heft::collision::Shape;
use heft::physics::{self, BodyDef, BodyId, BodyKind, CharacterDef, CharacterId, JointAxis, JointDef, JointId};

use super::{Inertia, Property, State, World};
use crate::scene::mesh::{Mesh, ground_height};
use crate::scene::{Axis, Body, Form, JointKind, Kind, Pose, Scene};

pub const NAME: &str = "Heft";

#[derive(Clone, Copy)]
enum Handle {
    Body(BodyId),
    Character(CharacterId),
}

impl Handle {
    fn body(self) -> BodyId {
        let Self::Body(body) = self else { panic!("a character is not a body") };
        body
    }
}

struct Heft {
    world: physics::World,
    report: physics::StepReport,
    step_seconds: f32,
    handles: Vec<Handle>,
    joints: Vec<JointId>,
}

pub fn build(scene: &Scene) -> Box<dyn World> {
    Box::new(Heft::new(scene).expect("the scene is within the limits"))
}

impl Heft {
    fn new(scene: &Scene) -> heft::Result<Self> {
        let mut settings = physics::WorldSettings::default();
        (settings.gravity, settings.allow_sleep) = (Vec3::NEG_Z * scene.gravity as f32, scene.sleeps);
        if scene.restitution == 1.0 {
            settings.tuning.bounce_threshold = 0.0;
        }
        let world = physics::World::new(settings)?;
        let handles = scene.bodies.iter().map(|body| add(&world, scene, body)).collect::<heft::Result<Vec<_>>>()?;
        let joints = scene.joints.iter().map(|joint| {
            let (a, b) = (joint.body_a.map(|body| handles[body].body()), handles[joint.body_b].body());
            world.create_joint(JointDef::new(joint_kind(&joint.kind), a, pose(joint.frame_a), b, pose(joint.frame_b)))
        });
        let joints = joints.collect::<heft::Result<_>>()?;
        Ok(Self { world, report: Default::default(), step_seconds: scene.step_seconds as f32, handles, joints })
    }

    fn try_set_to_itself(&self, property: Property) -> heft::Result<()> {
        let world = &self.world;
        let mut bodies = self.handles.iter().filter(|handle| matches!(handle, Handle::Body(_))).map(|body| body.body());
        match property {
            Property::Pose => bodies.try_for_each(|body| world.set_pose(body, world.body_state(body)?.pose)),
            Property::Velocity => bodies.try_for_each(|body| {
                let state = world.body_state(body)?;
                world.set_linear_velocity(body, state.linear_velocity)?;
                world.set_angular_velocity(body, state.angular_velocity)
            }),
            Property::Definition => bodies.try_for_each(|body| world.update_body(body, |_| {})),
            Property::Joints => self.joints.iter().try_for_each(|&joint| world.update_joint(joint, |_| {})),
            Property::Settings => world.set_settings(world.settings()),
        }
    }
}

impl World for Heft {
    fn step(&mut self) -> Result<(), String> {
        self.world.step(self.step_seconds, &mut self.report).map_err(|error| error.to_string())?;
        if cfg!(debug_assertions) {
            self.world.validate().map_err(|error| error.to_string())?;
        }
        self.report.notices.first().map_or(Ok(()), |notice| Err(format!("{notice:?}")))
    }

    fn state(&self, body: usize) -> State {
        match self.handles[body] {
            Handle::Body(body) => {
                let state = self.world.body_state(body).expect("the body exists");
                State {
                    pose: Pose { position: state.pose.position, rotation: state.pose.rotation.as_dquat().normalize() },
                    velocity: state.linear_velocity.into(),
                    spin: state.angular_velocity.into(),
                    asleep: state.asleep,
                }
            }
            Handle::Character(character) => {
                let state = self.world.character_state(character).expect("the character exists");
                State { pose: Pose::at(state.position), velocity: state.velocity.into(), ..State::default() }
            }
        }
    }

    fn inertia(&self, body: usize) -> Inertia {
        let mass = self.world.body_mass(self.handles[body].body()).expect("the body exists");
        Inertia { center: mass.center.into(), tensor: mass.inertia.as_dmat3() }
    }

    fn set_to_itself(&mut self, property: Property) {
        self.try_set_to_itself(property).expect("what was read can be set");
    }
}

fn add(world: &physics::World, scene: &Scene, body: &Body) -> heft::Result<Handle> {
    let kind = match body.kind {
        Kind::Static => BodyKind::Static,
        Kind::Kinematic => BodyKind::Kinematic,
        Kind::Dynamic => BodyKind::Dynamic,
        Kind::Character(walk) => return add_character(world, body, walk).map(Handle::Character),
    };
    let mut def = BodyDef::new(kind, shape(&body.form)?, shape_pose(&body.form, body.pose));
    (def.material.friction, def.material.restitution) = (scene.friction as f32, scene.restitution as f32);
    def.filter.mask = if scene.collides { u32::MAX } else { 0 };
    let mut arm = DVec3::ZERO;
    if kind == BodyKind::Dynamic {
        def.mass = physics::Mass::Total(body.mass as f32);
        arm = body.pose.rotation * def.shape.mass_properties(def.material.density).center.as_dvec3();
    }
    (def.linear_velocity, def.angular_velocity) =
        ((body.velocity + body.spin.cross(arm)).as_vec3(), body.spin.as_vec3());
    world.create_body(def).map(Handle::Body)
}

fn add_character(world: &physics::World, body: &Body, walk: DVec3) -> heft::Result<CharacterId> {
    let mut def = CharacterDef::new(body.pose.position);
    (def.height, def.radius) = (2.0 * body.form.support(DVec3::Z).z as f32, body.form.support(DVec3::X).x as f32);
    def.mass = body.mass as f32;
    let character = world.create_character(def)?;
    world.steer_character(character, walk.as_vec3())?;
    world.set_character_velocity(character, body.velocity.as_vec3())?;
    Ok(character)
}

/// Heft's height field starts at a corner.
pub fn shape_pose(form: &Form, at: Pose) -> heft::math::Pose {
    let half = if let Form::HeightField { half, .. } = *form { half } else { 0.0 };
    pose(at * Pose::at(DVec3::new(-half, -half, 0.0)))
}

fn pose(pose: Pose) -> heft::math::Pose {
    heft::math::Pose::new(pose.position, pose.rotation.as_quat())
}

pub fn shape(form: &Form) -> heft::Result<Shape> {
    let mesh =
        |mesh: Mesh| Shape::mesh(&mesh.vertices.into_iter().map(Vec3::from).collect::<Vec<_>>(), &mesh.triangles);
    match *form {
        Form::Sphere { radius } => Shape::sphere(radius as f32),
        Form::Box { half } => Shape::cuboid(half.as_vec3()),
        Form::Capsule { radius, half_height } => Shape::capsule(radius as f32, half_height as f32),
        Form::Cylinder { radius, half_height } => Shape::cylinder(radius as f32, half_height as f32),
        Form::Hull(ref points) => Shape::convex_hull(&points.iter().map(|point| point.as_vec3()).collect::<Vec<_>>()),
        Form::Compound(ref children) => {
            let children = children.iter().map(|(form, place)| Ok((shape(form)?, pose(*place))));
            Shape::compound(&children.collect::<heft::Result<Vec<_>>>()?)
        }
        Form::BoxMesh { half, cells, hollow } => mesh(Mesh::cuboid(half, cells, hollow)),
        Form::Sheet { half, cells } => mesh(Mesh::sheet(half, cells)),
        Form::HeightField { half, cells, depth } => {
            let side = cells as usize + 1;
            let heights: Vec<_> = (0..side * side).map(|i| ground_height(i % side, i / side, depth)).collect();
            Shape::height_field(side, side, Vec2::splat((2.0 * half / f64::from(cells)) as f32), &heights)
        }
        Form::Plane => Shape::plane(Vec3::Z, 0.0),
    }
}

fn joint_kind(kind: &JointKind) -> physics::JointKind {
    match kind {
        JointKind::Fixed => physics::JointKind::Fixed,
        JointKind::Ball => physics::JointKind::Ball,
        JointKind::Hinge(axis) => physics::JointKind::Hinge(joint_axis(*axis)),
        JointKind::Slider(axis) => physics::JointKind::Slider(joint_axis(*axis)),
        JointKind::Distance(axis) => physics::JointKind::Distance(joint_axis(*axis)),
        JointKind::SixAxis(axes) => physics::JointKind::SixAxis(Box::new(axes.map(joint_axis))),
    }
}

fn joint_axis(axis: Axis) -> JointAxis {
    let mut made = axis.limits.map_or(JointAxis::FREE, |[min, max]| JointAxis::limited(min as f32, max as f32));
    if let Some(motor) = axis.motor {
        made = made.with_motor(motor.speed as f32, motor.force as f32);
    }
    if let Some(spring) = axis.spring {
        made = made.with_spring(spring.stiffness as f32, spring.damping as f32, spring.rest as f32);
    }
    made
}
