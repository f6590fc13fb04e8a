//! A scene on Heft, with its default settings. Scenes have y up and Heft has z up, so everything is turned on the way.

use heft::collision::{Ray, Shape};
use heft::glam::{Quat, Vec2, Vec3};
use heft::math::Pose;
use heft::physics::*;

use crate::scenes::{self, ANCHOR, Form, Point, RAY_LENGTH, STEP_HEIGHT, Scene, WALKER};
use crate::trial::{Placement, STEP_SECONDS};

pub struct Engine {
    world: World,
    report: StepReport,
    bodies: Vec<BodyId>,
    walkers: Vec<CharacterId>,
}

pub fn z_up([x, y, z]: Point) -> Vec3 {
    Vec3::new(x, -z, y)
}

fn y_up(vector: Vec3) -> Point {
    [vector.x, vector.z, -vector.y]
}

pub fn pose((position, [x, y, z, w]): Placement) -> Pose {
    Pose::new(z_up(position).as_dvec3(), Quat::from_vec4(z_up([x, y, z]).extend(w)))
}

/// A form's shape, and where that lies within its body.
pub fn shape(form: Form) -> (Shape, Vec3) {
    let mut offset = Vec3::ZERO;
    let shape = match form {
        Form::Box(half_extents) => Shape::cuboid(z_up(half_extents).abs()),
        Form::Ball(radius) => Shape::sphere(radius),
        Form::Capsule(radius, half_height) => Shape::capsule(radius, half_height),
        Form::Rock => Shape::convex_hull(&scenes::rock_points().map(z_up)),
        Form::Hills { reach, as_mesh: true } => {
            let (vertices, triangles) = scenes::hill_mesh(reach);
            Shape::mesh(&vertices.into_iter().map(z_up).collect::<Vec<_>>(), &triangles)
        }
        Form::Hills { reach, as_mesh: false } => {
            let grid =
                (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| scenes::hill_height(x as f32, -y as f32)));
            let side = 2 * reach as usize + 1;
            offset = Vec3::new(-reach as f32, -reach as f32, 0.0);
            Shape::height_field(side, side, Vec2::ONE, &grid.collect::<Vec<_>>())
        }
    };
    (shape.expect("the scenes' shapes are sound"), offset)
}

impl Engine {
    pub fn new(scene: &Scene, threads: u32) -> Self {
        Self::build(scene, threads).expect("the scenes are valid")
    }

    fn build(scene: &Scene, threads: u32) -> heft::Result<Self> {
        let mut settings = WorldSettings::default();
        (settings.threads, settings.allow_sleep) = (threads, false);
        let (world, rock) = (World::new(settings)?, shape(Form::Rock));
        let (mut bodies, mut walkers) = (Vec::new(), Vec::new());
        for body in &scene.bodies {
            let (shape, offset) = if body.form == Form::Rock { rock.clone() } else { shape(body.form) };
            let pose = Pose::new((z_up(body.at) + offset).as_dvec3(), Quat::from_rotation_z(body.turn));
            bodies.push(world.create_body(BodyDef::new(
                if body.is_dynamic { BodyKind::Dynamic } else { BodyKind::Static },
                shape,
                pose,
            ))?);
        }
        for &at in &scene.walkers {
            let mut def = CharacterDef::new(z_up(at).as_dvec3());
            (def.radius, def.height, def.step_height) = (WALKER.0, 2.0 * (WALKER.0 + WALKER.1), STEP_HEIGHT);
            walkers.push(world.create_character(def)?);
        }
        for &second in &scene.joints {
            let [near, far] = [1.0, -1.0].map(|sign| Pose::new(z_up(ANCHOR).as_dvec3() * sign, Quat::IDENTITY));
            world.create_joint(JointDef::new(JointKind::Ball, Some(bodies[second - 1]), near, bodies[second], far))?;
        }
        Ok(Self { world, report: StepReport::default(), bodies, walkers })
    }

    pub fn step(&mut self, step: usize) {
        for (index, &walker) in self.walkers.iter().enumerate() {
            let [x, z] = scenes::walk(index, step);
            self.world.steer_character(walker, z_up([x, 0.0, z])).expect("the walker exists");
        }
        self.world.step(STEP_SECONDS, &mut self.report).expect("the step is valid");
    }

    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        let bodies = self.bodies.iter().flat_map(|&body| self.world.body_state(body)).map(|state| state.pose);
        let walkers = self.walkers.iter().flat_map(|&walker| self.world.character_state(walker));
        bodies.chain(walkers.map(|state| Pose::new(state.position, Quat::IDENTITY))).map(
            |Pose { position, rotation }| {
                let [x, y, z] = y_up(rotation.xyz());
                (y_up(position.as_vec3()), [x, y, z, rotation.w])
            },
        )
    }

    pub fn cast_ray(&self, origin: Point, direction: Point) -> Option<f32> {
        let start = z_up(origin).as_dvec3();
        let ray = Ray::new(start, start + (z_up(direction) * RAY_LENGTH).as_dvec3());
        Some(self.world.cast_ray(&ray, &QueryFilter::default()).expect("the ray is valid")?.distance)
    }
}
