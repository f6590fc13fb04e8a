//! Who a path is for, what marks the ground for it, and how a path can end.

use std::f32::consts::FRAC_PI_4;

use glam::DVec3;

use crate::collision::Shape;
use crate::error::check_range;
use crate::math::Pose;
use crate::{Error, Result};

/// The side of a tile of the mesh. A tile has all the levels over its square.
pub const TILE_M: f64 = 8.0;
/// The side of a zone's squares.
pub const ZONE_M: f64 = TILE_M / 2.0;
/// How many kinds of walker a volume has costs for.
pub const KINDS: usize = 8;

/// Sizes are rounded to these, to the safe side, so that similar walkers share tiles.
const RADIUS_GRAIN_M: f32 = 0.025;
const HEIGHT_GRAIN_M: f32 = 0.05;
const STEP_GRAIN_M: f32 = 0.025;
/// As a character's, unless that is tuned.
const MOST_STEP_SHARE: f32 = 0.45;

/// The size and the abilities of a walker. The default suits the default character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// From 0.1 to 5 m.
    pub radius: f32,
    /// From its feet to the top of its head, up to 16 m.
    pub height: f32,
    /// The highest step that a path takes, up or down. No more than 45% of the height is used.
    pub step_height: f32,
    /// The steepest ground that a path crosses, up to 1.05 rad. The default is 45 degrees.
    pub slope_limit: f32,
    /// Which of a volume's costs it pays.
    pub kind: u32,
    /// Who pays for the work.
    pub group: u32,
}

impl Default for Profile {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, step_height: 0.5, slope_limit: FRAC_PI_4, kind: 0, group: 0 }
    }
}

impl Profile {
    pub(super) fn class(&self) -> Result<Class> {
        check_range("a walker's radius", self.radius, 0.1, 5.0)?;
        check_range("a walker's height", self.height, 0.0, 16.0)?;
        check_range("a step height", self.step_height, 0.0, 16.0)?;
        check_range("a path's slope limit", self.slope_limit, 0.0, 1.05)?;
        check_range("a walker's kind", self.kind as f32, 0.0, KINDS as f32 - 1.0)?;
        let height = self.height.max(2.0 * self.radius);
        let (up, down) = (|grains: f32| (grains - 0.01).ceil() as u16, |grains: f32| (grains + 0.01) as u16);
        Ok(Class([
            up(self.radius / RADIUS_GRAIN_M),
            up(height / HEIGHT_GRAIN_M),
            down(self.step_height.min(MOST_STEP_SHARE * height) / STEP_GRAIN_M),
            down(self.slope_limit.to_degrees()),
        ]))
    }
}

/// Walkers that share tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Class([u16; 4]);

/// A class's measures, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gauge {
    /// How many cells a tile has along a side, which is even, and the side of each.
    pub cells: i32,
    pub cell: f32,
    pub exact_cell: f64,
    /// A cell's centre is this far from any wall, so that the line to its neighbour's keeps the walker's radius.
    pub clearance: f32,
    pub height: f32,
    /// The most by which neighbouring cells differ.
    pub step: f32,
    pub least_normal_z: f32,
    /// How far a polygon's plane may lie from the floor.
    pub tolerance: f32,
}

impl Class {
    pub fn gauge(self) -> Gauge {
        let [radius, height, step, slope] = self.0.map(f32::from);
        // A ramp that was built to exactly the limit is within it.
        let (radius, height, slope) = (radius * RADIUS_GRAIN_M, height * HEIGHT_GRAIN_M, slope.to_radians() + 0.002);
        let cells = 2 * (ZONE_M as f32 / (0.5 * radius).clamp(0.1, 0.25)).ceil() as i32;
        let cell = TILE_M as f32 / cells as f32;
        Gauge {
            cells,
            cell,
            exact_cell: TILE_M / f64::from(cells),
            clearance: libm::hypotf(radius, 0.5 * cell),
            height,
            step: (step * STEP_GRAIN_M).max(cell * libm::tanf(slope)) + 0.002,
            least_normal_z: libm::cosf(slope),
            tolerance: (0.1 * height).clamp(0.05, 0.2),
        }
    }
}

/// A shape that changes the ground in it and on it. It need not belong to a body.
#[derive(Clone, Debug)]
pub struct Volume {
    /// Of a mesh, only the surface counts.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// What a metre costs each kind of walker there, from 1 to infinity. If all are infinite, walkers keep their whole
    /// radius away from it. Where volumes overlap, the one of the higher number counts.
    pub costs: [f32; KINDS],
}

impl Volume {
    pub(super) fn validated(self) -> Result<Self> {
        self.costs.iter().try_for_each(|&cost| check_range("a cost", cost, 1.0, f32::INFINITY))?;
        if !self.shape.local_aabb().half_extents().cmplt(glam::Vec3::splat(1.0e6)).all() {
            return Err(Error::invalid("a volume must be bounded"));
        }
        Ok(Self { pose: self.pose.validated()?, ..self })
    }
}

pub(super) fn check_point(position: DVec3) -> Result<()> {
    Pose { position, ..Pose::IDENTITY }.validated().map(drop)
}

/// News of a path. The numbers are those of Second Life's `path_update`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathStatus {
    /// The agent is near its goal, and slows down.
    Near = 0,
    /// The agent has reached its goal.
    Reached = 1,
    /// The start is not near the mesh.
    InvalidStart = 2,
    /// The goal is not near the mesh.
    InvalidGoal = 3,
    /// No path leads there, or something blocks it.
    Unreachable = 4,
    /// The agent has no target to pursue or evade.
    TargetGone = 5,
    /// There is nowhere to wander, patrol or flee to.
    NoDestination = 6,
    /// The agent that evades is out of sight.
    Hidden = 7,
    /// It has been seen, and runs.
    Spotted = 8,
    /// A zone that is barred to the agent is in the way.
    Barred = 11,
}
