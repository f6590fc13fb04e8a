//! Axis-aligned boxes.

use glam::{DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::Frame;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// Contains nothing, overlaps nothing, and is the identity of [`Aabb::union`].
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// A box from its corners.
    #[inline]
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// A box from its centre and half its size.
    #[inline]
    pub fn around(center: Vec3, half_extents: Vec3) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The smallest box that holds all the points.
    #[inline]
    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Half the size.
    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// Half the surface area, which is how likely a ray is to meet it.
    #[inline]
    pub fn half_area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// What the two share. It is inside out if they share nothing.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether all of `other` is inside.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// How far `inner` lies from the nearest side, which is negative if it sticks out.
    #[inline]
    pub(crate) fn room_around(&self, inner: &Self) -> f32 {
        (inner.min - self.min).min(self.max - inner.max).min_element()
    }

    /// Grown by `margin` on every side.
    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// Moved by an offset.
    #[inline]
    pub fn moved(&self, by: Vec3) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// All that the box covers while it moves by `motion`.
    #[inline]
    pub fn swept(&self, motion: Vec3) -> Self {
        Self::new(self.min + motion.min(Vec3::ZERO), self.max + motion.max(Vec3::ZERO))
    }

    /// The bounds of this box once it is placed by `frame`.
    #[inline]
    pub fn transformed(&self, frame: &Frame) -> Self {
        Self::around(frame.point(self.center()), Mat3::abs(&frame.rotation) * self.half_extents())
    }

    /// Moved by a double-precision offset, and rounded outward.
    #[inline]
    pub fn offset(&self, by: DVec3) -> Self {
        let (min, max) = ((self.min.as_dvec3() + by).as_vec3(), (self.max.as_dvec3() + by).as_vec3());
        Self::new(min - min.abs() * f32::EPSILON, max + max.abs() * f32::EPSILON)
    }
}
