//! A world that is stepped as OpenSim steps it, and things to put in it.

use heft::collision::Shape;
pub use heft::glam::{DVec3, Quat, Vec2, Vec3, dvec3, vec3};
pub use heft::math::Pose;
pub use heft::physics::*;

pub const FRAME: f32 = 1.0 / 11.0;
pub const G: f32 = 9.8;

pub struct Stage {
    pub world: World,
    pub report: StepReport,
    pub touches: Vec<TouchEvent>,
    pub notices: Vec<Notice>,
}

impl Stage {
    pub fn with(change: impl FnOnce(&mut WorldSettings)) -> Self {
        let mut settings = WorldSettings::default();
        change(&mut settings);
        let world = World::new(settings).unwrap();
        Self { world, report: StepReport::default(), touches: Vec::new(), notices: Vec::new() }
    }

    pub fn empty() -> Self {
        Self::with(|_| {})
    }

    pub fn weightless() -> Self {
        Self::with(|settings| settings.gravity = Vec3::ZERO)
    }

    /// With a floor whose top is at z = 0.
    pub fn floored() -> Self {
        let stage = Self::empty();
        stage.floor();
        stage
    }

    pub fn floor(&self) -> BodyId {
        self.fixed(block(200.0, 200.0, 1.0), Pose::at(0.0, 0.0, -0.5))
    }

    pub fn add(&self, kind: BodyKind, shape: Shape, pose: Pose, change: impl FnOnce(&mut BodyDef)) -> BodyId {
        let mut def = BodyDef::new(kind, shape, pose);
        change(&mut def);
        self.world.create_body(def).unwrap()
    }

    pub fn fixed(&self, shape: Shape, pose: Pose) -> BodyId {
        self.add(BodyKind::Static, shape, pose, |_| {})
    }

    pub fn body(&self, shape: Shape, pose: Pose) -> BodyId {
        self.body_with(shape, pose, |_| {})
    }

    pub fn body_with(&self, shape: Shape, pose: Pose, change: impl FnOnce(&mut BodyDef)) -> BodyId {
        self.add(BodyKind::Dynamic, shape, pose, change)
    }

    pub fn step(&mut self, seconds: f32) {
        self.world.step(seconds, &mut self.report).unwrap();
        self.world.validate().unwrap();
        self.touches.extend(&self.report.touches);
        self.notices.extend(&self.report.notices);
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// Runs for a time, and looks after every frame.
    pub fn watch(&mut self, seconds: f32, mut look: impl FnMut(&Self)) {
        for _ in 0..(seconds / FRAME).round() as usize {
            self.step(FRAME);
            look(self);
        }
    }

    pub fn state(&self, body: BodyId) -> BodyState {
        self.world.body_state(body).unwrap()
    }

    pub fn position(&self, body: BodyId) -> DVec3 {
        self.state(body).pose.position
    }

    pub fn velocity(&self, body: BodyId) -> Vec3 {
        self.state(body).linear_velocity
    }

    pub fn spin(&self, body: BodyId) -> Vec3 {
        self.state(body).angular_velocity
    }

    /// About its centre of mass.
    pub fn angular_momentum(&self, body: BodyId) -> Vec3 {
        let rotation = self.state(body).pose.rotation;
        rotation * (self.world.body_mass(body).unwrap().inertia * (rotation.inverse() * self.spin(body)))
    }

    /// Kinetic, and potential above the origin.
    pub fn energy(&self, body: BodyId) -> f64 {
        let mass = self.world.body_mass(body).unwrap();
        let height = -self.state(body).pose.point(mass.center).dot(self.world.settings().gravity.as_dvec3());
        f64::from(mass.mass) * (height + f64::from(0.5 * self.velocity(body).length_squared()))
            + f64::from(0.5 * self.spin(body).dot(self.angular_momentum(body)))
    }

    /// Whether each event between two bodies so far was a beginning.
    pub fn history(&self, a: BodyId, b: BodyId) -> Vec<bool> {
        let is_theirs = |event: &&TouchEvent| [(a, b), (b, a)].contains(&(event.a.body, event.b.body));
        self.touches.iter().filter(is_theirs).map(|event| event.began).collect()
    }
}

/// By its full size.
pub fn block(x: f32, y: f32, z: f32) -> Shape {
    Shape::cuboid(vec3(x, y, z) / 2.0).unwrap()
}

/// The same, of twelve triangles.
pub fn meshed_block(size: Vec3) -> Shape {
    let corner = |i: u32| (vec3((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5) * size;
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();
    Shape::mesh(&(0..8).map(corner).collect::<Vec<_>>(), &triangles).unwrap()
}

pub fn cube(side: f32) -> Shape {
    block(side, side, side)
}

pub fn ball(radius: f32) -> Shape {
    Shape::sphere(radius).unwrap()
}

/// Flat, at z = 0, from the origin along x and y.
pub fn flat_terrain(samples: usize) -> Shape {
    Shape::height_field(samples, samples, Vec2::ONE, &vec![0.0; samples * samples]).unwrap()
}

/// A flat mesh at z = 0, from the origin along x and y.
pub fn sheet(cells: u32, cell: f32) -> Shape {
    let side = cells + 1;
    let vertices: Vec<_> = (0..side * side).map(|i| vec3((i % side) as f32, (i / side) as f32, 0.0) * cell).collect();
    let corners = (0..cells * cells).map(|i| i / cells * side + i % cells);
    let triangles: Vec<_> = corners.flat_map(|i| [[i, i + 1, i + side + 1], [i, i + side + 1, i + side]]).collect();
    Shape::mesh(&vertices, &triangles).unwrap()
}

pub struct Dice(pub u32);

impl Dice {
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize
    }

    pub fn spread(&mut self, reach: f32) -> Vec3 {
        (vec3(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0) * reach
    }

    pub fn pose(&mut self, center: DVec3, reach: f32) -> Pose {
        let rotation = Quat::from_vec4(self.spread(1.0).extend(self.unit()).normalize());
        Pose::new(center + self.spread(reach).as_dvec3(), rotation)
    }

    pub fn shape(&mut self) -> Shape {
        match self.below(6) {
            0 => ball(0.3),
            1 => Shape::capsule(0.2, 0.2).unwrap(),
            2 => Shape::cylinder(0.3, 0.25).unwrap(),
            3 => Shape::convex_hull(&[(); 12].map(|()| self.spread(0.35))).unwrap(),
            4 => Shape::compound(&[(block(0.8, 0.2, 0.2), Pose::IDENTITY), (ball(0.2), Pose::at(0.4, 0.0, 0.0))])
                .unwrap(),
            _ => block(0.6, 0.5, 0.4),
        }
    }
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (value, expected) = (value.into(), expected.into());
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
