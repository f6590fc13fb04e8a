//! Shapes and the questions that can be asked of them, with or without a world.

mod limits;
mod narrow;
mod piece;
mod plane;
mod query;
mod shape;
mod tree;
mod triangle;

pub use limits::*;
pub use narrow::{AxisCache, CastHit, Closest, ContactPoint, Manifold, cast_piece, closest_points, collide};
pub use piece::{Convex, Piece};
pub use plane::Plane;
pub use query::{Ray, RayHit, RayOptions};
pub use shape::{Child, Compound, Geometry, HeightField, Hull, MassProperties, Mesh, Shape};
pub use tree::Tree;
pub use triangle::Triangle;
