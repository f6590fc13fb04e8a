//! The finer points of how a character moves.

use serde::{Deserialize, Serialize};

use super::def::MAX_SLOPE_RAD;
use crate::Result;
use crate::error::check_range;

const MAX_DRAG_PER_S: f32 = 1000.0;
/// A stiffer stance would overshoot within a tick.
const MAX_STANCE_PER_S: f32 = 10.0;

/// The finer points of how a character moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CharacterTuning {
    /// The share of its height that a step may be at most, up to 1. The default is 0.45.
    pub max_step_share: f32,
    /// The steepest level height field that it stands on, in radians, if that is more than its slope limit.
    pub terrain_slope_limit: f32,
    /// Whether its speed is measured along a slope, so that a steep one slows its level speed. Stairs never do.
    pub paces_along_slopes: bool,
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

impl Default for CharacterTuning {
    fn default() -> Self {
        Self {
            max_step_share: 0.45,
            terrain_slope_limit: 0.0,
            paces_along_slopes: false,
            steered_drag: 2.0,
            level_drag: 2.0,
            vertical_drag: 2.0,
            stance: 0.0,
        }
    }
}

impl CharacterTuning {
    pub(super) fn validate(&self) -> Result<()> {
        check_range("a step's share of a character's height", self.max_step_share, 0.0, 1.0)?;
        check_range("a terrain slope limit", self.terrain_slope_limit, 0.0, MAX_SLOPE_RAD)?;
        for drag in [self.steered_drag, self.level_drag, self.vertical_drag] {
            check_range("a character's drag", drag, 0.0, MAX_DRAG_PER_S)?;
        }
        check_range("a character's stance", self.stance, 0.0, MAX_STANCE_PER_S)
    }
}
