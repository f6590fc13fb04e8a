//! What describes a character, what it reports, and what it can be told.

use std::f32::consts::FRAC_PI_3;

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::CharacterTuning;
use super::solid::{Form, Solid};
use crate::Result;
use crate::error::{check_range, check_vector};
use crate::math::Pose;
use crate::physics::{Filter, Hover, MAX_SPEED, MoveTo};

const MIN_RADIUS_M: f32 = 0.02;
const MAX_SIZE_M: f32 = 256.0;
pub(super) const MAX_SLOPE_RAD: f32 = 1.5;
/// Beyond this, a slope is steep: only a true face bears a character, or every seam in a wall would be a rung.
const STEEP_RAD: f32 = FRAC_PI_3;
const MAX_FORCE_N: f32 = 1.0e15;

/// An upright capsule that walks, jumps and flies. The default is a person 1.8 m tall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CharacterDef {
    /// Of its centre.
    pub position: DVec3,
    /// From its feet to the top of its head. At twice the radius or less, the character is a sphere.
    pub height: f32,
    /// Half its width.
    pub radius: f32,
    /// Decides what it can push and what pushes it.
    pub mass: f32,
    /// The highest step that it walks up or down. Unless it is tuned, no more than 45% of its height is used.
    pub step_height: f32,
    /// The steepest ground that it stands on, in radians.
    pub slope_limit: f32,
    /// The speed at which a fall levels off.
    pub terminal_speed: f32,
    /// What it meets.
    pub filter: Filter,
    /// The caller's own value, which comes back in hits and events.
    pub user_data: u64,
    /// The most that its own steering changes its velocity on foot and in flight, in m/s². The default is infinity.
    pub acceleration: f32,
    /// The same while it jumps or falls. At zero it has no control in the air.
    pub air_acceleration: f32,
    /// As a body's.
    pub collision_group: i32,
    /// Under a work budget, a group's characters that need more than their parts split one character's share.
    /// At zero it is in none.
    pub group: u32,
}

impl Default for CharacterDef {
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            height: 1.8,
            radius: 0.3,
            mass: 75.0,
            step_height: 0.5,
            slope_limit: FRAC_PI_3,
            terminal_speed: 54.0,
            filter: Filter::default(),
            user_data: 0,
            acceleration: f32::INFINITY,
            air_acceleration: f32::INFINITY,
            collision_group: 0,
            group: 0,
        }
    }
}

impl CharacterDef {
    /// The default character, with its centre at `position`.
    pub fn new(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_position(self.position)?;
        check_size(self.height, self.radius, self.mass)?;
        check_footing(self.step_height, self.slope_limit)?;
        check_range("a character's acceleration", self.acceleration, 0.0, f32::INFINITY)?;
        check_range("a character's acceleration in the air", self.air_acceleration, 0.0, f32::INFINITY)?;
        check_range("a terminal speed", self.terminal_speed, 0.1, MAX_SPEED)
    }
}

fn check_position(position: DVec3) -> Result<()> {
    Pose::new(position, Quat::IDENTITY).validated().map(drop)
}

fn check_size(height: f32, radius: f32, mass: f32) -> Result<()> {
    check_range("a character's height", height, 0.0, MAX_SIZE_M)?;
    check_range("a character's radius", radius, MIN_RADIUS_M, 0.5 * MAX_SIZE_M)?;
    check_range("a character's mass", mass, 1.0e-6, 1.0e9)
}

fn check_footing(step_height: f32, slope_limit: f32) -> Result<()> {
    check_range("a step height", step_height, 0.0, MAX_SIZE_M)?;
    check_range("a slope limit", slope_limit, 0.0, MAX_SLOPE_RAD)
}

/// Where a character is, how it moves, and what it stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CharacterState {
    /// Of its centre.
    pub position: DVec3,
    /// Fit to extrapolate from: steady on stairs and on lifts, and exactly zero at rest.
    pub velocity: Vec3,
    /// Whether something bears it. A gap of under a tenth of a second does not count.
    pub supported: bool,
    /// Out of the surface that bears it, or zero.
    pub ground_normal: Vec3,
    /// Where its feet meet that surface, or zero.
    pub ground_point: DVec3,
    /// Whether it is weightless and steers in all three directions.
    pub flying: bool,
}

