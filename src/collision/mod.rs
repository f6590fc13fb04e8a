//! Shapes and the questions that can be asked of them, with or without a world.

mod asset;
mod effort;
mod frustum;
mod geom;
mod limits;
mod narrow;
mod piece;
mod plane;
mod query;
mod shape;
mod space;
mod tree;
mod triangle;

pub use asset::MeshAsset;
pub(crate) use effort::count_steps;
pub use frustum::{Frustum, Projection};
pub use geom::Geom;
pub use limits::*;
pub use narrow::Closest;
pub(crate) use narrow::{
    Skid, Sweep, Turns, cast_core, keep_widest, surface_of, surface_of_cuboid, surface_of_triangle,
};
pub use plane::Plane;
pub use query::{Contact, Placed, Ray, RayHit, RayOptions, SubShape, SweepHit};
pub use shape::{Child, Compound, Geometry, HeightField, Hull, MassProperties, Mesh, Shape};
pub(crate) use shape::{Core, Sketch};
pub use space::{GeomId, RayMode, Space};
pub use tree::Tree;

// The narrow phase's own types. They were released, so they stay, but new code has `Placed` for all that they do.
#[doc(hidden)]
pub use self::{
    narrow::{AxisCache, CastHit, ContactPoint, Manifold, cast_piece, closest_points, collide},
    piece::{Convex, Piece},
    triangle::Triangle,
};
#[cfg(feature = "navigation")]
pub(crate) use {shape::ShapeIdentity, triangle::Backing};
