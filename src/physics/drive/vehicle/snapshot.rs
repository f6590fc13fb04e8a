//! A vehicle as the commands that make it again.

use super::{Vehicle, VehicleCommand, VehicleParameter};
use crate::physics::drive::DriveCommand;

impl Vehicle {
    /// A motor that has at least half its grip is set afresh, and a weaker one is left off.
    pub fn snapshot(&self) -> impl Iterator<Item = DriveCommand> + use<> {
        let motors = [
            (self.linear_grip, VehicleParameter::LinearMotorDirection(self.def.linear_motor_direction)),
            (self.angular_grip, VehicleParameter::AngularMotorDirection(self.def.angular_motor_direction)),
        ];
        let running = motors.into_iter().filter(|(grip, _)| grip.0 >= 0.5).map(|(_, motor)| VehicleCommand::Set(motor));
        let commands = running.chain([VehicleCommand::Camera(self.camera)]).map(DriveCommand::Vehicle);
        [DriveCommand::SetVehicle(Some(Box::new(self.def.clone())))].into_iter().chain(commands)
    }
}
