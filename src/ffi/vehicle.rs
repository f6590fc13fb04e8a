//! The LSL vehicle model.

use libc::size_t;

use super::body::HeftBody;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftQuat, HeftVec3, read_bool, read_enum};
use super::world::HeftWorld;
use crate::Result;
use crate::physics::{VehicleDef, VehicleFlags, VehicleModel, VehicleParameter, VehicleType};

/// A set of defaults. The numbers are LSL's.
pub type HeftVehicleType = u32;
/// Everything switched off.
pub const HEFT_VEHICLE_PLAIN: HeftVehicleType = 0;
/// Slides along its length.
pub const HEFT_VEHICLE_SLED: HeftVehicleType = 1;
/// Drives on the ground.
pub const HEFT_VEHICLE_CAR: HeftVehicleType = 2;
/// Floats on the water.
pub const HEFT_VEHICLE_BOAT: HeftVehicleType = 3;
/// Flies by deflection, and banks to turn.
pub const HEFT_VEHICLE_AIRPLANE: HeftVehicleType = 4;
/// Hovers and drifts.
pub const HEFT_VEHICLE_BALLOON: HeftVehicleType = 5;

/// Whose responses a vehicle has, where they differ.
pub type HeftVehicleModel = u32;
/// Those of OpenSimulator's default engine.
pub const HEFT_VEHICLE_MODEL_UBODE: HeftVehicleModel = 0;
/// Those that Second Life documents.
pub const HEFT_VEHICLE_MODEL_SECOND_LIFE: HeftVehicleModel = 1;

/// A vehicle's switches. The numbers are LSL's.
pub type HeftVehicleFlags = u32;
/// Linear deflection has no part along world z.
pub const HEFT_VEHICLE_FLAG_NO_DEFLECTION_UP: HeftVehicleFlags = 0x1;
/// The attractor leaves pitch free.
pub const HEFT_VEHICLE_FLAG_LIMIT_ROLL_ONLY: HeftVehicleFlags = 0x2;
/// Hover is measured from the water.
pub const HEFT_VEHICLE_FLAG_HOVER_WATER_ONLY: HeftVehicleFlags = 0x4;
/// Hover is measured from the ground.
pub const HEFT_VEHICLE_FLAG_HOVER_TERRAIN_ONLY: HeftVehicleFlags = 0x8;
/// The hover height is a world z.
pub const HEFT_VEHICLE_FLAG_HOVER_GLOBAL_HEIGHT: HeftVehicleFlags = 0x10;
/// Above the hover height, hover and buoyancy lapse.
pub const HEFT_VEHICLE_FLAG_HOVER_UP_ONLY: HeftVehicleFlags = 0x20;
/// The linear motor cannot drive upward.
pub const HEFT_VEHICLE_FLAG_LIMIT_MOTOR_UP: HeftVehicleFlags = 0x40;
/// The angular motor turns the nose toward the camera's direction.
pub const HEFT_VEHICLE_FLAG_MOUSELOOK_STEER: HeftVehicleFlags = 0x80;
/// The same, with the camera's yaw turned into roll.
pub const HEFT_VEHICLE_FLAG_MOUSELOOK_BANK: HeftVehicleFlags = 0x100;
/// For the viewer only: the camera does not turn with the vehicle.
pub const HEFT_VEHICLE_FLAG_CAMERA_DECOUPLED: HeftVehicleFlags = 0x200;
/// No motion along world x.
pub const HEFT_VEHICLE_FLAG_NO_X: HeftVehicleFlags = 0x400;
/// No motion along world y.
pub const HEFT_VEHICLE_FLAG_NO_Y: HeftVehicleFlags = 0x800;
/// No motion along world z.
pub const HEFT_VEHICLE_FLAG_NO_Z: HeftVehicleFlags = 0x1000;
/// Hover holds its height rigidly.
pub const HEFT_VEHICLE_FLAG_LOCK_HOVER_HEIGHT: HeftVehicleFlags = 0x2000;
/// No deflection, linear or angular. OpenSimulator's constant is this with `HOVER_TERRAIN_ONLY`.
pub const HEFT_VEHICLE_FLAG_NO_DEFLECTION: HeftVehicleFlags = 0x4000;
/// No roll or pitch. OpenSimulator's constant is this with `HOVER_GLOBAL_HEIGHT`.
pub const HEFT_VEHICLE_FLAG_LOCK_ROTATION: HeftVehicleFlags = 0x8000;

