//! Planes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::math::Frame;

/// The points where `normal · point = offset`. As a shape it is solid behind the normal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// A unit vector.
    pub normal: Vec3,
    /// How far along the normal the plane lies from the origin.
    pub offset: f32,
}

impl Plane {
    /// The plane through a point.
    #[inline]
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far in front of the plane a point lies.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// This plane once it is placed by `frame`.
    #[inline]
    pub fn transformed(&self, frame: &Frame) -> Self {
        let normal = frame.rotation * self.normal;
        Self { normal, offset: self.offset + normal.dot(frame.translation) }
    }
}
