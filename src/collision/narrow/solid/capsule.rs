//! Capsules and spheres as solids.

use glam::Vec3;

use super::{Face, Shaft, Solid};
use crate::collision::narrow::polygon::Polygon;
use crate::collision::narrow::ridge::Ridge;
use crate::collision::triangle::nearest_on_segment;
use crate::math::Frame;

/// A capsule, or with no height a sphere.
pub(in crate::collision::narrow) struct CapsuleSolid(pub Shaft);

impl CapsuleSolid {
    #[inline(always)]
    pub fn new(frame: &Frame, radius: f32, half_height: f32) -> Self {
        Self(Shaft { center: frame.translation, axis: frame.rotation.z_axis, half_height, radius })
    }
}

impl Solid for CapsuleSolid {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        self.0.center + self.0.axis * self.0.half_height.copysign(self.0.axis.dot(direction))
    }

    #[inline(always)]
    fn radius(&self) -> f32 {
        self.0.radius
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.0.center
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.0.radius
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.0.half_height
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        let [start, end] = self.0.ends();
        let away = point - nearest_on_segment(start, end - start, point);
        away.try_normalize().unwrap_or_else(|| self.0.axis.any_orthonormal_vector())
    }

    #[inline(always)]
    fn face(&self, _: Vec3) -> Option<Face> {
        None
    }

    #[inline(always)]
    fn feature(&self, _: Vec3, polygon: &mut Polygon) -> f32 {
        if self.0.half_height > 0.0 {
            polygon.set(self.0.ends())
        } else {
            polygon.set([self.0.center])
        }
        // However level it lies, a capsule that overhangs an edge has a normal of its own there.
        0.0
    }

    #[inline(always)]
    fn ridge(&self, _: Vec3) -> Ridge {
        Ridge::Straight(self.0)
    }

    fn clip(&self, _: &Face, _: &mut Polygon) {
        unreachable!("a capsule has no face to clip to");
    }

    #[inline(always)]
    fn shaft(&self) -> Option<Shaft> {
        Some(self.0)
    }
}
