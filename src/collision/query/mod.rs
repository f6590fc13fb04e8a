//! Questions about whole shapes at poses in the world.

mod matrix;
mod point;
mod ray;
mod ray_convex;
mod ray_terrain;
mod search;

pub use matrix::{Contact, SubShape, SweepHit};
pub use ray::{Ray, RayHit, RayOptions};
pub(super) use ray_convex::hit_triangle;
pub use search::Placed;
