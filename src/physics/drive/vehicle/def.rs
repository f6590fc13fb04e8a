//! What describes a vehicle, and the five presets.

use bitflags::bitflags;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Whose responses a vehicle has, where they differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VehicleModel {
    /// Those of OpenSimulator's default engine, which most content is tuned on.
    #[default]
    UbOde,
    /// Those that Second Life documents.
    SecondLife,
}

/// The presets of `llSetVehicleType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VehicleType {
    /// Slides along its length.
    Sled,
    /// Drives on the ground.
    Car,
    /// Floats on the water.
    Boat,
    /// Flies by deflection, and banks to turn.
    Airplane,
    /// Hovers and drifts.
    Balloon,
}

/// LSL's `VEHICLE_FLAG_*` bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VehicleFlags(pub u32);

bitflags! {
    impl VehicleFlags: u32 {
        /// Linear deflection has no part along world z.
        const NO_DEFLECTION_UP = 0x1;
        /// The attractor leaves pitch free.
        const LIMIT_ROLL_ONLY = 0x2;
        /// Hover is measured from the water.
        const HOVER_WATER_ONLY = 0x4;
        /// Hover is measured from the ground.
        const HOVER_TERRAIN_ONLY = 0x8;
        /// The hover height is a world z.
        const HOVER_GLOBAL_HEIGHT = 0x10;
        /// Above the hover height, hover and buoyancy lapse.
        const HOVER_UP_ONLY = 0x20;
        /// The linear motor cannot drive upward.
        const LIMIT_MOTOR_UP = 0x40;
        /// The angular motor turns the nose toward the camera's direction.
        const MOUSELOOK_STEER = 0x80;
        /// The same, with the camera's yaw turned into roll.
        const MOUSELOOK_BANK = 0x100;
        /// For the viewer only: the camera does not turn with the vehicle.
        const CAMERA_DECOUPLED = 0x200;
        /// No motion along world x.
        const NO_X = 0x400;
        /// No motion along world y.
        const NO_Y = 0x800;
        /// No motion along world z.
        const NO_Z = 0x1000;
        /// Hover holds its height rigidly.
        const LOCK_HOVER_HEIGHT = 0x2000;
        /// No deflection, linear or angular. OpenSimulator's constant is this with `HOVER_TERRAIN_ONLY`.
        const NO_DEFLECTION = 0x4000;
        /// No roll or pitch. OpenSimulator's constant is this with `HOVER_GLOBAL_HEIGHT`.
        const LOCK_ROTATION = 0x8000;
    }
}

impl VehicleFlags {
    /// Whether any of `flags` is set.
    pub fn has(self, flags: Self) -> bool {
        self.intersects(flags)
    }

    /// The flags that act. Scripts send -1 for "all of Second Life's", which must not lock every axis.
    pub(super) fn effective(self) -> Self {
        if self.0 >= Self::LOCK_ROTATION.0 << 1 { Self(self.0 & (Self::NO_X.0 - 1)) } else { self }
    }
}

/// All of a vehicle's parameters. Vectors are in its own axes: x forward, y left, z up. Timescales are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VehicleDef {
    /// Whose responses and limits apply.
    pub model: VehicleModel,
    /// The switches.
    pub flags: VehicleFlags,
    /// Turns the body's axes into the vehicle's.
    pub reference_frame: Quat,
    /// How soon speed along each axis dies away.
    pub linear_friction_timescale: Vec3,
    /// How soon spin about each axis dies away.
    pub angular_friction_timescale: Vec3,
    /// The velocity that the linear motor wants.
    pub linear_motor_direction: Vec3,
    /// Where the linear motor pushes, from the centre of mass.
    pub linear_motor_offset: Vec3,
    /// How soon the linear motor gets its way. Off from 1000.
    pub linear_motor_timescale: f32,
    /// How soon the linear motor loses its grip after it was last set.
    pub linear_motor_decay_timescale: f32,
    /// The spin that the angular motor wants. Under mouselook, the spin for each radian to the camera's direction.
    pub angular_motor_direction: Vec3,
    /// How soon the angular motor gets its way. Off from 1000.
    pub angular_motor_timescale: f32,
    /// How soon the angular motor loses its grip after it was last set.
    pub angular_motor_decay_timescale: f32,
    /// Above the higher of ground and water, unless a flag says otherwise.
    pub hover_height: f32,
    /// From 0, bouncy, to 1, damped.
    pub hover_efficiency: f32,
    /// How soon the height is reached. Off from 300.
    pub hover_timescale: f32,
    /// From -1, which doubles gravity, to 1, which cancels it.
    pub buoyancy: f32,
    /// From 0 to 1: how much the velocity swings toward the nose.
    pub linear_deflection_efficiency: f32,
    /// How soon it does so.
    pub linear_deflection_timescale: f32,
    /// From 0 to 1: how much the nose swings toward the velocity.
    pub angular_deflection_efficiency: f32,
    /// How soon it does so.
    pub angular_deflection_timescale: f32,
    /// From 0, wobbly, to 1, damped.
    pub vertical_attraction_efficiency: f32,
    /// How soon the vehicle comes upright. Off from 300.
    pub vertical_attraction_timescale: f32,
    /// From -1 to 1: how much roll causes yaw. Positive leans into the turn. It needs the attractor.
    pub banking_efficiency: f32,
    /// From 0, roll alone, to 1, roll times speed.
    pub banking_mix: f32,
    /// How soon the yaw follows.
    pub banking_timescale: f32,
}

