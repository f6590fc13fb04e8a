//! Small values whose layout will never change.

use glam::{DVec3, Quat, Vec3};

use crate::collision::Ray;
use crate::math::{Aabb, Pose};
use crate::{Error, Result};

/// 0 for false or 1 for true. Other values are refused.
pub type HeftBool = u32;

/// A direction, a velocity, or an offset from something near.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A point in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftPosition {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation. The identity is {0, 0, 0, 1}. Input is normalised, and must not be zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HeftQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Where something is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftPose {
    pub position: HeftPosition,
    pub rotation: HeftQuat,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftAabb {
    pub min: HeftVec3,
    pub max: HeftVec3,
}

/// A finite ray.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftRay {
    pub start: HeftPosition,
    pub end: HeftPosition,
}

pub(super) fn read_bool(name: &str, value: HeftBool) -> Result<bool> {
    if value <= 1 { Ok(value == 1) } else { Err(Error::invalid(format!("{name} must be 0 or 1, but is {value}"))) }
}

/// Refuses anything but zero in a field that a later version may give a meaning.
pub(super) fn check_reserved(value: u32) -> Result<()> {
    if value == 0 { Ok(()) } else { Err(Error::invalid(format!("a reserved field must be 0, but is {value}"))) }
}

/// Picks the choice that a C enumeration's number stands for.
pub(super) fn read_enum<T: Copy>(name: &str, value: u32, choices: &[T]) -> Result<T> {
    choices.get(value as usize).copied().ok_or_else(|| Error::invalid(format!("{value} is not a known {name}")))
}

impl Default for HeftQuat {
    fn default() -> Self {
        Quat::IDENTITY.into()
    }
}

/// Converts both ways between two structs that have the same fields.
macro_rules! mirror {
    ($c:ty, $rust:ty, $($field:ident),+) => {
        impl From<$rust> for $c {
            #[inline]
            fn from(value: $rust) -> Self {
                Self { $($field: value.$field.into()),+ }
            }
        }

        impl From<$c> for $rust {
            #[inline]
            fn from(value: $c) -> Self {
                Self { $($field: value.$field.into()),+ }
            }
        }
    };
}

pub(super) use mirror;

mirror!(HeftVec3, Vec3, x, y, z);
mirror!(HeftPosition, DVec3, x, y, z);
mirror!(HeftQuat, Quat, x, y, z, w);
mirror!(HeftPose, Pose, position, rotation);
mirror!(HeftAabb, Aabb, min, max);
mirror!(HeftRay, Ray, start, end);
