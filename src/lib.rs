//! Heft, a 3D physics engine. Units are metres, seconds and radians, and Z is up.

pub mod collision;
mod error;
mod ffi;
mod lasting;
pub mod math;
#[cfg(feature = "navigation")]
pub mod navigation;
pub mod physics;
mod table;

pub use error::{Error, Result};
pub use glam;
