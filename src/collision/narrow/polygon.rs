//! Clipping one piece's nearest feature, and choosing four of its points.

use glam::Vec3;

use super::{Manifold, keep_widest};
use crate::collision::Plane;

/// The most corners that a feature starts with. Clipping may add more.
pub(super) const MAX_FEATURE_CORNERS: usize = 16;
const CAPACITY: usize = 32;

/// A convex polygon, a segment or a point.
pub(super) struct Polygon {
    points: [Vec3; CAPACITY],
    len: usize,
}

impl Polygon {
    #[inline(always)]
    pub fn new() -> Self {
        Self { points: [Vec3::ZERO; CAPACITY], len: 0 }
    }

    #[inline(always)]
    pub fn points(&self) -> &[Vec3] {
        &self.points[..self.len.min(CAPACITY)]
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, points: [Vec3; N]) {
        self.points[..N].copy_from_slice(&points);
        self.len = N;
    }

    #[inline(always)]
    pub fn push(&mut self, point: Vec3) {
        if self.len < CAPACITY {
            self.points[self.len] = point;
            self.len += 1;
        }
    }

    /// The least distance of a point from a plane, which is huge if there are none.
    #[inline(always)]
    pub fn lowest(&self, plane: &Plane) -> f32 {
        self.points().iter().map(|&point| plane.distance(point)).fold(f32::MAX, |a, b| if b < a { b } else { a })
    }

    /// Keeps what lies where `outward · point <= limit`.
    #[inline(always)]
    pub fn clip(&mut self, outward: Vec3, limit: f32) {
        let is_outside = |point: &Vec3| u32::from(outward.dot(*point) > limit);
        let outside = self.points().iter().rev().fold(0, |bits, point| bits << 1 | is_outside(point));
        if outside != 0 {
            self.cut(outside, Plane { normal: outward, offset: limit });
        }
    }

    /// Drops the points in front of a plane, and adds none.
    #[inline(always)]
    pub fn retain_behind(&mut self, plane: &Plane) {
        for index in 0..std::mem::take(&mut self.len).min(CAPACITY) {
            let point = self.points[index];
            self.points[self.len % CAPACITY] = point;
            self.len += usize::from(plane.distance(point) <= 0.0);
        }
    }

    /// Replaces the run of points whose bits are set with the two where the outline crosses the plane.
    fn cut(&mut self, outside: u32, plane: Plane) {
        let (len, count) = (self.len, outside.count_ones() as usize);
        let crossing = |inner: Vec3, outer: Vec3| {
            let (below, above) = (plane.distance(inner), plane.distance(outer));
            inner + (outer - inner) * (below / (below - above))
        };
        if count == len {
            self.len = 0;
        } else if len == 2 {
            let outer = outside as usize / 2 % 2;
            self.points[outer] = crossing(self.points[1 - outer], self.points[outer]);
        } else {
            self.cut_outline(outside, crossing);
        }
    }

    #[inline(always)]
    fn cut_outline(&mut self, outside: u32, crossing: impl Fn(Vec3, Vec3) -> Vec3) {
        let len = self.len;
        let first = self.points[0];
        let mut previous = (self.points[(len - 1) % CAPACITY], outside >> (len - 1) & 1);
        // The output gains at most one point on the input, so reading one point ahead lets it share the storage.
        let mut ahead = first;
        self.len = 0;
        for index in 0..len {
            let current = (ahead, outside >> index & 1);
            ahead = self.points[(index + 1) % CAPACITY];
            if current.1 != previous.1 && self.len + usize::from(current.1 == 0) <= index + 1 {
                let (inner, outer) = if current.1 == 0 { (current.0, previous.0) } else { (previous.0, current.0) };
                self.push(crossing(inner, outer));
            }
            if current.1 == 0 {
                self.push(current.0);
            }
            previous = current;
        }
    }

    /// Keeps the corners of what lies over a disc. They are no longer in order afterwards.
    pub fn clip_to_disc(&mut self, center: Vec3, normal: Vec3, radius: f32, rim: &[Vec3]) {
        let flat = |point: Vec3| (point - center).reject_from_normalized(normal);
        let limit = radius * radius * 1.0002;
        if self.points().iter().all(|&point| flat(point).length_squared() <= limit) {
            return;
        }
        let before = std::mem::replace(self, Self::new());
        // The rim's points go first, because they stay where they are.
        self.push_shadows(&before, rim, normal);
        for (from, to) in before.edges() {
            let (start, span) = (flat(from), flat(to) - flat(from));
            let middle = -start.dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
            let spare = limit - (start + span * middle).length_squared();
            let half = (spare / span.length_squared().max(f32::MIN_POSITIVE)).sqrt();
            if spare >= 0.0 && middle - half <= 1.0 && middle + half >= 0.0 {
                self.push(from.lerp(to, (middle - half).max(0.0)));
                if middle + half < 1.0 || before.len == 2 {
                    self.push(from.lerp(to, (middle + half).min(1.0)));
                }
            }
        }
    }

    /// Adds the points of a polygon's inside that lie straight along `normal` from some others.
    fn push_shadows(&mut self, polygon: &Self, others: &[Vec3], normal: Vec3) {
        let [a, b, c, ..] = *polygon.points() else { return };
        let facing = (b - a).cross(c - a);
        let slope = facing.dot(normal);
        for &point in others.iter().filter(|_| slope != 0.0) {
            let lifted = point + normal * (facing.dot(a - point) / slope);
            if polygon.edges().all(|(from, to)| (to - from).cross(facing).dot(lifted - from) <= 0.0) {
                self.push(lifted);
            }
        }
    }

    /// The ends of each edge. A segment has one.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let points = self.points();
        let count = if points.len() == 2 { 1 } else { points.len() };
        (0..count).map(move |index| (points[index], *points.get(index + 1).unwrap_or(&points[0])))
    }

    /// The contact of these points, each the centre of a ball of `radius`, with a face of the second piece.
    #[inline]
    pub fn against(&mut self, face: &Plane, radius: f32, margin: f32, tolerance: f32) -> Manifold {
        let (mut separations, mut kept, mut deepest) = ([0.0; CAPACITY], 0, 0);
        let mut manifold = Manifold::apart(-face.normal, f32::MAX).on_face(true);
        for index in 0..self.len.min(CAPACITY) {
            let point = self.points[index];
            let separation = face.distance(point) - radius;
            manifold.distance = if separation < manifold.distance { separation } else { manifold.distance };
            (self.points[kept % CAPACITY], separations[kept % CAPACITY]) = (point, separation);
            deepest = if separation < separations[deepest % CAPACITY] - tolerance { kept } else { deepest };
            kept += usize::from(separation <= margin);
        }
        let keep = |index: usize| {
            manifold.push(self.points[index % CAPACITY] - face.normal * radius, separations[index % CAPACITY]);
        };
        if kept <= 4 {
            (0..kept).for_each(keep);
        } else {
            keep_widest(kept, deepest.min(kept - 1), face.normal, |index| (self.points[index % CAPACITY], 1.0), keep);
        }
        manifold
    }
}