/// One change to a character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum CharacterCommand {
    Steer(Vec3),
    Fly(bool),
    Jump(f32),
    Push(Vec3),
    SetVelocity(Vec3),
    Teleport(DVec3),
    Resize { height: f32, radius: f32, mass: f32 },
    Footing { step_height: f32, slope_limit: f32 },
    Buoyancy(f32),
    Hover(Option<Hover>),
    MoveTo(Option<MoveTo>),
    Force(Vec3),
    Tune(CharacterTuning),
    Height(f32),
    Filter(Filter),
}

impl CharacterCommand {
    pub fn validate(&self) -> Result<()> {
        match *self {
            Self::Steer(velocity) | Self::Push(velocity) | Self::SetVelocity(velocity) => {
                check_vector("a character's velocity", velocity, MAX_SPEED)
            }
            Self::Fly(_) | Self::Filter(_) => Ok(()),
            Self::Height(height) => check_size(height, MIN_RADIUS_M, 1.0),
            Self::Jump(speed) => check_range("a jump's speed", speed, 0.0, MAX_SPEED),
            Self::Teleport(position) => check_position(position),
            Self::Resize { height, radius, mass } => check_size(height, radius, mass),
            Self::Footing { step_height, slope_limit } => check_footing(step_height, slope_limit),
            Self::Buoyancy(buoyancy) => check_range("buoyancy", buoyancy, -1.0e3, 1.0e3),
            Self::Hover(hover) => hover.iter().try_for_each(Hover::validate),
            Self::MoveTo(target) => target.iter().try_for_each(MoveTo::validate),
            Self::Force(force) => check_vector("a force", force, MAX_FORCE_N),
            Self::Tune(tuning) => tuning.validate(),
        }
    }

    /// Shows the command's effect before the next step has applied it.
    pub fn preview(&self, state: &mut CharacterState) {
        match *self {
            Self::Fly(flying) => state.flying = flying,
            Self::SetVelocity(velocity) => state.velocity = velocity,
            Self::Teleport(position) => {
                *state =
                    CharacterState { position, velocity: state.velocity, flying: state.flying, ..Default::default() }
            }
            _ => {}
        }
    }
}

/// A character's size, and what it can walk on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Figure {
    pub radius: f32,
    /// From the centre down to the centre of the lower cap.
    pub half_segment: f32,
    pub step_height: f32,
    /// The least z of the normal at which any contact bears it.
    pub walkable: f32,
    /// The rise over the run of the steepest walkable surface.
    pub max_grade: f32,
    /// The least z of the normal of a face that bears it, and of level terrain that does.
    pub climbable: f32,
    pub climbable_terrain: f32,
    /// The rise over the run of the steepest of those.
    pub max_climbing_grade: f32,
    pub paces_along_slopes: bool,
}

impl Figure {
    pub fn new(def: &CharacterDef, tuning: &CharacterTuning) -> Self {
        // A ramp that was built to exactly the limit is within it.
        let [walking, climbing, on_terrain] =
            [def.slope_limit.min(STEEP_RAD), def.slope_limit, def.slope_limit.max(tuning.terrain_slope_limit)]
                .map(|limit| limit + 0.002);
        let height = def.height.max(2.0 * def.radius);
        Self {
            radius: def.radius,
            half_segment: 0.5 * height - def.radius,
            step_height: def.step_height.min(tuning.max_step_share * height),
            walkable: libm::cosf(walking),
            max_grade: libm::tanf(walking),
            climbable: libm::cosf(climbing),
            climbable_terrain: libm::cosf(on_terrain),
            max_climbing_grade: libm::tanf(on_terrain),
            paces_along_slopes: tuning.paces_along_slopes,
        }
    }

    pub fn climbable_on(&self, solid: &Solid) -> f32 {
        if matches!(solid.form, Form::Ground(_)) { self.climbable_terrain } else { self.climbable }
    }

    pub fn climbs_steep_slopes(&self) -> bool {
        self.climbable_terrain < self.walkable
    }

    pub fn half_extents(&self) -> Vec3 {
        Vec3::new(self.radius, self.radius, self.half_height())
    }

    pub fn half_height(&self) -> f32 {
        self.half_segment + self.radius
    }
}
