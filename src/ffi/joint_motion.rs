//! Reading and driving a joint's freedoms.

use super::joint::{HeftFreedom, HeftJoint, freedoms};
use super::pointer::Out;
use super::status::HeftStatus;
use super::world::HeftWorld;
use crate::physics::Freedom;
use crate::{Error, Result};

/// How far a freedom has gone, and how fast.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftJointState {
    /// In metres, or in radians from -pi to pi unless the joint counts its turns.
    pub position: f32,
    pub speed: f32,
}

fn read(freedom: HeftFreedom) -> Result<Freedom> {
    let found = freedoms().find_map(|(bit, found)| (bit == freedom).then_some(found));
    found.ok_or_else(|| Error::invalid(format!("{freedom} is not one freedom")))
}

/// Reads a freedom's angle or travel, and its speed. This waits for a step that is under way.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_get_state(
    world: HeftWorld,
    joint: HeftJoint,
    freedom: HeftFreedom,
    state: Out<HeftJointState>,
) -> HeftStatus {
    world.with(|world| {
        state.put("state", || {
            let state = world.joint_state(joint.id(), read(freedom)?)?;
            Ok(HeftJointState { position: state.position, speed: state.speed })
        })
    })
}

/// Makes a freedom's motor run at a speed, with up to a force or torque.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_set_motor(
    world: HeftWorld,
    joint: HeftJoint,
    freedom: HeftFreedom,
    speed: f32,
    max_force: f32,
) -> HeftStatus {
    world.with(|world| world.set_joint_motor(joint.id(), read(freedom)?, speed, max_force))
}

/// Makes a freedom's motor go to a position and stay there, at up to a speed and with up to a force or torque.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_set_servo(
    world: HeftWorld,
    joint: HeftJoint,
    freedom: HeftFreedom,
    target: f32,
    max_speed: f32,
    max_force: f32,
) -> HeftStatus {
    world.with(|world| world.set_joint_servo(joint.id(), read(freedom)?, target, max_speed, max_force))
}

/// Moves the target of a freedom's spring and position motor.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_set_target(
    world: HeftWorld,
    joint: HeftJoint,
    freedom: HeftFreedom,
    target: f32,
) -> HeftStatus {
    world.with(|world| world.set_joint_target(joint.id(), read(freedom)?, target))
}
