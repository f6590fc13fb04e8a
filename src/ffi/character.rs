//! Characters. Velocities are in world axes.

use libc::size_t;

use super::body::HeftBody;
use super::body_def::HeftFilter;
use super::drive::{HeftHover, read_hover, read_move_to};
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPosition, HeftVec3, read_bool};
use super::world::HeftWorld;
use crate::Result;
use crate::physics::{CharacterDef, CharacterId, CharacterState, CharacterTuning, CharacterUpdate};

/// A character of one world. Zero is no character.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftCharacter {
    pub id: u64,
}

impl HeftCharacter {
    pub(super) fn id(self) -> CharacterId {
        CharacterId::from_bits(self.id)
    }
}

/// An upright capsule that walks, jumps and flies. The default is a person 1.8 m tall.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftCharacterDef {
    /// Set by `heft_character_def_init`.
    pub size: u32,
    /// From its feet to the top of its head. At twice the radius or less, the character is a sphere.
    pub height: f32,
    /// Half its width. The default is 0.3.
    pub radius: f32,
    /// Decides what it can push and what pushes it. The default is 75.
    pub mass: f32,
    /// Of its centre.
    pub position: HeftPosition,
    /// The highest step that it walks up or down. The default is 0.5. Unless it is tuned, no more than 45% of
    /// its height is used.
    pub step_height: f32,
    /// The steepest ground that it stands on, in radians. The default is 60 degrees.
    pub slope_limit: f32,
    /// The speed at which a fall levels off. The default is 54.
    pub terminal_speed: f32,
    pub filter: HeftFilter,
    /// Zero.
    pub reserved: u32,
    /// The caller's own value, which comes back in hits and events.
    pub user_data: u64,
    /// The most that its own steering changes its velocity on foot and in flight, in m/s^2. The default is infinity.
    pub acceleration: f32,
    /// The same while it jumps or falls. At zero it has no control in the air.
    pub air_acceleration: f32,
    /// As a body's.
    pub collision_group: i32,
    /// Under a work budget, a group's characters that need more than their parts split one character's share.
    /// At zero it is in none.
    pub group: u32,
}

impl Growable for HeftCharacterDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, acceleration);
}

impl Default for HeftCharacterDef {
    fn default() -> Self {
        let def = CharacterDef::default();
        Self {
            size: 0,
            height: def.height,
            radius: def.radius,
            mass: def.mass,
            position: def.position.into(),
            step_height: def.step_height,
            slope_limit: def.slope_limit,
            terminal_speed: def.terminal_speed,
            filter: def.filter.into(),
            reserved: 0,
            user_data: def.user_data,
            acceleration: def.acceleration,
            air_acceleration: def.air_acceleration,
            collision_group: def.collision_group,
            group: def.group,
        }
    }
}

impl From<HeftCharacterDef> for CharacterDef {
    fn from(def: HeftCharacterDef) -> Self {
        let HeftCharacterDef { height, radius, mass, step_height, slope_limit, terminal_speed, user_data, .. } = def;
        let (position, filter) = (def.position.into(), def.filter.into());
        let HeftCharacterDef { acceleration, air_acceleration, collision_group, group, .. } = def;
        Self {
            position,
            height,
            radius,
            mass,
            step_height,
            slope_limit,
            terminal_speed,
            filter,
            user_data,
            acceleration,
            air_acceleration,
            collision_group,
            group,
        }
    }
}

/// The finer points of how a character moves.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftCharacterTuning {
    /// Set by `heft_character_tuning_init`.
    pub size: u32,
    /// The share of its height that a step may be at most, up to 1. The default is 0.45.
    pub max_step_share: f32,
    /// The steepest level height field that it stands on, in radians, if that is more than its slope limit.
    pub terrain_slope_limit: f32,
    /// Whether its speed is measured along a slope, so that a steep one slows its level speed. Stairs never do.
    pub paces_along_slopes: HeftBool,
    /// How fast a push dies away in flight while it steers, per second. The default is 2.
    pub steered_drag: f32,
    /// The same while it does not steer, for the level part of the push. The default is 2.
    pub level_drag: f32,
    /// The same for the vertical part. The default is 2.
    pub vertical_drag: f32,
    /// How fast it regains the ground that bodies shove it off, per second and up to 10, unless it is falling. At
    /// zero, the default, it does not resist them, and a shove dies away as a push does.
    pub stance: f32,
}

