//! The cells of a tile and its border, and which of them a polygon covers.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// A tile that would visit more cells than this has no floor. That takes about a fifth of a second.
pub(super) const MOST_VISITS: u64 = 20_000_000;

/// A square of cells. Its corner is the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub side: i32,
    pub cell: f32,
}

impl Grid {
    pub fn len(self) -> usize {
        (self.side * self.side) as usize
    }

    /// Visits the cells whose centres are within `margin` of a convex polygon along both axes, and says how many.
    #[inline]
    pub fn scan(self, polygon: &[Vec3], margin: f32, mut visit: impl FnMut(usize, Vec2)) -> u64 {
        let per_metre = self.cell.recip();
        let cells = |low: f32, high: f32| {
            let first = ((low - margin) * per_metre - 0.5).ceil().max(0.0) as i32;
            first..(((high + margin) * per_metre + 0.5).min(self.side as f32) as i32)
        };
        let (low, high) = polygon.iter().fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
        let mut visits = 1;
        for row in cells(low, high) {
            let y = (row as f32 + 0.5) * self.cell;
            let (mut left, mut right, mut from) = (f32::MAX, f32::MIN, polygon[polygon.len() - 1].xy());
            for to in polygon.iter().map(|corner| corner.xy()) {
                let (a, b) = if from.y <= to.y { (from, to) } else { (to, from) };
                if a.y <= y + margin && b.y >= y - margin {
                    let at = |y: f32| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
                    let first = if a.y >= y - margin { a.x } else { at(y - margin) };
                    let last = if b.y <= y + margin { b.x } else { at(y + margin) };
                    (left, right) = (left.min(first.min(last)), right.max(first.max(last)));
                }
                from = to;
            }
            let columns = cells(left, right);
            visits += 2 + columns.len() as u64;
            columns.for_each(|x| visit((row * self.side + x) as usize, Vec2::new((x as f32 + 0.5) * self.cell, y)));
        }
        visits
    }
}

/// A face, seen as heights over the level plane.
pub(super) struct Slope {
    pub normal: Vec3,
    pub gradient: Vec2,
    corner: Vec3,
    pub low: f32,
    pub high: f32,
}

impl Slope {
    pub fn of(face: &[Vec3]) -> Self {
        let (corner, edges) = (face[0], face[1..].windows(2));
        let normal = edges.map(|edge| (edge[0] - corner).cross(edge[1] - corner)).sum::<Vec3>().normalize_or(Vec3::X);
        let (low, high) = face.iter().fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at.z), high.max(at.z)));
        Self { normal, gradient: -normal.xy() / normal.z, corner, low, high }
    }

    pub fn is_upright(&self) -> bool {
        self.normal.z.abs() < 1.0e-3
    }

    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        (self.corner.z + self.gradient.dot(at - self.corner.xy())).max(self.low).min(self.high)
    }
}
