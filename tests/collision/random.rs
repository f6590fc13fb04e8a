//! Seeded cases.

use heft::collision::Shape;
use heft::glam::{DVec3, Quat, Vec3, Vec4};
use heft::math::Pose;

/// SplitMix64.
pub struct Random(pub u64);

/// Runs `check` on each seed, and fails with the first few complaints. `share` thins out cases that are slow.
pub fn for_each_case(share: f64, check: impl Fn(&mut Random) -> Result<(), String>) {
    let cases: f64 = std::env::var("HEFT_CASES").map_or(4000.0, |count| count.parse().expect("HEFT_CASES"));
    let seeds = 0..(cases * share).ceil() as u64;
    let complain = |seed| check(&mut Random(seed)).err().map(|complaint| format!("seed {seed}: {complaint}"));
    let complaints: Vec<String> = seeds.clone().filter_map(complain).collect();
    let shown = complaints[..complaints.len().min(8)].join("\n");
    assert!(complaints.is_empty(), "{} of {} cases failed:\n{shown}", complaints.len(), seeds.end);
}

/// Fails a case unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

pub(crate) use ensure;

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }

    pub fn direction(&mut self) -> Vec3 {
        self.vector(1.0).normalize_or(Vec3::Z)
    }

    /// Often square with the axes, or nearly, since that is where ties lie.
    pub fn rotation(&mut self) -> Quat {
        let square =
            Quat::from_axis_angle(Vec3::AXES[self.below(3)], self.below(4) as f32 * std::f32::consts::FRAC_PI_2);
        match self.below(6) {
            0 => square,
            1 => Quat::from_scaled_axis(self.vector(0.03)) * square,
            2 => Quat::from_rotation_z(self.between(0.0, 6.3)) * square,
            _ => Quat::from_vec4(Vec4::from([(); 4].map(|()| self.between(-1.0, 1.0))).normalize()),
        }
    }

    pub fn pose(&mut self, near: DVec3, reach: f32) -> Pose {
        Pose::new(near + self.vector(reach).as_dvec3(), self.rotation())
    }

    /// The origin, or the far top corner of the largest region.
    pub fn place(&mut self) -> DVec3 {
        [DVec3::ZERO, DVec3::new(8192.0, 8192.0, 10_000.0)][self.below(2)]
    }

    /// Half of something from 4 cm to 4 m across.
    fn half_size(&mut self) -> f32 {
        if self.below(5) == 0 { self.between(0.02, 0.1) } else { self.between(0.1, 2.0) }
    }

    /// A convex shape with a volume.
    pub fn solid(&mut self) -> Shape {
        let half = Vec3::from([(); 3].map(|()| self.half_size()));
        match self.below(5) {
            0 => Shape::sphere(half.x),
            1 => Shape::cuboid(half),
            2 => Shape::capsule(half.x, half.z),
            3 => Shape::cylinder(half.x, half.z),
            _ => Shape::convex_hull(&(0..5 + self.below(30)).map(|_| self.vector(1.0) * half).collect::<Vec<_>>()),
        }
        .unwrap()
    }

    /// Rough ground a few metres across, with one corner at the origin.
    pub fn terrain(&mut self) -> Shape {
        let (columns, rows, roughness) = (2 + self.below(20), 2 + self.below(20), self.between(0.0, 1.0));
        let heights: Vec<f32> = (0..columns * rows).map(|_| self.between(-roughness, roughness)).collect();
        Shape::height_field(columns, rows, self.vector(0.3).truncate() + 0.5, &heights).unwrap()
    }

    /// An open mesh, scaled, or a compound that may hold others.
    pub fn composite(&mut self) -> Shape {
        if self.below(2) == 0 {
            let vertices: Vec<Vec3> = (0..12).map(|_| self.vector(2.0)).collect();
            let triangles: Vec<[u32; 3]> = (0..10).map(|first| [first, first + 1, first + 2]).collect();
            return Shape::mesh(&vertices, &triangles).unwrap().scaled(self.vector(0.5) + 1.0).unwrap();
        }
        let count = 1 + self.below(3);
        let child = |_| (if self.below(4) == 0 { self.composite() } else { self.solid() }, self.pose(DVec3::ZERO, 2.0));
        Shape::compound(&(0..count).map(child).collect::<Vec<_>>()).unwrap()
    }

    /// Any bounded shape of one piece.
    pub fn convex(&mut self) -> Shape {
        let (a, b, c) = (self.vector(2.0), self.vector(2.0), self.vector(2.0));
        match self.below(12) {
            0 => Shape::ray(a, b).unwrap(),
            1 => Shape::mesh(&[a, b, c], &[[0, 1, 2]]).unwrap(),
            2 => Shape::aligned_box(heft::math::Aabb::around(a * 0.2, b.abs() + 0.05)).unwrap(),
            _ => self.solid(),
        }
    }
}
