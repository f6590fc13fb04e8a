//! What steers a body: a position to reach, a rotation to face, a height to hover at, or the LSL vehicle model.

mod snapshot;
mod targets;
mod vehicle;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

pub use targets::{Hover, LookAt, MoveTo};
use vehicle::Vehicle;
pub(crate) use vehicle::VehicleCommand;
pub use vehicle::{VehicleDef, VehicleFlags, VehicleModel, VehicleParameter, VehicleType};

use crate::Result;
use crate::math::Pose;

/// Roads that are built of prims have lips of up to 10 cm, which ubODE's cars cross at speed. A vehicle's skid takes
/// those with room to spare, and a toy's is this share of its radius.
const VEHICLE_SKID_M: f32 = 0.12;
const SKID_SHARE: f32 = 0.1;
/// Lifts are built flush with their landings, and a target or a hover height holds them in line.
const LED_SKID_M: f32 = 0.005;

/// The ground and the water, which hovering is measured from.
pub(crate) trait Land {
    fn ground_height(&self, x: f64, y: f64) -> f64;
    fn water_level(&self) -> f64;
}

/// A body as its drive sees it during one tick.
#[derive(Clone, Debug)]
pub(crate) struct DrivenBody {
    pub pose: Pose,
    /// In the body's frame.
    pub center_of_mass: Vec3,
    pub mass: f32,
    /// In world axes.
    pub inverse_inertia: Mat3,
    pub linear_velocity: Vec3,
    pub angular_velocity: Vec3,
    /// The world's, before the body's scale and buoyancy.
    pub gravity: Vec3,
    pub gravity_scale: f32,
    #[allow(dead_code)]
    pub buoyancy: f32,
    /// Arrives as the body's own gravity. The solver spreads what is left here over the tick.
    pub acceleration: Vec3,
    pub touching: bool,
}

/// One change to a [`Drive`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum DriveCommand {
    MoveTo(Option<MoveTo>),
    LookAt(Option<LookAt>),
    Hover(Option<Hover>),
    SetVehicle(Option<Box<VehicleDef>>),
    Vehicle(VehicleCommand),
}

impl DriveCommand {
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::MoveTo(target) => target.iter().try_for_each(MoveTo::validate),
            Self::LookAt(target) => target.iter().try_for_each(LookAt::validate),
            Self::Hover(hover) => hover.iter().try_for_each(Hover::validate),
            Self::SetVehicle(def) => def.iter().try_for_each(|def| def.validate()),
            Self::Vehicle(command) => command.validate(),
        }
    }
}

/// Everything that steers one body. A vehicle overrides a move target, which overrides hovering.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Drive {
    move_to: Option<MoveTo>,
    look_at: Option<LookAt>,
    hover: Option<Hover>,
    vehicle: Option<Box<Vehicle>>,
    /// The last tick still had work to do, however slowly the body moved.
    busy: bool,
}

impl Drive {
    pub fn apply(&mut self, command: DriveCommand) {
        match command {
            DriveCommand::MoveTo(target) => self.move_to = target,
            DriveCommand::LookAt(target) => self.look_at = target,
            DriveCommand::Hover(hover) => self.hover = hover,
            DriveCommand::SetVehicle(def) => self.vehicle = def.map(|def| Box::new(Vehicle::new(&def))),
            DriveCommand::Vehicle(command) => self.vehicle.iter_mut().for_each(|vehicle| vehicle.apply(command)),
        }
        self.busy = true;
    }

    pub fn keeps_awake(&self) -> bool {
        self.busy
    }

    /// Whether the body's surfaces have lost their friction.
    pub fn rolls_freely(&self) -> bool {
        self.vehicle.as_ref().is_some_and(|vehicle| vehicle.rolls_freely())
    }

    /// The least skid of a body of this radius.
    pub fn skid_height(&self, radius: f32) -> f32 {
        let is_led = self.move_to.is_some() || self.hover.is_some();
        let led = if is_led { LED_SKID_M } else { 0.0 };
        (if self.vehicle.is_some() { VEHICLE_SKID_M } else { led }).min(SKID_SHARE * radius)
    }

    pub fn tick(&mut self, body: &mut DrivenBody, land: &impl Land, dt: f32) {
        let turning = self.look_at.is_some_and(|target| target.steer(body, dt));
        let moving = match (&mut self.vehicle, self.move_to, self.hover) {
            (Some(vehicle), ..) => vehicle.steer(body, land, dt),
            (None, Some(target), _) => target.steer(body, dt),
            (None, None, Some(hover)) => hover.steer(body, land, dt),
            (None, None, None) => false,
        };
        self.busy = turning || moving;
    }
}
