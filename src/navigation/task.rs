//! What an agent is like, and what it can be told to do. Points are on or above the floor.

use glam::{DVec3, Vec3};

use super::profile::{Profile, check_point};
use crate::error::{check_count, check_range, check_vector};
use crate::{Error, Result};

/// The most points of a patrol.
pub const MAX_WAYPOINTS: usize = 1024;

/// How the cost of the ground changes an agent's speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Traversal {
    /// It is divided by the cost, as in a swamp.
    #[default]
    Slow,
    /// It is multiplied, as by a cat that crosses a street.
    Fast,
    /// Not at all.
    Even,
}

/// How a character follows paths.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentDef {
    /// It should have the character's size, and be no more able.
    pub profile: Profile,
    /// The default is 3 m/s.
    pub speed: f32,
    /// Which it never exceeds. The default is 20 m/s.
    pub max_speed: f32,
    /// At most, round a corner. The default is 6 m/s.
    pub turn_speed: f32,
    /// The default is 20 m/s².
    pub acceleration: f32,
    /// The default is 30 m/s².
    pub deceleration: f32,
    /// What costly ground does to its speed.
    pub traversal: Traversal,
    /// Whether it steers round other agents, as it does by default.
    pub avoids_agents: bool,
    /// The same for other characters, and bodies that are not static.
    pub avoids_others: bool,
    /// The caller's own value, which comes back in events.
    pub user_data: u64,
}

impl Default for AgentDef {
    fn default() -> Self {
        Self {
            profile: Profile::default(),
            speed: 3.0,
            max_speed: 20.0,
            turn_speed: 6.0,
            acceleration: 20.0,
            deceleration: 30.0,
            traversal: Traversal::Slow,
            avoids_agents: true,
            avoids_others: true,
            user_data: 0,
        }
    }
}

impl AgentDef {
    pub(super) fn validate(&self) -> Result<()> {
        for speed in [self.speed, self.max_speed, self.turn_speed] {
            check_range("an agent's speed", speed, 0.01, 100.0)?;
        }
        check_range("an agent's acceleration", self.acceleration, 0.01, 1000.0)?;
        check_range("an agent's deceleration", self.deceleration, 0.01, 1000.0)
    }
}

/// How an agent follows its target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pursuit {
    /// Where it wants to be, in the target's frame.
    pub offset: Vec3,
    /// It strays from there at random by up to this share of the offset.
    pub fuzz: f32,
    /// How near is near enough. At zero that follows from its radius.
    pub tolerance: f32,
    /// It heads for where the target will be.
    pub intercepts: bool,
    /// It goes only to where it last saw the target.
    pub needs_sight: bool,
}

/// What an agent does until it is told otherwise, or fails.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Task {
    /// It stops at once, and is then not steered.
    #[default]
    Stop,
    /// The same, once it has slowed down.
    Brake,
    /// It goes to a point by a path.
    GoTo(DVec3),
    /// It goes there in a straight line, on the mesh or not.
    GoStraightTo(DVec3),
    /// It goes round two or more points, and leaves out those that it cannot reach. Only if it pauses at each are
    /// they reported.
    Patrol { points: Vec<DVec3>, pauses: bool },
    /// The same for random points in a box.
    Wander { center: DVec3, half_extents: Vec3, pauses: bool },
    /// It gets a level distance away from a point.
    Flee { from: DVec3, distance: f32 },
    /// It follows its target.
    Pursue(Pursuit),
    /// It hides from its target, or runs if it cannot.
    Evade,
}

impl Task {
    pub(super) fn validate(&self) -> Result<()> {
        match *self {
            Self::Stop | Self::Brake | Self::Evade => Ok(()),
            Self::GoTo(point) | Self::GoStraightTo(point) => check_point(point),
            Self::Patrol { ref points, .. } if points.len() < 2 => Err(Error::invalid("a patrol needs two points")),
            Self::Patrol { ref points, .. } => {
                check_count("points of a patrol", points.len(), MAX_WAYPOINTS)?;
                points.iter().copied().try_for_each(check_point)
            }
            Self::Wander { center, half_extents, .. } => {
                half_extents
                    .to_array()
                    .into_iter()
                    .try_for_each(|half| check_range("a box's half extent", half, 0.0, 1.0e4))?;
                check_point(center)
            }
            Self::Flee { from, distance } => check_range("a distance", distance, 0.0, 1.0e4).and(check_point(from)),
            Self::Pursue(Pursuit { offset, fuzz, tolerance, .. }) => {
                check_vector("an offset", offset, 1.0e3)?;
                check_range("the fuzz", fuzz, 0.0, 1.0).and(check_range("a tolerance", tolerance, 0.0, 1.0e3))
            }
        }
    }
}
