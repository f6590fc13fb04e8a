//! Moving and pushing bodies.

use super::body::HeftBody;
use super::pointer::{In, Out};
use super::status::HeftStatus;
use super::value::{HeftPose, HeftPosition, HeftQuat, HeftVec3};
use super::world::HeftWorld;
use crate::physics::Explosion;

/// Reads where a body's origin is.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_position(world: HeftWorld, body: HeftBody, position: Out<HeftPosition>) -> HeftStatus {
    world.with(|world| position.put("position", || Ok(world.body_state(body.id())?.pose.position.into())))
}

/// Teleports a body, keeping its rotation and velocity.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_position(world: HeftWorld, body: HeftBody, position: HeftPosition) -> HeftStatus {
    world.with(|world| world.set_position(body.id(), position.into()))
}

/// Reads how a body is turned.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_rotation(world: HeftWorld, body: HeftBody, rotation: Out<HeftQuat>) -> HeftStatus {
    world.with(|world| rotation.put("rotation", || Ok(world.body_state(body.id())?.pose.rotation.into())))
}

/// Turns a body at once, about its origin.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_rotation(world: HeftWorld, body: HeftBody, rotation: HeftQuat) -> HeftStatus {
    world.with(|world| world.set_rotation(body.id(), rotation.into()))
}

/// Teleports and turns a body, keeping its velocity.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_pose(world: HeftWorld, body: HeftBody, pose: In<HeftPose>) -> HeftStatus {
    world.with(|world| world.set_pose(body.id(), pose.read("pose")?.into()))
}

/// Moves a static body so that it pushes what is in its way and carries what rests on it.
///
/// Getters and queries see the new pose at once, and other bodies see it travel there during the next step. A jump
/// of more than 4 m in one step, and any move of another type of body, is a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_glide_to(world: HeftWorld, body: HeftBody, pose: In<HeftPose>) -> HeftStatus {
    world.with(|world| world.glide_to(body.id(), pose.read("pose")?.into()))
}

/// As `heft_body_glide_to`, but what the body carries or pushes is left with no speed from it, so nothing is thrown.
///
/// It is a teleport if the surface goes more than 0.5 m in one step: where things touch it, or anywhere if none does.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_carry_to(world: HeftWorld, body: HeftBody, pose: In<HeftPose>) -> HeftStatus {
    world.with(|world| world.carry_to(body.id(), pose.read("pose")?.into()))
}

/// Reads a number that goes up whenever the body's pose changes, and at no other time.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_move_timestamp(world: HeftWorld, body: HeftBody, timestamp: Out<u64>) -> HeftStatus {
    world.with(|world| timestamp.put("timestamp", || Ok(world.body_state(body.id())?.move_timestamp)))
}

/// Reads the velocity of the centre of mass.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_linear_velocity(
    world: HeftWorld,
    body: HeftBody,
    velocity: Out<HeftVec3>,
) -> HeftStatus {
    world.with(|world| velocity.put("velocity", || Ok(world.body_state(body.id())?.linear_velocity.into())))
}

/// Sets the velocity of the centre of mass. A static body refuses any but zero.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_linear_velocity(world: HeftWorld, body: HeftBody, velocity: HeftVec3) -> HeftStatus {
    world.with(|world| world.set_linear_velocity(body.id(), velocity.into()))
}

/// Reads the spin, in world axes.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_angular_velocity(
    world: HeftWorld,
    body: HeftBody,
    velocity: Out<HeftVec3>,
) -> HeftStatus {
    world.with(|world| velocity.put("velocity", || Ok(world.body_state(body.id())?.angular_velocity.into())))
}

/// Sets the spin, in world axes. A static body refuses any but zero.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_angular_velocity(world: HeftWorld, body: HeftBody, velocity: HeftVec3) -> HeftStatus {
    world.with(|world| world.set_angular_velocity(body.id(), velocity.into()))
}

/// Adds a force for the whole of the next step, at a world point, or at the centre of mass if `point` is null.
/// Like the other pushes, it has no effect on a body that is not dynamic.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_add_force(
    world: HeftWorld,
    body: HeftBody,
    force: HeftVec3,
    point: In<HeftPosition>,
) -> HeftStatus {
    world.with(|world| world.add_force(body.id(), force.into(), point.optional("point")?.map(Into::into)))
}

/// Adds a torque for the whole of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_add_torque(world: HeftWorld, body: HeftBody, torque: HeftVec3) -> HeftStatus {
    world.with(|world| world.add_torque(body.id(), torque.into()))
}

/// Changes a body's momentum at once, at a world point, or at the centre of mass if `point` is null.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_apply_impulse(
    world: HeftWorld,
    body: HeftBody,
    impulse: HeftVec3,
    point: In<HeftPosition>,
) -> HeftStatus {
    world.with(|world| world.apply_impulse(body.id(), impulse.into(), point.optional("point")?.map(Into::into)))
}

/// Changes a body's angular momentum at once.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_apply_angular_impulse(world: HeftWorld, body: HeftBody, impulse: HeftVec3) -> HeftStatus {
    world.with(|world| world.apply_angular_impulse(body.id(), impulse.into()))
}

/// Reads the velocity of the point of a body that is at a point of the world.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_point_velocity(
    world: HeftWorld,
    body: HeftBody,
    point: HeftPosition,
    velocity: Out<HeftVec3>,
) -> HeftStatus {
    world.with(|world| velocity.put("velocity", || Ok(world.point_velocity(body.id(), point.into())?.into())))
}

/// Gives a kinematic body the velocity and the spin that bring it to a pose in `seconds`. It keeps them after that.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_target_pose(
    world: HeftWorld,
    body: HeftBody,
    pose: In<HeftPose>,
    seconds: f32,
) -> HeftStatus {
    world.with(|world| world.set_target_pose(body.id(), pose.read("pose")?.into(), seconds))
}

/// Pushes dynamic bodies away from `center`, each at its nearest point and by the area that it turns to the blast.
///
/// It has its full strength, in N s/m^2, out to `radius`, and fades over `falloff` more. Only bodies whose category has a
/// bit of `mask` feel it. Nothing gives shelter.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_explode(
    world: HeftWorld,
    center: HeftPosition,
    radius: f32,
    falloff: f32,
    impulse_per_area: f32,
    mask: u32,
) -> HeftStatus {
    world.with(|world| world.explode(&Explosion { center: center.into(), radius, falloff, impulse_per_area, mask }))
}