/// Names a field of `HeftVehicleDef`. The numbers are LSL's.
pub type HeftVehicleParameter = u32;
/// A vector.
pub const HEFT_VEHICLE_LINEAR_FRICTION_TIMESCALE: HeftVehicleParameter = 16;
/// A vector.
pub const HEFT_VEHICLE_ANGULAR_FRICTION_TIMESCALE: HeftVehicleParameter = 17;
/// A vector.
pub const HEFT_VEHICLE_LINEAR_MOTOR_DIRECTION: HeftVehicleParameter = 18;
/// A vector.
pub const HEFT_VEHICLE_ANGULAR_MOTOR_DIRECTION: HeftVehicleParameter = 19;
/// A vector.
pub const HEFT_VEHICLE_LINEAR_MOTOR_OFFSET: HeftVehicleParameter = 20;
/// A float.
pub const HEFT_VEHICLE_HOVER_HEIGHT: HeftVehicleParameter = 24;
/// A float.
pub const HEFT_VEHICLE_HOVER_EFFICIENCY: HeftVehicleParameter = 25;
/// A float.
pub const HEFT_VEHICLE_HOVER_TIMESCALE: HeftVehicleParameter = 26;
/// A float.
pub const HEFT_VEHICLE_BUOYANCY: HeftVehicleParameter = 27;
/// A float.
pub const HEFT_VEHICLE_LINEAR_DEFLECTION_EFFICIENCY: HeftVehicleParameter = 28;
/// A float.
pub const HEFT_VEHICLE_LINEAR_DEFLECTION_TIMESCALE: HeftVehicleParameter = 29;
/// A float.
pub const HEFT_VEHICLE_LINEAR_MOTOR_TIMESCALE: HeftVehicleParameter = 30;
/// A float.
pub const HEFT_VEHICLE_LINEAR_MOTOR_DECAY_TIMESCALE: HeftVehicleParameter = 31;
/// A float.
pub const HEFT_VEHICLE_ANGULAR_DEFLECTION_EFFICIENCY: HeftVehicleParameter = 32;
/// A float.
pub const HEFT_VEHICLE_ANGULAR_DEFLECTION_TIMESCALE: HeftVehicleParameter = 33;
/// A float.
pub const HEFT_VEHICLE_ANGULAR_MOTOR_TIMESCALE: HeftVehicleParameter = 34;
/// A float.
pub const HEFT_VEHICLE_ANGULAR_MOTOR_DECAY_TIMESCALE: HeftVehicleParameter = 35;
/// A float.
pub const HEFT_VEHICLE_VERTICAL_ATTRACTION_EFFICIENCY: HeftVehicleParameter = 36;
/// A float.
pub const HEFT_VEHICLE_VERTICAL_ATTRACTION_TIMESCALE: HeftVehicleParameter = 37;
/// A float.
pub const HEFT_VEHICLE_BANKING_EFFICIENCY: HeftVehicleParameter = 38;
/// A float.
pub const HEFT_VEHICLE_BANKING_MIX: HeftVehicleParameter = 39;
/// A float.
pub const HEFT_VEHICLE_BANKING_TIMESCALE: HeftVehicleParameter = 40;
/// A quaternion.
pub const HEFT_VEHICLE_REFERENCE_FRAME: HeftVehicleParameter = 44;

/// All of a vehicle's parameters. Vectors are in its own axes: x forward, y left, z up. Timescales are in seconds.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftVehicleDef {
    /// Set by `heft_vehicle_def_init`.
    pub size: u32,
    pub model: HeftVehicleModel,
    pub flags: HeftVehicleFlags,
    /// Turns the body's axes into the vehicle's.
    pub reference_frame: HeftQuat,
    /// How soon speed along each axis dies away.
    pub linear_friction_timescale: HeftVec3,
    /// How soon spin about each axis dies away.
    pub angular_friction_timescale: HeftVec3,
    /// The velocity that the linear motor wants.
    pub linear_motor_direction: HeftVec3,
    /// Where the linear motor pushes, from the centre of mass.
    pub linear_motor_offset: HeftVec3,
    /// How soon the linear motor gets its way. Off from 1000.
    pub linear_motor_timescale: f32,
    /// How soon the linear motor loses its grip after it was last set.
    pub linear_motor_decay_timescale: f32,
    /// The spin that the angular motor wants. Under mouselook, the spin for each radian to the camera's direction.
    pub angular_motor_direction: HeftVec3,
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

impl Growable for HeftVehicleDef {}

impl Default for HeftVehicleDef {
    fn default() -> Self {
        VehicleDef::plain(VehicleModel::default()).into()
    }
}

