//! Triangles that know how the surface goes on past their edges.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::math::Frame;

/// An edge that bends less than this (3 degrees, as one minus the cosine) never yields a normal of its own.
pub(super) const FLAT_BEND: f32 = 0.00137;
/// The bend of an edge with no neighbour, which is sharp from both sides.
pub(super) const OPEN_BEND: f32 = 2.0;

/// What lies behind a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Backing {
    /// Nothing: it stops things from both sides.
    Open,
    /// The inside of a closed mesh, to about this depth.
    Solid(f32),
    /// Ground, all the way down its frame's Z axis.
    Ground,
}

/// One triangle of a surface.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Triangle {
    /// The corners, anticlockwise from the front.
    pub vertices: [Vec3; 3],
    /// The unit normal of the front.
    pub normal: Vec3,
    /// For the edge that starts at each corner, one minus the cosine of the angle by which the surface turns there.
    /// It is positive where the edge is a ridge from the front.
    pub(super) bends: [f32; 3],
    pub(crate) backing: Backing,
}

impl Triangle {
    /// A two-sided triangle with no neighbours.
    #[inline]
    pub fn new(vertices: [Vec3; 3]) -> Self {
        let normal = (vertices[1] - vertices[0]).cross(vertices[2] - vertices[0]).normalize_or(Vec3::Z);
        Self { vertices, normal, bends: [OPEN_BEND; 3], backing: Backing::Open }
    }

    /// A triangle of a surface. Each wing is the far corner of the neighbour across an edge.
    #[inline]
    pub(super) fn joined(vertices: [Vec3; 3], wings: [Option<Vec3>; 3], backing: Backing) -> Self {
        let mut triangle = Self { backing, ..Self::new(vertices) };
        for (edge, wing) in wings.into_iter().enumerate() {
            let Some(wing) = wing else { continue };
            let reach = wing - vertices[edge];
            let beyond = reach.cross(triangle.edge(edge));
            let length = beyond.length();
            if length > 0.0 {
                let bend = 0.5 * (beyond / length).distance_squared(triangle.normal);
                let is_folded = bend > OPEN_BEND - FLAT_BEND;
                triangle.bends[edge] = if is_folded { OPEN_BEND } else { bend.copysign(-reach.dot(triangle.normal)) };
            }
        }
        triangle
    }

    /// The vector from a corner to the next.
    #[inline(always)]
    pub(super) fn edge(&self, index: usize) -> Vec3 {
        self.vertices[if index == 2 { 0 } else { index + 1 }] - self.vertices[index]
    }

    /// Whether an edge is a ridge from the front, which alone can yield a normal of its own.
    #[inline(always)]
    pub(super) fn is_sharp(&self, edge: usize) -> bool {
        self.bends[edge] > FLAT_BEND
    }

    /// Whether the surface goes on past all its edges, as ground does, with no corner to fly by.
    #[inline]
    pub(crate) fn goes_on(&self) -> bool {
        self.backing == Backing::Ground || !(0..3).any(|edge| self.is_sharp(edge))
    }

    #[inline(always)]
    pub(crate) fn transformed(&self, frame: &Frame) -> Self {
        let [a, b, c] = self.vertices;
        let vertices = [frame.point(a), frame.point(b), frame.point(c)];
        Self { vertices, normal: frame.rotation * self.normal, ..*self }
    }

    /// The same triangle with its back as its front.
    #[inline]
    pub(super) fn flipped(&self) -> Self {
        let ([a, b, c], [ab, bc, ca]) = (self.vertices, self.bends);
        let bends = [ca, bc, ab].map(|bend| if bend == OPEN_BEND { bend } else { -bend });
        Self { vertices: [a, c, b], normal: -self.normal, bends, backing: self.backing }
    }

    #[inline(always)]
    pub(super) fn support(&self, direction: Vec3) -> Vec3 {
        let [a, b, c] = self.vertices;
        let (along_a, along_b) = (a.dot(direction), b.dot(direction));
        let (best, along) = if along_b > along_a { (b, along_b) } else { (a, along_a) };
        if c.dot(direction) > along { c } else { best }
    }

    /// Whether the line through `point` along `direction` meets the triangle. `direction` must leave by the front.
    #[inline(always)]
    pub(super) fn covers(&self, point: Vec3, direction: Vec3) -> bool {
        (0..3).all(|edge| self.edge(edge).cross(direction).dot(point - self.vertices[edge]) <= 0.0)
    }

    /// The nearest point of the outline, unless `point` lies straight above or below the triangle.
    #[inline(always)]
    pub(super) fn nearest_beside(&self, point: Vec3) -> Option<Vec3> {
        let beyond = |edge: usize| {
            let outside = self.edge(edge).cross(self.normal).dot(point - self.vertices[edge]);
            outside * outside.abs() / self.edge(edge).length_squared()
        };
        let beyond = Vec3::new(beyond(0), beyond(1), beyond(2));
        let edge = beyond.max_position();
        (beyond[edge] > 0.0).then(|| nearest_on_segment(self.vertices[edge], self.edge(edge), point))
    }
}

/// The point nearest to `point` on the segment from `start` to `start + span`.
#[inline(always)]
pub(super) fn nearest_on_segment(start: Vec3, span: Vec3, point: Vec3) -> Vec3 {
    start + span * ((point - start).dot(span) / span.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}
