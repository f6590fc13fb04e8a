//! Worlds of rigid bodies, joints and characters.

mod drive;

pub use drive::{Hover, LookAt, MoveTo, VehicleDef, VehicleFlags, VehicleModel, VehicleParameter, VehicleType};
