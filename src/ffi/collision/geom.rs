//! Geoms, each of which lives in a space.

use libc::size_t;

use super::query::HeftPlaced;
use super::space::HeftSpace;
use crate::Result;
use crate::collision::{Geom, GeomId};
use crate::ffi::pointer::{Growable, In, Out};
use crate::ffi::shape_handle::HeftShape;
use crate::ffi::status::{HeftStatus, guard};
use crate::ffi::value::{HeftAabb, HeftPose};

/// A geom in a space. Zero is no geom.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftGeom {
    pub id: u64,
}

/// All about a geom but its shape.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftGeomDef {
    /// Set by `heft_geom_def_init`.
    pub size: u32,
    /// The categories that it belongs to. The default is all.
    pub category_bits: u32,
    /// The categories that it collides with. The default is all.
    pub collide_bits: u32,
    /// Zero.
    pub reserved: u32,
    /// Anything that the caller likes.
    pub user_data: u64,
    /// The body that it follows, or zero: the id of a HeftBody, or any number by which the caller knows one.
    pub body: u64,
    /// The pose of its body, or its own if it has none.
    pub anchor: HeftPose,
    /// Where it lies in its anchor's frame.
    pub offset: HeftPose,
}

/// Fills `def` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_def_init(def: Out<HeftGeomDef>, size: size_t) -> HeftStatus {
    guard(|| def.put_default(size))
}

/// Adds a geom to a space. `def` may be null for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_create(
    space: HeftSpace,
    shape: HeftShape,
    def: In<HeftGeomDef>,
    geom: Out<HeftGeom>,
) -> HeftStatus {
    space.change(|space| {
        let mut made = Geom::new(shape.get()?);
        def.read_def_or_default("def")?.apply(&mut made)?;
        geom.put("geom", || space.insert(made).map(Into::into))
    })
}

/// Takes a geom out of its space.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_destroy(space: HeftSpace, geom: HeftGeom) -> HeftStatus {
    space.change(|space| space.remove(geom.into()).map(drop))
}

/// Reads a geom back. `size` is the sizeof `def`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_get_def(
    space: HeftSpace,
    geom: HeftGeom,
    def: Out<HeftGeomDef>,
    size: size_t,
) -> HeftStatus {
    space.with(|space| def.put_def("def", size, || space.get(geom.into()).map(Into::into)))
}

/// Changes all about a geom but its shape.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_set_def(space: HeftSpace, geom: HeftGeom, def: In<HeftGeomDef>) -> HeftStatus {
    space.change(|space| space.update(geom.into(), |geom| def.read_def("def")?.apply(geom)))
}

/// Moves a geom, keeping its offset.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_set_anchor(space: HeftSpace, geom: HeftGeom, anchor: In<HeftPose>) -> HeftStatus {
    space.change(|space| space.update(geom.into(), |geom| geom.set_anchor(anchor.read("anchor")?.into())))
}

/// Changes what a geom is.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_set_shape(space: HeftSpace, geom: HeftGeom, shape: HeftShape) -> HeftStatus {
    space.change(|space| space.update(geom.into(), |geom| shape.get().map(|shape| geom.set_shape(shape))))
}

/// A geom's pose in the world and its shape, with a new handle that the caller must give up.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_get_placed(space: HeftSpace, geom: HeftGeom, placed: Out<HeftPlaced>) -> HeftStatus {
    space.with(|space| {
        let geom = space.get(geom.into())?;
        placed
            .put("placed", || Ok(HeftPlaced { shape: HeftShape::new(geom.shape().clone())?, pose: geom.pose().into() }))
    })
}

/// A geom's bounds in the world, kept since it last changed. Those of a height field take in the ground beneath it.
#[unsafe(no_mangle)]
pub extern "C" fn heft_geom_get_aabb(space: HeftSpace, geom: HeftGeom, bounds: Out<HeftAabb>) -> HeftStatus {
    space.with(|space| bounds.put("bounds", || Ok(space.get(geom.into())?.aabb().into())))
}

impl HeftGeomDef {
    fn apply(&self, geom: &mut Geom) -> Result<()> {
        (geom.category_bits, geom.collide_bits) = (self.category_bits, self.collide_bits);
        (geom.user_data, geom.body) = (self.user_data, Some(self.body).filter(|&body| body != 0));
        geom.set_offset(self.offset.into())?;
        geom.set_anchor(self.anchor.into())
    }
}

impl Growable for HeftGeomDef {}

impl Default for HeftGeomDef {
    fn default() -> Self {
        let (pose, all) = (HeftPose::default(), u32::MAX);
        Self {
            size: 0,
            category_bits: all,
            collide_bits: all,
            reserved: 0,
            user_data: 0,
            body: 0,
            anchor: pose,
            offset: pose,
        }
    }
}

impl From<&Geom> for HeftGeomDef {
    fn from(geom: &Geom) -> Self {
        Self {
            category_bits: geom.category_bits,
            collide_bits: geom.collide_bits,
            user_data: geom.user_data,
            body: geom.body.unwrap_or(0),
            anchor: geom.anchor().into(),
            offset: geom.offset().into(),
            ..Self::default()
        }
    }
}

impl From<GeomId> for HeftGeom {
    fn from(id: GeomId) -> Self {
        Self { id: id.to_bits() }
    }
}

impl From<HeftGeom> for GeomId {
    fn from(geom: HeftGeom) -> Self {
        Self::from_bits(geom.id)
    }
}
