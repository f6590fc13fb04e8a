//! The scenes, as plain data. Metres, y up, gravity 9.8, friction 0.6, density 1000, and no bounce, drag or sleep.

use std::f32::consts::{PI, TAU};

pub type Point = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// By its half extents.
    Box(Point),
    Ball(f32),
    /// Along y, by its radius and half its segment.
    Capsule(f32, f32),
    /// The hull of [`rock_points`].
    Rock,
    /// [`hill_height`] at whole x and z up to this far from the origin, each cell split from (x + 1, z) to (x, z + 1).
    Hills {
        reach: i32,
        as_mesh: bool,
    },
}

const MIXED: [Form; 4] = [Form::Box([0.5; 3]), Form::Ball(0.5), Form::Capsule(0.3, 0.35), Form::Rock];

/// A character's radius and half its segment, its speed, and the highest step that it climbs.
pub const WALKER: (f32, f32) = (0.3, 0.6);
pub const WALK_SPEED: f32 = 3.2;
pub const STEP_HEIGHT: f32 = 0.5;
pub const RAY_LENGTH: f32 = 50.0;
/// A joint ties this point of one body to its opposite on the next.
pub const ANCHOR: Point = [0.25, 0.0, 0.0];

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub form: Form,
    pub at: Point,
    /// About y.
    pub turn: f32,
    pub is_dynamic: bool,
}

#[derive(Debug, Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    /// Each ties the body of this index to the one before it.
    pub joints: Vec<usize>,
    /// Where each starts. They walk in circles.
    pub walkers: Vec<Point>,
    /// Origins and directions. A scene with rays times those, and not its steps.
    pub rays: Vec<(Point, Point)>,
}

pub fn hill_height(x: f32, z: f32) -> f32 {
    2.0 * (0.2 * x).sin() * (0.2 * z).cos()
}

/// The vertices and triangles of the hills.
pub fn hill_mesh(reach: i32) -> (Vec<Point>, Vec<[u32; 3]>) {
    let side = 2 * reach as u32 + 1;
    let grid = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| (x as f32, z as f32)));
    let corners = (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
    let triangles = corners.flat_map(|i| [[i, i + side, i + 1], [i + 1, i + side, i + side + 1]]);
    (grid.map(|(x, z)| [x, hill_height(x, z), z]).collect(), triangles.collect())
}

pub fn rock_points() -> [Point; 16] {
    std::array::from_fn(|n| {
        let (y, angle) = (1.0 - (2 * n + 1) as f32 / 16.0, 2.4 * n as f32);
        let radius = (1.0 - y * y).sqrt();
        [0.6 * radius * angle.cos(), 0.6 * y, 0.6 * radius * angle.sin()]
    })
}

/// The velocity, in x and z, that a walker asks for in a step.
pub fn walk(walker: usize, step: usize) -> [f32; 2] {
    let heading = 2.4 * walker as f32 + 0.005 * step as f32;
    [WALK_SPEED * heading.cos(), WALK_SPEED * heading.sin()]
}

struct Builder {
    scene: Scene,
    seed: u32,
    scale: f32,
}

/// `scale` multiplies the number of bodies.
pub fn named(name: &str, scale: f32) -> Option<Scene> {
    let mut builder = Builder { scene: Scene::default(), seed: 1, scale };
    match name {
        "pyramid" => builder.pyramids(),
        "pile" => builder.pile(),
        "terrain" => builder.loose_on_hills(false),
        "mesh" => builder.loose_on_hills(true),
        "joints" => builder.chains(),
        "rays" => builder.rays(),
        "characters" => builder.walkers_among_slabs(),
        "region" => builder.region(),
        _ => return None,
    }
    Some(builder.scene)
}

