//! Poses, boxes and vector lanes, on top of glam.

mod aabb;
mod pose;
mod rotation;
pub(crate) mod simd;

pub use aabb::Aabb;
pub use pose::{Frame, MAX_COORDINATE_M, Pose};
pub use rotation::{diagonalize, rotation_from_vector, rotation_to_vector};
