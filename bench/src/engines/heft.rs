//! A scene on Heft, with its default settings. Scenes have y up and Heft has z up, so everything is turned on the way.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};
use heft::collision::{Ray, Shape};
use heft::math::Pose;
use heft::physics::*;

use crate::scenes::{self, Body, Form, Joint, Kind, Limb, Placement, Scene};

const VALID: &str = "the scenes are valid";

pub struct Engine {
    world: World,
    report: StepReport,
    shapes: Vec<Shape>,
    bodies: Vec<BodyId>,
    walkers: Vec<CharacterId>,
}

fn z_up(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(x, -z, y)
}

fn y_up(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(x, z, -y)
}

fn pose((position, rotation): Placement) -> Pose {
    Pose::new(z_up(position).as_dvec3(), Quat::from_vec4(z_up(rotation.xyz()).extend(rotation.w)))
}

/// Heft's height field starts at a corner.
pub fn shape_pose(form: &Form, (position, rotation): Placement) -> Pose {
    let reach = if let Form::Hills(reach) = *form { reach as f32 } else { 0.0 };
    pose((position + Vec3::new(-reach, 0.0, reach), rotation))
}

pub fn shape(form: &Form) -> Shape {
    let turned = |points: &[Vec3]| points.iter().copied().map(z_up).collect::<Vec<_>>();
    match *form {
        Form::Box(half_extents) => Shape::cuboid(z_up(half_extents).abs()),
        Form::Ball(radius) => Shape::sphere(radius),
        Form::Capsule(radius, half_height) => Shape::capsule(radius, half_height),
        Form::Hull(ref points) => Shape::convex_hull(&turned(points)),
        Form::Mesh(ref vertices, ref triangles) => Shape::mesh(&turned(vertices), triangles),
        Form::Hills(reach) => {
            let (side, reach) = (2 * reach + 1, reach as f32);
            let height = |n: usize| scenes::hill_height((n % side) as f32 - reach, reach - (n / side) as f32);
            Shape::height_field(side, side, Vec2::ONE, &(0..side * side).map(height).collect::<Vec<_>>())
        }
        Form::Compound(ref children) => {
            Shape::compound(&children.iter().map(|(form, place)| (shape(form), pose(*place))).collect::<Vec<_>>())
        }
    }
    .expect(VALID)
}

impl Engine {
    pub fn runs(_: &Scene) -> bool {
        true
    }

    pub fn new(scene: &Scene, threads: u32) -> Self {
        let mut settings = WorldSettings::default();
        (settings.gravity, settings.threads, settings.allow_sleep) =
            (Vec3::NEG_Z * scenes::GRAVITY, threads, scene.sleeps);
        settings.tuning.sleep_speed = scene.sleep_speed.unwrap_or(settings.tuning.sleep_speed);
        let world = World::new(settings).expect(VALID);
        let walkers = scene.walkers.iter().map(|&at| {
            let (mut def, (radius, half_segment)) = (CharacterDef::new(z_up(at).as_dvec3()), scenes::WALKER);
            (def.radius, def.height, def.step_height) = (radius, 2.0 * (radius + half_segment), scenes::STEP_HEIGHT);
            world.create_character(def).expect(VALID)
        });
        let (walkers, shapes) = (walkers.collect(), scene.forms.iter().map(shape).collect());
        Self { world, report: StepReport::default(), shapes, bodies: Vec::new(), walkers }
    }

    pub fn add_body(&mut self, scene: &Scene, body: &Body) {
        let kind = match body.kind {
            Kind::Static => BodyKind::Static,
            Kind::Kinematic => BodyKind::Kinematic,
            Kind::Dynamic => BodyKind::Dynamic,
        };
        let mut def =
            BodyDef::new(kind, self.shapes[body.form].clone(), shape_pose(&scene.forms[body.form], body.place));
        (def.linear_velocity, def.angular_velocity) = (z_up(body.velocity), z_up(body.spin));
        def.material = Material::new(body.friction, body.restitution, body.density);
        (def.rolling_resistance, def.filter.mask) =
            (body.rolling_resistance, if scene.is_ghostly { 0 } else { u32::MAX });
        self.bodies.push(self.world.create_body(def).expect(VALID));
    }

    pub fn add_joint(&mut self, joint: &Joint) {
        let kind =
            joint.limb.map_or(JointKind::Ball, |Limb { swing, twist, friction, hertz, damping_ratio, inertia }| {
                let (rate, limited) = (TAU * hertz, |min, max| JointAxis::limited(min, max).with_motor(0.0, friction));
                let axis = |min, max| {
                    limited(min, max).with_spring(inertia * rate * rate, 2.0 * damping_ratio * inertia * rate, 0.0)
                };
                JointKind::ConeTwist { swing: axis(0.0, swing), twist: axis(twist[0], twist[1]) }
            });
        // A joint's own z is the one axis that stays what it was.
        let [a, b] =
            joint.frames.map(|frame| pose(frame).compose(&Pose::IDENTITY.turned(Quat::from_rotation_x(FRAC_PI_2))));
        let [first, second] = joint.bodies.map(|body| self.bodies[body]);
        self.world.create_joint(JointDef::new(kind, Some(first), a, second, b)).expect(VALID);
    }

    pub fn set_velocity(&mut self, body: usize, velocity: Vec3) {
        self.world.set_linear_velocity(self.bodies[body], z_up(velocity)).expect(VALID);
    }

    pub fn step(&mut self, scene: &Scene, step: usize) {
        for (index, &walker) in self.walkers.iter().enumerate() {
            self.world.steer_character(walker, z_up(scene.walk(index, step))).expect(VALID);
        }
        self.world.step(scenes::STEP_SECONDS, &mut self.report).expect(VALID);
    }

    pub fn placement(&self, body: usize) -> Placement {
        let Pose { position, rotation } = self.world.body_state(self.bodies[body]).expect(VALID).pose;
        (y_up(position.as_vec3()), Quat::from_vec4(y_up(rotation.xyz()).extend(rotation.w)))
    }

    pub fn walkers(&self) -> impl Iterator<Item = Vec3> {
        self.walkers.iter().map(|&walker| y_up(self.world.character_state(walker).expect(VALID).position.as_vec3()))
    }

    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let start = z_up(origin).as_dvec3();
        let ray = Ray::new(start, start + (z_up(direction) * scenes::RAY_LENGTH).as_dvec3());
        Some(self.world.cast_ray(&ray, &QueryFilter::default()).expect(VALID)?.distance)
    }
}
