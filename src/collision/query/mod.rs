//! Questions about whole shapes at poses in the world.

mod point;
mod ray;
mod ray_convex;
mod ray_terrain;

pub use ray::{Ray, RayHit, RayOptions};
