//! Shapes and the questions that can be asked of them, with or without a world.

mod asset;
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
pub use frustum::{Frustum, Projection};
pub use geom::Geom;
pub use limits::*;
pub(crate) use narrow::Skid;
pub use narrow::{AxisCache, CastHit, Closest, ContactPoint, Manifold, cast_piece, closest_points, collide};
pub use piece::{Convex, Piece};
pub use plane::Plane;
pub use query::{Contact, Placed, Ray, RayHit, RayOptions, SubShape, SweepHit};
pub use shape::{Child, Compound, Geometry, HeightField, Hull, MassProperties, Mesh, Shape};
pub use space::{GeomId, RayMode, Space};
pub use tree::Tree;
pub use triangle::Triangle;