fn read_model(model: HeftVehicleModel) -> Result<VehicleModel> {
    read_enum("vehicle model", model, &[VehicleModel::UbOde, VehicleModel::SecondLife])
}

/// Converts both ways, given the fields that the two structs have alike.
macro_rules! convert {
    ($($field:ident)+) => {
        impl From<VehicleDef> for HeftVehicleDef {
            fn from(def: VehicleDef) -> Self {
                let model = match def.model {
                    VehicleModel::UbOde => HEFT_VEHICLE_MODEL_UBODE,
                    VehicleModel::SecondLife => HEFT_VEHICLE_MODEL_SECOND_LIFE,
                };
                Self { size: 0, model, flags: def.flags.0, $($field: def.$field.into()),+ }
            }
        }

        impl HeftVehicleDef {
            fn read(self) -> Result<VehicleDef> {
                let (model, flags) = (read_model(self.model)?, VehicleFlags(self.flags));
                Ok(VehicleDef { model, flags, $($field: self.$field.into()),+ })
            }
        }
    };
}

convert! {
    reference_frame linear_friction_timescale angular_friction_timescale linear_motor_direction linear_motor_offset
    linear_motor_timescale linear_motor_decay_timescale angular_motor_direction angular_motor_timescale
    angular_motor_decay_timescale hover_height hover_efficiency hover_timescale buoyancy linear_deflection_efficiency
    linear_deflection_timescale angular_deflection_efficiency angular_deflection_timescale
    vertical_attraction_efficiency vertical_attraction_timescale banking_efficiency banking_mix banking_timescale
}

/// Fills `def` with the defaults of a type. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_vehicle_def_init(
    def: Out<HeftVehicleDef>,
    size: size_t,
    preset: HeftVehicleType,
    model: HeftVehicleModel,
) -> HeftStatus {
    use VehicleType::{Airplane, Balloon, Boat, Car, Sled};
    guard(|| {
        let kinds = [None, Some(Sled), Some(Car), Some(Boat), Some(Airplane), Some(Balloon)];
        let (kind, model) = (read_enum("vehicle type", preset, &kinds)?, read_model(model)?);
        def.put_def("def", size, || {
            Ok(kind.map_or(VehicleDef::plain(model), |kind| VehicleDef::preset(kind, model)).into())
        })
    })
}

/// Makes a body a vehicle with its motors off, or with a null `def` an ordinary body again. Values are clamped to
/// their ranges. The other vehicle calls do nothing to a body that is not a vehicle.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_vehicle(world: HeftWorld, body: HeftBody, def: In<HeftVehicleDef>) -> HeftStatus {
    world.with(|world| {
        let def = (!def.is_null()).then(|| def.read_def("def")?.read()).transpose()?;
        world.set_vehicle(body.id(), def)
    })
}

/// Changes one parameter to `count` floats: one, three for a vector or four for a quaternion. One float fills a
/// whole vector. Setting a motor's direction starts that motor at full strength.
#[unsafe(no_mangle)]
pub extern "C" fn heft_vehicle_set(
    world: HeftWorld,
    body: HeftBody,
    parameter: HeftVehicleParameter,
    values: In<f32>,
    count: size_t,
) -> HeftStatus {
    world.with(|world| {
        world
            .set_vehicle_parameter(body.id(), VehicleParameter::from_lsl(parameter, values.slice("values", count, 4)?)?)
    })
}

/// Switches some flags on or off, and leaves the others.
#[unsafe(no_mangle)]
pub extern "C" fn heft_vehicle_set_flags(
    world: HeftWorld,
    body: HeftBody,
    flags: HeftVehicleFlags,
    on: HeftBool,
) -> HeftStatus {
    world.with(|world| world.set_vehicle_flags(body.id(), VehicleFlags(flags), read_bool("on", on)?))
}

/// Says where the driver looks, in world axes, for the mouselook flags. Null means that nobody is in mouselook.
#[unsafe(no_mangle)]
pub extern "C" fn heft_vehicle_set_camera(world: HeftWorld, body: HeftBody, direction: In<HeftVec3>) -> HeftStatus {
    world.with(|world| world.set_vehicle_camera(body.id(), direction.optional("direction")?.map(Into::into)))
}

/// Switches both motors off until their directions are set again.
#[unsafe(no_mangle)]
pub extern "C" fn heft_vehicle_stop_motors(world: HeftWorld, body: HeftBody) -> HeftStatus {
    world.with(|world| world.stop_vehicle_motors(body.id()))
}
