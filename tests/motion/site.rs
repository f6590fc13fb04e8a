//! A world with terrain, and short ways to build and measure in it.

use heft::collision::Shape;
use heft::glam::{DVec3, Quat, Vec2, Vec3};
use heft::math::Pose;
use heft::physics::{
    BodyDef, BodyId, BodyKind, BodyState, CharacterDef, CharacterId, CharacterState, CharacterTuning, Mass, StepReport,
    World, WorldSettings,
};

pub const FRAME: f32 = 1.0 / 11.0;
pub const TICK: f32 = 1.0 / 55.0;
pub const GRAVITY: f32 = 9.8;
pub const WALK: f32 = 3.2;
pub const HEIGHT: f32 = 2.1;
pub const RADIUS: f32 = 0.3;
pub const MASS: f32 = 75.0;
pub const AVATAR_SLOPE_LIMIT: f32 = 78.0;
const HALF_WIDTH: usize = 64;

#[track_caller]
pub fn assert_near(measured: f32, expected: f32, margin: f32) {
    assert!((measured - expected).abs() <= margin, "measured {measured}, expected {expected} ± {margin}");
}

pub const fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// Turns +x upward.
pub fn rising(degrees: f32) -> Quat {
    Quat::from_rotation_y(-degrees.to_radians())
}

pub fn pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::new(position.as_dvec3(), rotation)
}

pub fn cuboid(size: Vec3) -> Shape {
    Shape::cuboid(size / 2.0).unwrap()
}