impl Growable for HeftCharacterTuning {}

impl Default for HeftCharacterTuning {
    fn default() -> Self {
        let tuning = CharacterTuning::default();
        Self {
            size: 0,
            max_step_share: tuning.max_step_share,
            terrain_slope_limit: tuning.terrain_slope_limit,
            paces_along_slopes: tuning.paces_along_slopes.into(),
            steered_drag: tuning.steered_drag,
            level_drag: tuning.level_drag,
            vertical_drag: tuning.vertical_drag,
            stance: tuning.stance,
        }
    }
}

impl HeftCharacterTuning {
    fn read(self) -> Result<CharacterTuning> {
        Ok(CharacterTuning {
            max_step_share: self.max_step_share,
            terrain_slope_limit: self.terrain_slope_limit,
            paces_along_slopes: read_bool("paces_along_slopes", self.paces_along_slopes)?,
            steered_drag: self.steered_drag,
            level_drag: self.level_drag,
            vertical_drag: self.vertical_drag,
            stance: self.stance,
        })
    }
}

/// Where a character is, how it moves, and what it stands on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftCharacterState {
    /// Of its centre.
    pub position: HeftPosition,
    /// Where its feet meet what bears it, or zero.
    pub ground_point: HeftPosition,
    /// Out of what bears it, or zero.
    pub ground_normal: HeftVec3,
    /// Fit to extrapolate from: steady on stairs and on lifts, and exactly zero at rest.
    pub velocity: HeftVec3,
    /// Whether something bears it. A gap of under a tenth of a second does not count.
    pub supported: HeftBool,
    pub flying: HeftBool,
}

impl From<CharacterState> for HeftCharacterState {
    fn from(state: CharacterState) -> Self {
        Self {
            position: state.position.into(),
            ground_point: state.ground_point.into(),
            ground_normal: state.ground_normal.into(),
            velocity: state.velocity.into(),
            supported: state.supported.into(),
            flying: state.flying.into(),
        }
    }
}

/// A character after a step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftCharacterUpdate {
    pub character: HeftCharacter,
    pub user_data: u64,
    pub state: HeftCharacterState,
}

impl From<&CharacterUpdate> for HeftCharacterUpdate {
    fn from(update: &CharacterUpdate) -> Self {
        let character = HeftCharacter { id: update.character.to_bits() };
        Self { character, user_data: update.user_data, state: update.state.into() }
    }
}

/// Fills `def` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_def_init(def: Out<HeftCharacterDef>, size: size_t) -> HeftStatus {
    guard(|| def.put_default(size))
}

/// Adds a character.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_create(
    world: HeftWorld,
    def: In<HeftCharacterDef>,
    character: Out<HeftCharacter>,
) -> HeftStatus {
    world.with(|world| {
        let def = def.read_def("def")?.into();
        character.put("character", || Ok(HeftCharacter { id: world.create_character(def)?.to_bits() }))
    })
}

/// Reads a character's state. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_get_state(
    world: HeftWorld,
    character: HeftCharacter,
    state: Out<HeftCharacterState>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| state.put_sized("state", size, || Ok(world.character_state(character.id())?.into())))
}

/// Gives the body that stands for a character in ray hits and touches.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_get_body(
    world: HeftWorld,
    character: HeftCharacter,
    body: Out<HeftBody>,
) -> HeftStatus {
    world.with(|world| body.put("body", || world.character_state(character.id()).map(|_| character.id().body().into())))
}

/// Removes a character. Its touches end in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_destroy(world: HeftWorld, character: HeftCharacter) -> HeftStatus {
    world.with(|world| world.destroy_character(character.id()))
}

/// Sets the velocity that a character tries to keep until told otherwise. Its z counts only in flight.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_steer(world: HeftWorld, character: HeftCharacter, velocity: HeftVec3) -> HeftStatus {
    world.with(|world| world.steer_character(character.id(), velocity.into()))
}

/// Starts or ends flight.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_set_flying(
    world: HeftWorld,
    character: HeftCharacter,
    flying: HeftBool,
) -> HeftStatus {
    world.with(|world| world.set_character_flying(character.id(), read_bool("flying", flying)?))
}