impl Builder {
    fn unit(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    fn fixed(&mut self, form: Form, at: Point, turn: f32) {
        self.scene.bodies.push(Body { form, at, turn, is_dynamic: false });
    }

    fn dynamic(&mut self, form: Form, at: Point) {
        self.scene.bodies.push(Body { form, at, turn: 0.0, is_dynamic: true });
    }

    /// A count along one side of something that spreads in two directions.
    fn widened(&self, count: usize) -> usize {
        (count as f32 * self.scale.sqrt()).round() as usize
    }

    fn ground(&mut self) {
        self.fixed(Form::Box([50.0, 1.0, 50.0]), [0.0, -1.0, 0.0], 0.0);
    }

    fn hills(&mut self, as_mesh: bool) {
        self.fixed(Form::Hills { reach: self.widened(128) as i32, as_mesh }, [0.0; 3], 0.0);
    }

    fn pyramid(&mut self, rows: usize, [x, y, z]: Point) {
        for row in 0..rows {
            for i in 0..rows - row {
                self.dynamic(MIXED[0], [x + i as f32 - (rows - 1 - row) as f32 / 2.0, y + row as f32 + 0.5, z]);
            }
        }
    }

    fn pyramids(&mut self) {
        self.ground();
        (0..self.scale.round() as usize).for_each(|copy| self.pyramid(40, [0.0, 0.0, 3.0 * copy as f32]));
    }

    fn pile(&mut self) {
        self.ground();
        let side = self.widened(10);
        let (middle, wall) = ((side - 1) as f32 / 2.0, 0.8 * side as f32 + 0.5);
        for sign in [1.0, -1.0] {
            self.fixed(Form::Box([0.5, 20.0, wall + 0.5]), [sign * wall, 20.0, 0.0], 0.0);
        }
        for sign in [1.0, -1.0] {
            self.fixed(Form::Box([wall + 0.5, 20.0, 0.5]), [0.0, 20.0, sign * wall], 0.0);
        }
        for (j, k, i) in (0..20 * side * side).map(|n| (n / side / side, n / side % side, n % side)) {
            let [x, z] = [i, k].map(|index| 1.5 * (index as f32 - middle) + 0.2 * (self.unit() - 0.5));
            self.dynamic(MIXED[(i + j + k) % 4], [x, 1.0 + 1.5 * j as f32, z]);
        }
    }

    fn scatter(&mut self, columns: usize, rows: usize, spacing: f32) {
        for (k, i) in (0..rows * columns).map(|n| (n / columns, n % columns)) {
            let x = spacing * (i as f32 - (columns - 1) as f32 / 2.0) + 0.3;
            let z = spacing * (k as f32 - (rows - 1) as f32 / 2.0) + 0.4;
            self.dynamic(MIXED[(i + k) % 4], [x, hill_height(x, z) + 3.0, z]);
        }
    }

    fn loose_on_hills(&mut self, as_mesh: bool) {
        self.hills(as_mesh);
        self.scatter(self.widened(40), self.widened(25), 4.0);
    }

    fn chains(&mut self) {
        for (chain, n) in (0..41 * (50.0 * self.scale) as usize).map(|n| (n / 41, n % 41)) {
            self.scene.joints.extend((n > 0).then_some(self.scene.bodies.len()));
            let at = [0.5 * n as f32, 30.0, 2.0 * chain as f32];
            self.scene.bodies.push(Body { form: Form::Ball(0.2), at, turn: 0.0, is_dynamic: n > 0 });
        }
    }

    fn rays(&mut self) {
        let side = self.widened(50);
        for (j, k, i) in (0..8 * side * side).map(|n| (n / side / side, n / side % side, n % side)) {
            let at = [i, j, k].map(|index| 4.0 * index as f32 + 1.5 + self.unit());
            let (half_extents, turn) = ([(); 3].map(|()| 0.25 + 0.75 * self.unit()), PI * self.unit());
            self.fixed(Form::Box(half_extents), at, turn);
        }
        for _ in 0..200_000 {
            let origin =
                [4.0 * (side as f32 * self.unit()).floor(), 32.0 * self.unit(), 4.0 * side as f32 * self.unit()];
            let (y, angle) = (2.0 * self.unit() - 1.0, TAU * self.unit());
            let radius = (1.0 - y * y).sqrt();
            self.scene.rays.push((origin, [radius * angle.cos(), y, radius * angle.sin()]));
        }
    }

    fn walkers(&mut self, columns: usize, rows: usize, lift: f32) {
        for n in 0..columns * rows {
            let (x, z) =
                (8.0 * (n % columns) as f32 - 4.0 * columns as f32, 8.0 * (n / columns) as f32 - 4.0 * rows as f32);
            self.scene.walkers.push([x, hill_height(x, z) + lift, z]);
        }
    }

    /// Low slabs to step over and tall ones to slide along, between the walkers' starting places.
    fn walkers_among_slabs(&mut self) {
        self.hills(false);
        self.walkers(self.widened(20), self.widened(10), 1.1);
        for index in 0..self.scene.walkers.len() {
            let [x, _, z] = self.scene.walkers[index];
            for (x, z, half_height) in [(x + 4.0, z, 0.15), (x, z + 4.0, 0.15), (x + 4.0, z + 4.0, 2.0)] {
                let turn = PI * self.unit();
                self.fixed(Form::Box([1.0, half_height, 0.5]), [x, hill_height(x, z), z], turn);
            }
        }
    }

    /// 5,005 boxes in stacks on a deck, 5,000 loose bodies on the hills beneath, and 200 walkers among those.
    fn region(&mut self) {
        self.hills(false);
        self.fixed(Form::Box([60.0, 1.0, 60.0]), [0.0, 19.0, 0.0], 0.0);
        (0..91).for_each(|n| self.pyramid(10, [12.0 * (n % 7) as f32 - 36.0, 20.0, 3.0 * (n / 7) as f32]));
        self.scatter(100, 50, 2.2);
        self.walkers(20, 10, 1.1);
    }
}
