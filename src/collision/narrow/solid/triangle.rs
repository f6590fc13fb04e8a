//! Triangles as solids.

use glam::Vec3;

use super::{Face, Shaft, Solid};
use crate::collision::narrow::polygon::Polygon;
use crate::collision::narrow::ridge::Ridge;
use crate::collision::triangle::Backing;
use crate::collision::{Plane, Triangle};

/// A triangle with no thought for its neighbours.
impl Solid for Triangle {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        Triangle::support(self, direction)
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        (self.vertices[0] + self.vertices[1] + self.vertices[2]) * (1.0 / 3.0)
    }

    #[inline(always)]
    fn inside(&self) -> (Vec3, f32) {
        let depth = if let Backing::Solid(depth) = self.backing { depth } else { 0.0 };
        (self.center() - self.normal * depth, depth)
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        0.0
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.normal * 1.0f32.copysign(self.normal.dot(point - self.vertices[0]))
    }

    #[inline(always)]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let normal = self.normal * 1.0f32.copysign(self.normal.dot(direction));
        Some(Face { plane: Plane::through(self.vertices[0], normal), index: 0 })
    }

    #[inline(always)]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        polygon.set(self.vertices);
        self.normal.dot(direction).abs()
    }

    #[inline]
    fn ridge(&self, direction: Vec3) -> Ridge {
        let hindmost = Vec3::from(self.vertices.map(|vertex| vertex.dot(direction))).min_position();
        Ridge::Straight(Shaft::between(self.vertices[(hindmost + 1) % 3], self.vertices[(hindmost + 2) % 3]))
    }

    #[inline(always)]
    fn clip(&self, _: &Face, polygon: &mut Polygon) {
        for edge in 0..3 {
            let outward = self.edge(edge).cross(self.normal);
            polygon.clip(outward, outward.dot(self.vertices[edge]));
        }
    }
}
