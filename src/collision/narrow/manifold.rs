//! What two pieces have to say to the solver.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One point of contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactPoint {
    /// The point on the first piece's surface.
    pub position: Vec3,
    /// How far along the normal the second piece's surface lies. It is negative where they overlap.
    pub separation: f32,
}

/// Up to four points of contact that share a normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold {
    /// A unit vector from the first piece toward the second.
    pub normal: Vec3,
    /// The least separation of the points. With no points, a lower bound of the gap along the normal.
    pub distance: f32,
    /// Whether the normal is the opposite of a face normal of the second piece.
    pub on_face_of_b: bool,
    count: u8,
    points: [ContactPoint; 4],
}

impl Manifold {
    /// The points, of which there may be none.
    #[inline]
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..usize::from(self.count).min(4)]
    }

    /// The least separation of the points, or with none a lower bound of the gap.
    #[inline]
    pub(crate) fn least_gap(&self) -> f32 {
        self.points().iter().map(|point| point.separation).reduce(f32::min).unwrap_or(self.distance)
    }

    #[inline(always)]
    pub(super) fn apart(normal: Vec3, distance: f32) -> Self {
        Self { normal, distance, ..Self::default() }
    }

    /// The one point, if it is within the margin.
    #[inline(always)]
    pub(super) fn single(normal: Vec3, position: Vec3, separation: f32, margin: f32) -> Self {
        let mut manifold = Self::apart(normal, separation);
        manifold.points[0] = ContactPoint { position, separation };
        manifold.count = u8::from(separation <= margin);
        manifold
    }

    #[inline(always)]
    pub(super) fn push(&mut self, position: Vec3, separation: f32) {
        self.points[usize::from(self.count) % 4] = ContactPoint { position, separation };
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn on_face(self, on_face_of_b: bool) -> Self {
        Self { on_face_of_b, ..self }
    }

    /// The same contact with the pieces the other way round.
    #[inline(always)]
    pub(super) fn reversed(mut self) -> Self {
        for point in &mut self.points {
            point.position += self.normal * point.separation;
        }
        Self { normal: -self.normal, on_face_of_b: false, ..self }
    }
}

/// What a pair remembers from one call of [`collide`](super::collide) to the next. It only saves time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AxisCache {
    pub(super) axis: Vec3,
    pub(super) source: AxisSource,
    /// The upper half of the bits of how deep the pair overlapped.
    depth: u16,
}

impl AxisCache {
    #[inline(always)]
    pub(super) fn new(axis: Vec3, source: AxisSource, distance: f32) -> Self {
        Self { axis, source, depth: if distance < 0.0 { ((-distance).to_bits() >> 16) as u16 } else { 0 } }
    }

    #[inline(always)]
    pub(super) fn depth(&self) -> f32 {
        f32::from_bits(u32::from(self.depth) << 16)
    }
}

/// What gave the cached axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum AxisSource {
    #[default]
    Nothing,
    FaceOfA,
    FaceOfB,
    /// Edges, corners, curves, or a gap.
    Other,
}
