//! What a dynamic body can be fitted with: sprung wheels, and a way of floating.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BodyPart, MAX_FORCE, MAX_SPEED};
use crate::Result;
use crate::error::{check_count, check_range, check_vector};
use crate::math::Pose;

/// The most wheels of one body.
pub const MAX_WHEELS: usize = 32;

/// A wheel on a spring. It rolls along its body's X axis, and hangs down its Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Wheel {
    /// Where its centre is, in the body's frame, when its spring is pressed all the way.
    pub position: Vec3,
    /// The default is 0.35 m.
    pub radius: f32,
    /// How far below that it hangs when its spring is slack. The default is 0.3 m.
    pub travel: f32,
    /// How often a second it would bounce under an even share of the body's mass. The default is 1.5.
    pub frequency: f32,
    /// At 1 it would just not bounce. The default is 0.5.
    pub damping_ratio: f32,
    /// Of its tyre, which the world's rule combines with the ground's. The default is 1.
    pub friction: f32,
    /// Its angle at full steering, in radians, to the left. Inner wheels turn further, by Ackermann's rule.
    pub steering: f32,
    /// At full throttle, in N m.
    pub drive_torque: f32,
    /// At full braking, in N m.
    pub brake_torque: f32,
    /// It is not driven beyond this speed of its rim. The default is 100 m/s.
    pub top_speed: f32,
    /// Its moment of inertia over its radius squared, as a share of the body's mass. The default is 0.01.
    pub inertia_share: f32,
}

impl Default for Wheel {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            radius: 0.35,
            travel: 0.3,
            frequency: 1.5,
            damping_ratio: 0.5,
            friction: 1.0,
            steering: 0.0,
            drive_torque: 0.0,
            brake_torque: 0.0,
            top_speed: 100.0,
            inertia_share: 0.01,
        }
    }
}

impl Wheel {
    /// The default wheel, which neither steers, drives nor brakes.
    pub fn new(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    fn validate(&self) -> Result<()> {
        check_vector("a wheel's position", self.position, 1.0e3)?;
        check_range("a wheel's radius", self.radius, 0.001, 100.0)?;
        check_range("a wheel's travel", self.travel, 0.001, 100.0)?;
        check_range("a wheel's frequency", self.frequency, 0.01, 100.0)?;
        check_range("a wheel's damping ratio", self.damping_ratio, 0.0, 100.0)?;
        check_range("a tyre's friction", self.friction, 0.0, 255.0)?;
        check_range("a wheel's steering angle", self.steering, -1.5, 1.5)?;
        check_range("a drive torque", self.drive_torque, 0.0, MAX_FORCE)?;
        check_range("a brake torque", self.brake_torque, 0.0, MAX_FORCE)?;
        check_range("a wheel's top speed", self.top_speed, 0.0, MAX_SPEED)?;
        check_range("a wheel's share of inertia", self.inertia_share, 1.0e-4, 10.0)
    }
}

/// What the driver does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelControls {
    /// From -1, backward, to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From -1, to the right, to 1.
    pub steering: f32,
}

/// A wheel, as of the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// In the world, steered and rolled. Its axle is Y.
    pub pose: Pose,
    /// How far its spring is pressed.
    pub compression: f32,
    /// In rad/s, forward.
    pub spin: f32,
    /// The force with which the ground bears it.
    pub load: f32,
    /// How fast its tyre slides over the ground.
    pub slip: f32,
    /// What it stands on.
    pub ground: Option<BodyPart>,
}

/// How a body floats. The world's water lifts it by the weight of what its shape displaces, and drags it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Floating {
    /// The coefficient of drag of a face that meets the water squarely, up to 100. The default is 1.
    pub drag: f32,
}

impl Default for Floating {
    fn default() -> Self {
        Self { drag: 1.0 }
    }
}

/// One change to a body's fittings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum FittingCommand {
    Wheels(Vec<Wheel>),
    Controls(WheelControls),
    /// Each wheel's angle and the speed of its rim, for a snapshot.
    Rolling(Vec<[f32; 2]>),
    Floating(Option<Floating>),
}

impl FittingCommand {
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Wheels(wheels) => {
                check_count("wheels", wheels.len(), MAX_WHEELS)?;
                wheels.iter().try_for_each(Wheel::validate)
            }
            Self::Controls(controls) => {
                check_range("the throttle", controls.throttle, -1.0, 1.0)?;
                check_range("the brake", controls.brake, 0.0, 1.0)?;
                check_range("the steering", controls.steering, -1.0, 1.0)
            }
            Self::Rolling(wheels) => wheels
                .as_flattened()
                .iter()
                .try_for_each(|&value| check_range("a wheel's motion", value, -1.0e6, 1.0e6)),
            Self::Floating(floating) => floating.iter().try_for_each(|one| check_range("drag", one.drag, 0.0, 100.0)),
        }
    }
}
