//! The tagged union that gives a body its shape.

use super::shape_handle::HeftShape;
use super::value::{HeftVec3, check_reserved};
use crate::collision::Shape;
use crate::{Error, Result};

/// Which member of a `HeftGeometry` is in use.
pub type HeftGeometryKind = u32;
/// No member. A body that exists keeps its shape and its parts.
pub const HEFT_GEOMETRY_UNCHANGED: HeftGeometryKind = 0;
/// `data.shape`: any shape, hulls, meshes, height fields and compounds among them.
pub const HEFT_GEOMETRY_SHAPE: HeftGeometryKind = 1;
/// `data.sphere`.
pub const HEFT_GEOMETRY_SPHERE: HeftGeometryKind = 2;
/// `data.box`.
pub const HEFT_GEOMETRY_BOX: HeftGeometryKind = 3;
/// `data.capsule`.
pub const HEFT_GEOMETRY_CAPSULE: HeftGeometryKind = 4;
/// `data.cylinder`.
pub const HEFT_GEOMETRY_CYLINDER: HeftGeometryKind = 5;

/// A sphere around the body's origin.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftSphereGeometry {
    pub radius: f32,
}

/// A box around the body's origin.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftBoxGeometry {
    pub half_extents: HeftVec3,
}

/// A capsule or a cylinder around the body's Z axis.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftRoundGeometry {
    pub radius: f32,
    /// Half the length of the straight part.
    pub half_height: f32,
}

/// The members of a `HeftGeometry`.
#[derive(Clone, Copy)]
#[repr(C)]
pub union HeftGeometryData {
    pub shape: HeftShape,
    pub sphere: HeftSphereGeometry,
    pub r#box: HeftBoxGeometry,
    pub capsule: HeftRoundGeometry,
    pub cylinder: HeftRoundGeometry,
    /// Room for later kinds.
    pub reserved: [u64; 6],
}

/// A body's shape: a simple one described in place, or one that was made earlier.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HeftGeometry {
    pub kind: HeftGeometryKind,
    /// Zero.
    pub reserved: u32,
    pub data: HeftGeometryData,
}

impl Default for HeftGeometry {
    fn default() -> Self {
        Self { kind: HEFT_GEOMETRY_UNCHANGED, reserved: 0, data: HeftGeometryData { reserved: [0; 6] } }
    }
}

impl HeftGeometry {
    pub(super) fn read(&self) -> Result<Option<Shape>> {
        check_reserved(self.reserved)?;
        let data = &self.data;
        // SAFETY: the tag names the member that the caller filled, and any bits make a valid one.
        let shape = unsafe {
            match self.kind {
                HEFT_GEOMETRY_UNCHANGED => return Ok(None),
                HEFT_GEOMETRY_SHAPE => data.shape.get(),
                HEFT_GEOMETRY_SPHERE => Shape::sphere(data.sphere.radius),
                HEFT_GEOMETRY_BOX => Shape::cuboid(data.r#box.half_extents.into()),
                HEFT_GEOMETRY_CAPSULE => Shape::capsule(data.capsule.radius, data.capsule.half_height),
                HEFT_GEOMETRY_CYLINDER => Shape::cylinder(data.cylinder.radius, data.cylinder.half_height),
                kind => Err(Error::invalid(format!("{kind} is not a known kind of geometry"))),
            }
        };
        shape.map(Some)
    }
}
