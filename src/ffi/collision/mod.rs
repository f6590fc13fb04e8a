//! The collision library, which needs no world.

mod frustum;
mod geom;
mod inspect;
mod limits;
mod query;
mod shape;
mod space;

pub(super) use frustum::HeftFrustum;
pub(super) use shape::HeftMassProperties;
