//! Changing the children of a body's shape.

use libc::size_t;

use super::body::HeftBody;
use super::body_def::{HeftPart, read_parts};
use super::pointer::In;
use super::shape_handle::HeftShape;
use super::status::HeftStatus;
use super::value::HeftPose;
use super::world::HeftWorld;
use crate::Result;
use crate::physics::Part;

fn read_part(part: In<HeftPart>) -> Result<Option<Part>> {
    Ok(read_parts(part, usize::from(!part.is_null()))?.map(|parts| parts[0]))
}

/// Adds a child after the others. A shape that is no compound becomes the first child of one.
///
/// With a null `part` it has the body's user data and material. The body's mass follows, and its touches go on. Like the
/// next two calls, this takes time that grows with the number of children.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_add_child(
    world: HeftWorld,
    body: HeftBody,
    shape: HeftShape,
    pose: In<HeftPose>,
    part: In<HeftPart>,
) -> HeftStatus {
    world.with(|world| world.add_child(body.id(), shape.get()?, pose.read("pose")?.into(), read_part(part)?))
}

/// Moves a child, and replaces its shape and its part unless those are null.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_child(
    world: HeftWorld,
    body: HeftBody,
    index: size_t,
    shape: HeftShape,
    pose: In<HeftPose>,
    part: In<HeftPart>,
) -> HeftStatus {
    world.with(|world| {
        let shape = (shape.id != 0).then(|| shape.get()).transpose()?;
        world.set_child(body.id(), index, shape, pose.read("pose")?.into(), read_part(part)?)
    })
}

/// Removes a child, unless it is the last. Those after it move up by one.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_remove_child(world: HeftWorld, body: HeftBody, index: size_t) -> HeftStatus {
    world.with(|world| world.remove_child(body.id(), index))
}
