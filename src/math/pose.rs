//! Where things are: far from the origin in doubles, and near one another in floats.

use glam::{DVec3, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// No position may be further than this from the origin along any axis.
pub const MAX_COORDINATE_M: f64 = 1.0e7;

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the origin of the thing lies.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin and not turned.
    pub const IDENTITY: Self = Self::new(DVec3::ZERO, Quat::IDENTITY);

    /// A pose from its parts.
    #[inline]
    pub const fn new(position: DVec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A pose that is not turned.
    #[inline]
    pub const fn at(x: f64, y: f64, z: f64) -> Self {
        Self::new(DVec3::new(x, y, z), Quat::IDENTITY)
    }

    /// The same position with another rotation.
    #[inline]
    pub const fn turned(self, rotation: Quat) -> Self {
        Self::new(self.position, rotation)
    }

    /// Where a local point lies in the world.
    #[inline]
    pub fn point(&self, local: Vec3) -> DVec3 {
        self.position + (self.rotation * local).as_dvec3()
    }

    /// Where a world point lies in this pose's frame.
    #[inline]
    pub fn local_point(&self, world: DVec3) -> Vec3 {
        self.rotation.conjugate() * (world - self.position).as_vec3()
    }

    /// The world pose of something that is placed at `local` within this one.
    #[inline]
    pub fn compose(&self, local: &Self) -> Self {
        Self::new(self.position + self.rotation.as_dquat() * local.position, self.rotation * local.rotation)
    }

    /// This pose in world axes, measured from a nearby `origin` so that floats are precise enough.
    #[inline]
    pub fn frame_from(&self, origin: DVec3) -> Frame {
        Frame { rotation: Mat3::from_quat(self.rotation), translation: (self.position - origin).as_vec3() }
    }

    /// Refuses a pose that is not finite or too far out, and normalises the rotation if it needs that.
    pub fn validated(self) -> Result<Self> {
        if !self.position.abs().cmple(DVec3::splat(MAX_COORDINATE_M)).all() {
            let position = self.position;
            return Err(Error::invalid(format!("a position must be within {MAX_COORDINATE_M} m, but is {position:?}")));
        }
        let length_squared = self.rotation.length_squared();
        if !(1.0e-12..1.0e12).contains(&length_squared) {
            return Err(Error::invalid(format!("a rotation must be finite and not zero, but is {}", self.rotation)));
        }
        // A unit quaternion is left alone, so that callers read back the bits that they set.
        let is_unit = (length_squared - 1.0).abs() < 1.0e-6;
        Ok(if is_unit { self } else { self.turned(self.rotation.normalize()) })
    }
}

/// A rigid placement in floats, for work close to some origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The local axes, as columns.
    pub rotation: Mat3,
    /// Where the local origin lies.
    pub translation: Vec3,
}

impl Frame {
    /// At the origin and not turned.
    pub const IDENTITY: Self = Self { rotation: Mat3::IDENTITY, translation: Vec3::ZERO };

    /// Takes a point out of this frame.
    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.rotation * local + self.translation
    }

    /// Takes a point into this frame.
    #[inline]
    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - self.translation)
    }

    /// Takes a direction into this frame.
    #[inline]
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        let axes = &self.rotation;
        Vec3::new(axes.x_axis.dot(vector), axes.y_axis.dot(vector), axes.z_axis.dot(vector))
    }

    /// The placement of something that lies at `local` within this frame.
    #[inline]
    pub fn compose(&self, local: &Self) -> Self {
        Self { rotation: self.rotation * local.rotation, translation: self.point(local.translation) }
    }

    /// `other` as seen from this frame.
    #[inline]
    pub fn relative(&self, other: &Self) -> Self {
        Self { rotation: self.rotation.transpose() * other.rotation, translation: self.local_point(other.translation) }
    }
}