/// Leaves the ground at an upward speed. It does nothing unless the character is supported.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_jump(world: HeftWorld, character: HeftCharacter, speed: f32) -> HeftStatus {
    world.with(|world| world.jump_character(character.id(), speed))
}

/// Adds to a character's velocity. The push dies away: within a second on foot, more slowly in the air.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_push(
    world: HeftWorld,
    character: HeftCharacter,
    change_of_velocity: HeftVec3,
) -> HeftStatus {
    world.with(|world| world.push_character(character.id(), change_of_velocity.into()))
}

/// Replaces a character's velocity, which then dies away as a push does.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_set_velocity(
    world: HeftWorld,
    character: HeftCharacter,
    velocity: HeftVec3,
) -> HeftStatus {
    world.with(|world| world.set_character_velocity(character.id(), velocity.into()))
}

/// Puts a character's centre at a position. If that is inside something, it comes out at walking speed.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_teleport(
    world: HeftWorld,
    character: HeftCharacter,
    position: HeftPosition,
) -> HeftStatus {
    world.with(|world| world.teleport_character(character.id(), position.into()))
}

/// Changes a character's size and mass. Its feet stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_resize(
    world: HeftWorld,
    character: HeftCharacter,
    height: f32,
    radius: f32,
    mass: f32,
) -> HeftStatus {
    world.with(|world| world.resize_character(character.id(), height, radius, mass))
}

/// Changes the highest step, and the steepest slope in radians, that a character walks up.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_set_footing(
    world: HeftWorld,
    character: HeftCharacter,
    step_height: f32,
    slope_limit: f32,
) -> HeftStatus {
    world.with(|world| world.set_character_footing(character.id(), step_height, slope_limit))
}

/// Fills `tuning` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_tuning_init(tuning: Out<HeftCharacterTuning>, size: size_t) -> HeftStatus {
    guard(|| tuning.put_default(size))
}

/// Changes the finer points of how a character moves. A null `tuning` stands for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_tune(
    world: HeftWorld,
    character: HeftCharacter,
    tuning: In<HeftCharacterTuning>,
) -> HeftStatus {
    world.with(|world| world.tune_character(character.id(), tuning.read_def_or_default("tuning")?.read()?))
}

/// Sets a force that acts on a character until it is replaced. One that outdoes its weight lifts it off the ground.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_set_force(world: HeftWorld, character: HeftCharacter, force: HeftVec3) -> HeftStatus {
    world.with(|world| world.set_character_force(character.id(), force.into()))
}

/// Sets the share of its weight that is borne for a character: at 1 it floats.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_set_buoyancy(world: HeftWorld, character: HeftCharacter, buoyancy: f32) -> HeftStatus {
    world.with(|world| world.set_character_buoyancy(character.id(), buoyancy))
}

/// Holds a character's centre at a height. A null `hover` lets it go.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_hover(world: HeftWorld, character: HeftCharacter, hover: In<HeftHover>) -> HeftStatus {
    world.with(|world| world.set_character_hover(character.id(), read_hover(hover)?))
}

/// Carries a character to `position` in place of its own steering, as `heft_body_move_to` does a body.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_move_to(
    world: HeftWorld,
    character: HeftCharacter,
    position: In<HeftPosition>,
    timescale: f32,
) -> HeftStatus {
    world.with(|world| world.set_character_move_to(character.id(), read_move_to(position, timescale)?))
}

/// Changes a character's height with its feet kept in place, unless it would grow into something. `done` receives whether
/// it did. So a character crouches, and does not stand up under a roof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_crouch(
    world: HeftWorld,
    character: HeftCharacter,
    height: f32,
    done: Out<HeftBool>,
) -> HeftStatus {
    world.with(|world| done.put("done", || Ok(world.crouch_character(character.id(), height)?.into())))
}

/// Changes what a character meets.
#[unsafe(no_mangle)]
pub extern "C" fn heft_character_set_filter(
    world: HeftWorld,
    character: HeftCharacter,
    filter: HeftFilter,
) -> HeftStatus {
    world.with(|world| world.set_character_filter(character.id(), filter.into()))
}
