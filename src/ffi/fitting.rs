//! Sprung wheels, and floating.

use libc::size_t;

use super::body::HeftBody;
use super::frame::HeftBodyPart;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPose, HeftVec3, read_bool};
use super::world::HeftWorld;
use crate::physics::{Floating, MAX_WHEELS, Wheel, WheelControls};

/// A wheel on a spring. It rolls along its body's X axis, and hangs down its Z axis.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftWheel {
    /// Set by `heft_wheel_init`.
    pub size: u32,
    /// Where its centre is, in the body's frame, when its spring is pressed all the way.
    pub position: HeftVec3,
    /// The default is 0.35.
    pub radius: f32,
    /// How far below that it hangs when its spring is slack. The default is 0.3.
    pub travel: f32,
    /// How often a second it would bounce under an even share of the body's mass. The default is 1.5.
    pub frequency: f32,
    /// At 1 it would just not bounce. The default is 0.5.
    pub damping_ratio: f32,
    /// Of its tyre, which the world's rule combines with the ground's. The default is 1.
    pub friction: f32,
    /// Its angle at full steering, to the left. Inner wheels turn further, by Ackermann's rule.
    pub steering: f32,
    /// At full throttle.
    pub drive_torque: f32,
    /// At full braking.
    pub brake_torque: f32,
    /// It is not driven beyond this speed of its rim. The default is 100.
    pub top_speed: f32,
    /// Its moment of inertia over its radius squared, as a share of the body's mass. The default is 0.01.
    pub inertia_share: f32,
}

/// A wheel, as of the last tick.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftWheelState {
    /// In the world, steered and rolled. Its axle is Y.
    pub pose: HeftPose,
    /// What it stands on, or all zero.
    pub ground: HeftBodyPart,
    /// How far its spring is pressed.
    pub compression: f32,
    /// In rad/s, forward.
    pub spin: f32,
    /// The force with which the ground bears it.
    pub load: f32,
    /// How fast its tyre slides over the ground.
    pub slip: f32,
}

impl Growable for HeftWheel {}

macro_rules! convert_wheel {
    ($from:expr, $to:ident { $($own:tt)* }, $($field:ident)*) => {
        $to { $($field: $from.$field,)* position: $from.position.into(), $($own)* }
    };
    ($from:expr, $to:ident { $($own:tt)* }) => {
        convert_wheel!($from, $to { $($own)* },
            radius travel frequency damping_ratio friction steering drive_torque brake_torque top_speed inertia_share)
    };
}

impl Default for HeftWheel {
    fn default() -> Self {
        let wheel = Wheel::default();
        convert_wheel!(wheel, HeftWheel { size: 0 })
    }
}

/// Fills `wheel` with the defaults. It neither steers, drives nor brakes. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_wheel_init(wheel: Out<HeftWheel>, size: size_t) -> HeftStatus {
    guard(|| wheel.put_default(size))
}

/// Gives a body up to 32 wheels in place of any that it had. Each keeps the spin of the one that was in its place.
/// They act while it is dynamic, and are kept while it is not.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_wheels(
    world: HeftWorld,
    body: HeftBody,
    wheels: In<HeftWheel>,
    count: size_t,
) -> HeftStatus {
    world.with(|world| {
        let wheels = wheels.read_defs("wheels", count, MAX_WHEELS)?.into_iter();
        world.set_wheels(body.id(), &wheels.map(|wheel| convert_wheel!(wheel, Wheel {})).collect::<Vec<_>>())
    })
}

/// Sets the throttle from -1 to 1, the brake from 0 to 1, and the steering from -1, to the right, to 1, until they are
/// changed. It does nothing without wheels.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_control_wheels(
    world: HeftWorld,
    body: HeftBody,
    throttle: f32,
    brake: f32,
    steering: f32,
) -> HeftStatus {
    world.with(|world| world.control_wheels(body.id(), WheelControls { throttle, brake, steering }))
}

/// Lists how a body's wheels stand. `stride` is the sizeof a state. This waits for a step that is under way.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_wheel_states(
    world: HeftWorld,
    body: HeftBody,
    states: Out<HeftWheelState>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let states = states.records("states", capacity, stride)?;
            Ok(states.fill(world.wheel_states(body.id())?.into_iter().map(|wheel| HeftWheelState {
                pose: wheel.pose.into(),
                ground: wheel.ground.map(Into::into).unwrap_or_default(),
                compression: wheel.compression,
                spin: wheel.spin,
                load: wheel.load,
                slip: wheel.slip,
            })))
        })
    })
}

/// Lets the world's water lift a body by the weight of what its shape displaces, and drag it, or stops that.
/// `drag` is the coefficient of a face that meets the water squarely: 1 is usual. An open mesh displaces none.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_floating(world: HeftWorld, body: HeftBody, floats: HeftBool, drag: f32) -> HeftStatus {
    world.with(|world| world.set_floating(body.id(), read_bool("floats", floats)?.then_some(Floating { drag })))
}
