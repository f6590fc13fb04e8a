//! The collision library, which needs no world.

mod shape;

pub(super) use shape::HeftMassProperties;
