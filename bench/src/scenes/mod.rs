//! The scenes, as plain data. They are in metres with y up, and have no drag.

mod box3d;
mod cliffs;
mod forms;
mod jolt;
mod own;
mod ragdoll;

use glam::{Quat, Vec3, vec3};

pub use self::forms::{Form, Placement, hill_height};

pub const GRAVITY: f32 = 9.8;
pub const DENSITY: f32 = 1000.0;
pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// A character's radius and half its segment, and the highest step that it climbs.
pub const WALKER: (f32, f32) = (0.3, 0.6);
pub const STEP_HEIGHT: f32 = 0.5;
pub const RAY_LENGTH: f32 = 50.0;

/// A kinematic body, and its velocity in each step.
type Stirrer = (usize, fn(usize) -> Vec3);
type Recipe = (&'static str, fn(&mut Scene));

/// Each suite can be asked for by its name.
const SUITES: [(&str, &[Recipe]); 4] =
    [("own", own::SCENES), ("box3d", box3d::SCENES), ("jolt", jolt::SCENES), ("cliffs", cliffs::SCENES)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    Static,
    Kinematic,
    #[default]
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Its place among the scene's forms.
    pub form: usize,
    pub kind: Kind,
    pub place: Placement,
    /// Of its centre of mass.
    pub velocity: Vec3,
    pub spin: Vec3,
    pub friction: f32,
    pub restitution: f32,
    pub density: f32,
    /// In metres. Only capsules have any.
    pub rolling_resistance: f32,
    /// The step before which it is added. Bodies are in this order.
    pub birth: usize,
}

/// It is added with its second body. The two do not collide.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub bodies: [usize; 2],
    pub frames: [Placement; 2],
    /// None for a free ball joint.
    pub limb: Option<Limb>,
}

/// A ragdoll's joint, with limits, a spring and friction. It twists about z.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    /// Half the angle of its cone, which is zero for a hinge.
    pub swing: f32,
    pub twist: [f32; 2],
    /// In N m.
    pub friction: f32,
    /// The spring's frequency and damping ratio, and about the inertia that it acts on.
    pub hertz: f32,
    pub damping_ratio: f32,
    pub inertia: f32,
}

#[derive(Debug, Default)]
pub struct Scene {
    pub forms: Vec<Form>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// Where each starts. They walk in circles.
    pub walkers: Vec<Vec3>,
    pub walk_speed: f32,
    /// Origins and directions. A scene with rays times those, and not its steps.
    pub rays: Vec<(Vec3, Vec3)>,
    pub steps: usize,
    /// Whether bodies may sleep, and below what speed if not the engine's own.
    pub sleeps: bool,
    pub sleep_speed: Option<f32>,
    /// No two bodies collide.
    pub is_ghostly: bool,
    /// Its bodies need continuous collision, where an engine has to be asked for that.
    pub is_fast: bool,
    pub stirrer: Option<Stirrer>,
    /// Whether a place is where nothing can rightly end.
    pub is_lost: Option<fn(Vec3) -> bool>,
    /// Its bodies are stacked, and should stay so.
    pub stands: bool,
    /// A factor on the number of bodies.
    scale: f32,
    seed: u32,
}

/// The scenes that a list with commas names, by themselves or by their suites.
pub fn expand(names: &str) -> Vec<&str> {
    let of = |name| match SUITES.iter().find(|suite| suite.0 == name) {
        Some((_, scenes)) => scenes.iter().map(|scene| scene.0).collect(),
        None => vec![name],
    };
    names.split(',').flat_map(of).collect()
}

pub fn named(name: &str, scale: f32) -> Result<Scene, String> {
    let mut recipes = SUITES.iter().flat_map(|suite| suite.1).chain(own::EXTRA_SCENES);
    let (_, build) = recipes.find(|recipe| recipe.0 == name).ok_or(format!("no scene is called {name}"))?;
    let mut scene = Scene { steps: 300, is_lost: Some(|at| at.y < 0.0), scale, seed: 1, ..Scene::default() };
    build(&mut scene);
    Ok(scene)
}

impl Scene {
    /// The velocity that a walker asks for in a step.
    pub fn walk(&self, walker: usize, step: usize) -> Vec3 {
        let heading = 2.4 * walker as f32 + 0.0016 * self.walk_speed * step as f32;
        vec3(heading.cos(), 0.0, heading.sin()) * self.walk_speed
    }

    fn unit(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    fn direction(&mut self) -> Vec3 {
        let (y, angle) = (2.0 * self.unit() - 1.0, std::f32::consts::TAU * self.unit());
        (vec3(angle.cos(), 0.0, angle.sin()) * (1.0 - y * y).sqrt()).with_y(y)
    }

    /// A count that goes with the scale.
    fn scaled(&self, count: usize) -> usize {
        ((count as f32 * self.scale).round() as usize).max(1)
    }

    /// A count along one side of something that spreads in two directions.
    fn widened(&self, count: usize) -> usize {
        (count as f32 * self.scale.sqrt()).round() as usize
    }

    fn form(&mut self, form: Form) -> usize {
        self.forms.push(form);
        self.forms.len() - 1
    }

    fn add(&mut self, form: usize, at: Vec3) -> &mut Body {
        self.bodies.push_mut(Body {
            form,
            place: (at, Quat::IDENTITY),
            friction: 0.6,
            density: DENSITY,
            ..Body::default()
        })
    }

    fn fixed(&mut self, form: Form, at: Vec3) -> &mut Body {
        let form = self.form(form);
        let body = self.add(form, at);
        body.kind = Kind::Static;
        body
    }

    fn ground(&mut self, reach: f32) {
        self.fixed(Form::Box(vec3(reach, 1.0, reach)), Vec3::NEG_Y);
    }

    /// Four walls, whose middles are `reach` from the origin.
    fn walls(&mut self, reach: f32, half: Vec3) {
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let half = if side.x == 0.0 { vec3(half.z, half.y, half.x) } else { half };
            self.fixed(Form::Box(half), (side * reach).with_y(half.y));
        }
    }

    /// Of cubes of 1 m, one deep.
    fn pyramid(&mut self, rows: usize, foot: Vec3) {
        let cube = self.form(Form::Box(Vec3::splat(0.5)));
        for (row, i) in (0..rows).flat_map(|row| (0..rows - row).map(move |i| (row, i))) {
            self.add(cube, foot + vec3(i as f32 - (rows - 1 - row) as f32 / 2.0, row as f32 + 0.5, 0.0));
        }
    }

    /// Ties the newest body to another by a ball joint, midway between them.
    fn tie(&mut self, other: usize) {
        let newest = self.bodies.len() - 1;
        let half = 0.5 * (self.bodies[newest].place.0 - self.bodies[other].place.0);
        let frames = [half, -half].map(|anchor| (anchor, Quat::IDENTITY));
        self.joints.push(Joint { bodies: [other, newest], frames, limb: None });
    }
}

/// The places in a block of whole numbers, with y slowest and x fastest.
fn lattice(columns: usize, layers: usize, rows: usize) -> impl Iterator<Item = Vec3> {
    (0..columns * layers * rows)
        .map(move |n| vec3((n % columns) as f32, (n / columns / rows) as f32, (n / columns % rows) as f32))
}
