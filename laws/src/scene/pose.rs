//! A position and a rotation.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    pub fn at(position: DVec3) -> Self {
        Self { position, rotation: DQuat::IDENTITY }
    }

    pub fn turned(rotation: DQuat) -> Self {
        Self { position: DVec3::ZERO, rotation }
    }

    pub fn point(self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation * -self.position, rotation }
    }
}

impl std::ops::Mul for Pose {
    type Output = Self;

    fn mul(self, local: Self) -> Self {
        Self { position: self.point(local.position), rotation: self.rotation * local.rotation }
    }
}

/// A rotation about a unit axis. It uses `libm`, so that a seed gives the same scene on every system.
pub fn turn(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(0.5 * angle);
    DQuat::from_vec4((axis * sine).extend(cosine))
}
