//! Steering a body toward a position, a rotation or a height.

use super::body::HeftBody;
use super::pointer::In;
use super::status::HeftStatus;
use super::value::{HeftPosition, HeftQuat};
use super::world::HeftWorld;
use crate::physics::{Hover, LookAt, MoveTo};
use crate::{Error, Result};

/// Switches for hovering. With none, the height is measured from the ground, and hovering pulls down as well as up.
pub type HeftHoverFlags = u32;
/// Measure from the water where that is higher than the ground.
pub const HEFT_HOVER_ABOVE_WATER: HeftHoverFlags = 1;
/// Only push up. Above the height, gravity acts as usual.
pub const HEFT_HOVER_REPEL_ONLY: HeftHoverFlags = 2;

/// A height to hover at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftHover {
    /// Of the origin, above the world's terrain. A target that lies underground does nothing.
    pub height: f32,
    /// The seconds in which 63% of the way is covered.
    pub timescale: f32,
    pub flags: HeftHoverFlags,
}

pub(super) fn read_hover(hover: In<HeftHover>) -> Result<Option<Hover>> {
    let Some(HeftHover { height, timescale, flags }) = hover.optional("hover")? else { return Ok(None) };
    if flags & !(HEFT_HOVER_ABOVE_WATER | HEFT_HOVER_REPEL_ONLY) != 0 {
        return Err(Error::invalid(format!("{flags:#x} holds unknown hover flags")));
    }
    let (above_water, repel_only) = (flags & HEFT_HOVER_ABOVE_WATER != 0, flags & HEFT_HOVER_REPEL_ONLY != 0);
    Ok(Some(Hover { height, timescale, above_water, repel_only }))
}

pub(super) fn read_move_to(position: In<HeftPosition>, timescale: f32) -> Result<Option<MoveTo>> {
    Ok(position.optional("position")?.map(|position| MoveTo::new(position.into(), timescale)))
}

/// Brings a body's origin to `position` and holds it there against gravity, covering 63% of the way in `timescale`
/// seconds, at up to 50 m/s. A null position lets it go. A vehicle ignores this.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_move_to(
    world: HeftWorld,
    body: HeftBody,
    position: In<HeftPosition>,
    timescale: f32,
) -> HeftStatus {
    world.with(|world| world.set_move_to(body.id(), read_move_to(position, timescale)?))
}

/// Turns a body to `rotation` and holds it there, covering 63% of the angle in `timescale` seconds. A null rotation
/// lets it go.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_look_at(
    world: HeftWorld,
    body: HeftBody,
    rotation: In<HeftQuat>,
    timescale: f32,
) -> HeftStatus {
    world.with(|world| {
        let target = rotation.optional("rotation")?.map(|rotation| LookAt::new(rotation.into(), timescale));
        world.set_look_at(body.id(), target)
    })
}

/// Holds a body at a height, and leaves it free to move sideways. A null `hover` lets it go. A vehicle ignores
/// this, and so does a body with a position to reach.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_hover(world: HeftWorld, body: HeftBody, hover: In<HeftHover>) -> HeftStatus {
    world.with(|world| world.set_hover(body.id(), read_hover(hover)?))
}