impl VehicleDef {
    /// A vehicle with everything switched off.
    pub fn plain(model: VehicleModel) -> Self {
        const OFF: f32 = 1000.0;
        Self {
            model,
            flags: VehicleFlags::default(),
            reference_frame: Quat::IDENTITY,
            linear_friction_timescale: Vec3::splat(OFF),
            angular_friction_timescale: Vec3::splat(OFF),
            linear_motor_direction: Vec3::ZERO,
            linear_motor_offset: Vec3::ZERO,
            linear_motor_timescale: OFF,
            linear_motor_decay_timescale: 120.0,
            angular_motor_direction: Vec3::ZERO,
            angular_motor_timescale: OFF,
            angular_motor_decay_timescale: 120.0,
            hover_height: 0.0,
            hover_efficiency: 0.0,
            hover_timescale: OFF,
            buoyancy: 0.0,
            linear_deflection_efficiency: 0.0,
            linear_deflection_timescale: OFF,
            angular_deflection_efficiency: 0.0,
            angular_deflection_timescale: OFF,
            vertical_attraction_efficiency: 1.0,
            vertical_attraction_timescale: OFF,
            banking_efficiency: 0.0,
            banking_mix: 1.0,
            banking_timescale: OFF,
        }
    }

    /// The documented defaults of a type.
    pub fn preset(kind: VehicleType, model: VehicleModel) -> Self {
        let plain = Self::plain(model);
        match kind {
            VehicleType::Sled => plain.sled(),
            VehicleType::Car => plain.car(),
            VehicleType::Boat => plain.boat(),
            VehicleType::Airplane => plain.airplane(),
            VehicleType::Balloon => plain.balloon(),
        }
    }

    fn sled(self) -> Self {
        Self {
            flags: VehicleFlags::NO_DEFLECTION_UP | VehicleFlags::LIMIT_ROLL_ONLY | VehicleFlags::LIMIT_MOTOR_UP,
            linear_friction_timescale: Vec3::new(30.0, 1.0, 1000.0),
            hover_efficiency: 1.0,
            hover_timescale: 10.0,
            linear_deflection_efficiency: 1.0,
            linear_deflection_timescale: 1.0,
            angular_deflection_timescale: 10.0,
            banking_timescale: 10.0,
            ..self
        }
    }

    fn car(self) -> Self {
        Self {
            flags: VehicleFlags::NO_DEFLECTION_UP
                | VehicleFlags::LIMIT_ROLL_ONLY
                | VehicleFlags::HOVER_UP_ONLY
                | VehicleFlags::LIMIT_MOTOR_UP,
            linear_friction_timescale: Vec3::new(100.0, 2.0, 1000.0),
            linear_motor_timescale: 1.0,
            linear_motor_decay_timescale: 60.0,
            angular_motor_timescale: 1.0,
            angular_motor_decay_timescale: 0.8,
            linear_deflection_efficiency: 1.0,
            linear_deflection_timescale: 2.0,
            angular_deflection_timescale: 10.0,
            vertical_attraction_timescale: 10.0,
            banking_efficiency: -0.2,
            banking_timescale: 1.0,
            ..self
        }
    }

    fn boat(self) -> Self {
        Self {
            flags: VehicleFlags::NO_DEFLECTION_UP
                | VehicleFlags::HOVER_WATER_ONLY
                | VehicleFlags::HOVER_UP_ONLY
                | VehicleFlags::LIMIT_MOTOR_UP,
            linear_friction_timescale: Vec3::new(10.0, 3.0, 2.0),
            angular_friction_timescale: Vec3::splat(10.0),
            linear_motor_timescale: 5.0,
            linear_motor_decay_timescale: 60.0,
            angular_motor_timescale: 4.0,
            angular_motor_decay_timescale: 4.0,
            hover_efficiency: 0.5,
            hover_timescale: 2.0,
            buoyancy: 1.0,
            linear_deflection_efficiency: 0.5,
            linear_deflection_timescale: 3.0,
            angular_deflection_efficiency: 0.5,
            angular_deflection_timescale: 5.0,
            vertical_attraction_efficiency: 0.5,
            vertical_attraction_timescale: 5.0,
            banking_efficiency: -0.3,
            banking_mix: 0.8,
            banking_timescale: 1.0,
            ..self
        }
    }

    fn airplane(self) -> Self {
        Self {
            flags: VehicleFlags::LIMIT_ROLL_ONLY,
            linear_friction_timescale: Vec3::new(200.0, 10.0, 5.0),
            angular_friction_timescale: Vec3::splat(20.0),
            linear_motor_timescale: 2.0,
            linear_motor_decay_timescale: 60.0,
            angular_motor_timescale: 4.0,
            angular_motor_decay_timescale: 8.0,
            hover_efficiency: 0.5,
            linear_deflection_efficiency: 0.5,
            linear_deflection_timescale: 0.5,
            angular_deflection_efficiency: 1.0,
            angular_deflection_timescale: 2.0,
            vertical_attraction_efficiency: 0.9,
            vertical_attraction_timescale: 2.0,
            banking_efficiency: 1.0,
            banking_mix: 0.7,
            banking_timescale: 2.0,
            ..self
        }
    }

    fn balloon(self) -> Self {
        Self {
            linear_friction_timescale: Vec3::splat(5.0),
            angular_friction_timescale: Vec3::splat(10.0),
            linear_motor_timescale: 5.0,
            linear_motor_decay_timescale: 60.0,
            angular_motor_timescale: 6.0,
            angular_motor_decay_timescale: 10.0,
            hover_height: 5.0,
            hover_efficiency: 0.8,
            hover_timescale: 10.0,
            buoyancy: 1.0,
            linear_deflection_timescale: if self.model == VehicleModel::UbOde { 275.0 } else { 5.0 },
            angular_deflection_timescale: 5.0,
            banking_mix: 0.7,
            banking_timescale: 5.0,
            ..self
        }
    }
}
