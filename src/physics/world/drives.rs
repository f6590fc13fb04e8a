//! The calls that steer a dynamic body. Each of them wakes it.

use glam::Vec3;

use super::World;
use crate::Result;
use crate::physics::drive::{DriveCommand, VehicleCommand};
use crate::physics::{BodyId, Hover, LookAt, MoveTo, VehicleDef, VehicleFlags, VehicleParameter};

impl World {
    /// Brings a body to a position and holds it there, or lets it go. A vehicle ignores this.
    pub fn set_move_to(&self, body: BodyId, target: Option<MoveTo>) -> Result<()> {
        self.drive(body, DriveCommand::MoveTo(target))
    }

    /// Turns a body to a rotation and holds it there, or lets it go.
    pub fn set_look_at(&self, body: BodyId, target: Option<LookAt>) -> Result<()> {
        self.drive(body, DriveCommand::LookAt(target))
    }

    /// Holds a body at a height, or lets it go. A vehicle ignores this, and so does a body with a position to reach.
    pub fn set_hover(&self, body: BodyId, hover: Option<Hover>) -> Result<()> {
        self.drive(body, DriveCommand::Hover(hover))
    }

    /// Makes a body a vehicle with its motors off, or an ordinary body again. Values are clamped to their ranges.
    pub fn set_vehicle(&self, body: BodyId, def: Option<VehicleDef>) -> Result<()> {
        self.drive(body, DriveCommand::SetVehicle(def.map(Box::new)))
    }

    /// Changes one parameter, clamped to its range. Setting a motor's direction starts that motor at full strength.
    ///
    /// This and the other vehicle calls do nothing to a body that is not a vehicle.
    pub fn set_vehicle_parameter(&self, body: BodyId, parameter: VehicleParameter) -> Result<()> {
        self.drive(body, DriveCommand::Vehicle(VehicleCommand::Set(parameter)))
    }

    /// Switches some flags on or off, and leaves the others.
    pub fn set_vehicle_flags(&self, body: BodyId, flags: VehicleFlags, on: bool) -> Result<()> {
        self.drive(body, DriveCommand::Vehicle(VehicleCommand::Flags { flags, on }))
    }

    /// Says where the driver looks, in world axes, for the mouselook flags. None means that nobody is in mouselook.
    pub fn set_vehicle_camera(&self, body: BodyId, direction: Option<Vec3>) -> Result<()> {
        self.drive(body, DriveCommand::Vehicle(VehicleCommand::Camera(direction)))
    }

    /// Switches both motors off until their directions are set again.
    pub fn stop_vehicle_motors(&self, body: BodyId) -> Result<()> {
        self.drive(body, DriveCommand::Vehicle(VehicleCommand::StopMotors))
    }
}