/// One mesh of closed boxes, each given by its size and pose.
pub fn box_mesh(boxes: &[(Vec3, Pose)]) -> Shape {
    const FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (size, pose) in boxes {
        let first = vertices.len() as u32;
        let side = |corner: u32, axis: u32| ((corner >> axis) & 1) as f32 - 0.5;
        vertices.extend((0..8).map(|c| pose.point(*size * v(side(c, 0), side(c, 1), side(c, 2))).as_vec3()));
        for [a, b, c, d] in FACES.map(|face| face.map(|corner| first + corner)) {
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    Shape::mesh(&vertices, &triangles).unwrap()
}

/// What the OpenSim module gives avatars.
pub fn avatar_tuning() -> CharacterTuning {
    let mut tuning = CharacterTuning::default();
    (tuning.max_step_share, tuning.terrain_slope_limit, tuning.paces_along_slopes) = (1.0, 82_f32.to_radians(), true);
    (tuning.steered_drag, tuning.level_drag, tuning.vertical_drag, tuning.stance) = (25.0, 1.0, 0.5, 2.0);
    tuning
}

/// The two ways in which content is built.
#[derive(Clone, Copy, Debug)]
pub enum Made {
    OfPrims,
    OfMesh,
}

pub const BOTH_WAYS: [Made; 2] = [Made::OfPrims, Made::OfMesh];

pub struct Site {
    pub world: World,
    pub report: StepReport,
    pub frame: f32,
}

impl Site {
    pub fn flat() -> Self {
        Self::with_terrain(|_, _| 0.0)
    }

    pub fn sloping(degrees: f32) -> Self {
        Self::with_terrain(|x, _| x * degrees.to_radians().tan())
    }

    pub fn with_terrain(height: impl Fn(f32, f32) -> f32) -> Self {
        let site = Self::without_terrain();
        let samples = 2 * HALF_WIDTH + 1;
        let coordinate = |index: usize| index as f32 - HALF_WIDTH as f32;
        let heights: Vec<f32> =
            (0..samples * samples).map(|i| height(coordinate(i % samples), coordinate(i / samples))).collect();
        let field = Shape::height_field(samples, samples, Vec2::ONE, &heights).unwrap();
        let terrain = site.fixed(field, pose(v(coordinate(0), coordinate(0), 0.0), Quat::IDENTITY));
        site.world.set_terrain(Some(terrain)).unwrap();
        site
    }

    pub fn without_terrain() -> Self {
        Self { world: World::new(WorldSettings::default()).unwrap(), report: StepReport::default(), frame: FRAME }
    }

    pub fn configure(&self, change: impl FnOnce(&mut WorldSettings)) {
        let mut settings = self.world.settings();
        change(&mut settings);
        self.world.set_settings(settings).unwrap();
    }

    pub fn fixed(&self, shape: Shape, pose: Pose) -> BodyId {
        self.world.create_body(BodyDef::new(BodyKind::Static, shape, pose)).unwrap()
    }

    pub fn block(&self, center: Vec3, size: Vec3) -> BodyId {
        self.fixed(cuboid(size), pose(center, Quat::IDENTITY))
    }

    pub fn build(&self, made: Made, boxes: &[(Vec3, Pose)]) {
        match made {
            Made::OfPrims => boxes.iter().for_each(|&(size, pose)| _ = self.fixed(cuboid(size), pose)),
            Made::OfMesh => _ = self.fixed(box_mesh(boxes), Pose::IDENTITY),
        }
    }

    pub fn dynamic(&self, pose: Pose, size: Vec3, mass: f32) -> BodyId {
        let mut def = BodyDef::new(BodyKind::Dynamic, cuboid(size), pose);
        def.mass = Mass::Total(mass);
        self.world.create_body(def).unwrap()
    }

    pub fn person(&self, feet: Vec3) -> CharacterId {
        self.character(feet, |_| {})
    }

    pub fn avatar(&self, feet: Vec3) -> CharacterId {
        let avatar = self.character(feet, |def| def.slope_limit = AVATAR_SLOPE_LIMIT.to_radians());
        self.world.tune_character(avatar, avatar_tuning()).unwrap();
        avatar
    }

    pub fn character(&self, feet: Vec3, change: impl FnOnce(&mut CharacterDef)) -> CharacterId {
        let mut def = CharacterDef::default();
        (def.height, def.radius, def.mass) = (HEIGHT, RADIUS, MASS);
        change(&mut def);
        def.position = feet.as_dvec3() + DVec3::Z * f64::from(def.height / 2.0);
        self.world.create_character(def).unwrap()
    }

    pub fn step(&mut self) {
        self.world.step(self.frame, &mut self.report).unwrap();
        self.world.validate().unwrap();
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// Runs, and looks after every frame.
    pub fn watch(&mut self, seconds: f32, mut look: impl FnMut(&Self)) {
        for _ in 0..(seconds / self.frame).round() as usize {
            self.step();
            look(self);
        }
    }

    pub fn steer(&self, character: CharacterId, velocity: Vec3) {
        self.world.steer_character(character, velocity).unwrap();
    }

    pub fn state(&self, character: CharacterId) -> CharacterState {
        self.world.character_state(character).unwrap()
    }

    /// Of a character that has the usual height.
    pub fn feet(&self, character: CharacterId) -> Vec3 {
        self.state(character).position.as_vec3() - Vec3::Z * (HEIGHT / 2.0)
    }

    /// The mean velocity over the coming seconds, from positions.
    pub fn travel(&mut self, character: CharacterId, seconds: f32) -> Vec3 {
        let from = self.feet(character);
        self.run(seconds);
        (self.feet(character) - from) / seconds
    }

    pub fn body(&self, body: BodyId) -> BodyState {
        self.world.body_state(body).unwrap()
    }

    pub fn position(&self, body: BodyId) -> Vec3 {
        self.body(body).pose.position.as_vec3()
    }

    /// How far a body leans, in degrees.
    pub fn tilt(&self, body: BodyId) -> f32 {
        let up = self.body(body).pose.rotation * Vec3::Z;
        up.truncate().length().atan2(up.z).to_degrees()
    }

    /// Where a body's nose points, in degrees from +x.
    pub fn heading(&self, body: BodyId) -> f32 {
        (self.body(body).pose.rotation * Vec3::X).truncate().to_angle().to_degrees()
    }
}
