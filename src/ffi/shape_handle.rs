//! Shapes as C holds them.

use super::handle::Table;
use super::status::{HeftStatus, guard};
use crate::Result;
use crate::collision::Shape;

static SHAPES: Table<Shape> = Table::new("shape", 2);

/// A shape. It never changes, and any number of bodies and worlds may share it. Zero is no shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftShape {
    pub id: u64,
}

impl HeftShape {
    pub(super) fn new(shape: Shape) -> Result<Self> {
        SHAPES.insert(shape).map(|id| Self { id })
    }

    pub(super) fn get(self) -> Result<Shape> {
        SHAPES.get(self.id)
    }
}

/// Gives up a shape's handle. Bodies and compounds that use the shape keep it alive.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_destroy(shape: HeftShape) -> HeftStatus {
    guard(|| SHAPES.remove(shape.id).map(drop))
}
