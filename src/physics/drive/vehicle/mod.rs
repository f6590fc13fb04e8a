//! The LSL vehicle model.

mod angular;
mod def;
mod linear;
mod parameter;
mod response;
mod snapshot;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

pub use def::{VehicleDef, VehicleFlags, VehicleModel, VehicleType};
pub use parameter::VehicleParameter;
use response::Tick;

use super::{DrivenBody, Land};
use crate::Result;
use crate::error::check_vector;

const MOTOR_OFF_FROM_S: f32 = 1000.0;
/// Hover and the attractor are off from this timescale.
const SPRING_OFF_FROM_S: f32 = 300.0;
const LEAST_GRIP: f32 = 0.01;
const UBODE_EXTRA_DECAY_S: f32 = 0.2;
/// A braking vehicle parks below the first speed, and below the second once the slope holds its own against the motor.
const PARKING_M_PER_S: [f32; 2] = [0.1, 3.0];
/// A vehicle in the air may sleep once its speed, spin and acceleration are all below this.
const SETTLED: f32 = 0.004;

/// One change to a vehicle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum VehicleCommand {
    Set(VehicleParameter),
    Flags { flags: VehicleFlags, on: bool },
    Camera(Option<Vec3>),
    StopMotors,
}

impl VehicleCommand {
    pub fn validate(&self) -> Result<()> {
        match *self {
            Self::Set(parameter) => parameter.validate(),
            Self::Camera(Some(direction)) => check_vector("a camera's direction", direction, 1.0e6),
            _ => Ok(()),
        }
    }
}

/// How much of its strength a motor has left since it was last set.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Grip(f32);

impl Grip {
    /// Fades over one tick, and returns the rate per second at which the motor pulls meanwhile.
    fn spend(&mut self, timescale: f32, decay: f32, tick: Tick) -> f32 {
        if self.0 <= LEAST_GRIP || timescale >= MOTOR_OFF_FROM_S {
            self.0 = 0.0;
            return 0.0;
        }
        let spent = self.0 * tick.span(1.0 / decay);
        self.0 -= spent / decay;
        spent / (tick.dt * timescale)
    }
}

/// A vehicle's parameters, and what it remembers from tick to tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Vehicle {
    def: VehicleDef,
    linear_grip: Grip,
    angular_grip: Grip,
    /// Where the driver looks, in world axes, while in mouselook.
    camera: Option<Vec3>,
    parked: bool,
    last_speed: f32,
    /// The yaw rate that Second Life's banking has built up.
    banking_rate: f32,
    /// What Second Life's banking and deflection lent to the spin in the last tick, in world axes.
    lent_spin: Vec3,
}

/// How a vehicle lies and moves at the start of a tick. Vectors are in its own axes.
struct Motion {
    axes: Mat3,
    up: Vec3,
    velocity: Vec3,
    spin: Vec3,
    flags: VehicleFlags,
    tick: Tick,
}

impl Motion {
    fn local(&self, world: Vec3) -> Vec3 {
        self.axes.transpose() * world
    }
}

impl Vehicle {
    /// The motors start switched off, so that a restored vehicle does not drive away.
    pub fn new(def: &VehicleDef) -> Self {
        Self {
            def: def.clamped(),
            linear_grip: Grip::default(),
            angular_grip: Grip::default(),
            camera: None,
            parked: false,
            last_speed: 0.0,
            banking_rate: 0.0,
            lent_spin: Vec3::ZERO,
        }
    }

    pub fn apply(&mut self, command: VehicleCommand) {
        match command {
            VehicleCommand::Set(parameter) => {
                self.def.set(parameter);
                match parameter {
                    VehicleParameter::LinearMotorDirection(_) => self.linear_grip = Grip(1.0),
                    VehicleParameter::AngularMotorDirection(_) => self.angular_grip = Grip(1.0),
                    _ => {}
                }
            }
            VehicleCommand::Flags { flags, on: true } => self.def.flags.0 |= flags.0,
            VehicleCommand::Flags { flags, on: false } => self.def.flags.0 &= !flags.0,
            VehicleCommand::Camera(direction) => self.camera = direction,
            VehicleCommand::StopMotors => *self = Self::new(&self.def),
        }
    }

    /// A vehicle has no contact friction while its linear motor is live, until it has parked.
    pub fn rolls_freely(&self) -> bool {
        self.linear_grip.0 > 0.0 && !self.parked
    }

    /// Returns whether the vehicle must stay awake.
    pub fn steer(&mut self, body: &mut DrivenBody, land: &impl Land, dt: f32) -> bool {
        let axes = Mat3::from_quat(body.pose.rotation * self.def.reference_frame);
        body.angular_velocity -= std::mem::take(&mut self.lent_spin);
        let motion = Motion {
            axes,
            up: axes.row(2),
            velocity: axes.transpose() * body.linear_velocity,
            spin: axes.transpose() * body.angular_velocity,
            flags: self.def.flags.effective(),
            tick: Tick { model: self.def.model, dt },
        };
        let extra_decay = if self.def.model == VehicleModel::UbOde { UBODE_EXTRA_DECAY_S } else { 0.0 };
        let decay = self.def.linear_motor_decay_timescale + extra_decay;
        let motor_rate = self.linear_grip.spend(self.def.linear_motor_timescale, decay, motion.tick);

        self.push(body, &motion, motor_rate, land);
        self.turn(body, &motion);
        self.update_parking(body, motor_rate, dt);

        let unrest = body.linear_velocity.abs().max(body.angular_velocity.abs()).max(body.acceleration.abs());
        self.is_driven() || (!body.touching && unrest.max_element() > SETTLED)
    }

    fn is_driven(&self) -> bool {
        (self.linear_grip.0 > 0.0 && self.def.linear_motor_direction != Vec3::ZERO)
            || (self.angular_grip.0 > 0.0 && self.def.angular_motor_direction != Vec3::ZERO)
            || self.camera.is_some()
    }

    /// A motor set to zero only damps, so by itself it would let the vehicle creep down any slope.
    fn update_parking(&mut self, body: &DrivenBody, motor_rate: f32, dt: f32) {
        let speed = body.linear_velocity.length();
        let [stopped, crawling] = PARKING_M_PER_S;
        let hardly_slowing = speed > self.last_speed * (1.0 - 0.25 * motor_rate * dt);
        let parks = body.touching && (speed < stopped || hardly_slowing);
        self.parked = !self.is_driven() && speed < crawling && (self.parked || parks);
        self.last_speed = speed;
    }
}
