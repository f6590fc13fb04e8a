//! Characters that follow paths. Points are on or above the floor.
#![cfg(feature = "navigation")]

use libc::size_t;

use super::character::HeftCharacter;
use super::navigator::HeftNavigator;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPose, HeftPosition, HeftVec3, read_bool, read_enum};
use crate::navigation::{AgentDef, MAX_WAYPOINTS, Profile, Pursuit, Task, Traversal};
use crate::{Error, Result};

/// How the cost of the ground changes an agent's speed.
pub type HeftTraversal = u32;
/// It is divided by the cost, as in a swamp.
pub const HEFT_TRAVERSAL_SLOW: HeftTraversal = 0;
/// It is multiplied, as by a cat that crosses a street.
pub const HEFT_TRAVERSAL_FAST: HeftTraversal = 1;
/// Not at all.
pub const HEFT_TRAVERSAL_EVEN: HeftTraversal = 2;

/// A walker, and how it follows paths. The default suits the default character.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftAgentDef {
    /// Set by `heft_agent_def_init`.
    pub size: u32,
    /// From 0.1 to 5 m.
    pub radius: f32,
    /// Up to 16 m.
    pub height: f32,
    /// The highest step that a path takes, up or down. No more than 45% of the height is used.
    pub step_height: f32,
    /// The steepest ground that a path crosses, up to 1.05 rad. The default is 45 degrees.
    pub slope_limit: f32,
    /// Which of a volume's costs it pays.
    pub kind: u32,
    /// Who pays for the work.
    pub group: u32,
    /// The default is 3 m/s.
    pub speed: f32,
    /// Which it never exceeds. The default is 20 m/s.
    pub max_speed: f32,
    /// At most, round a corner. The default is 6 m/s.
    pub turn_speed: f32,
    /// The default is 20 m/s^2.
    pub acceleration: f32,
    /// The default is 30 m/s^2.
    pub deceleration: f32,
    pub traversal: HeftTraversal,
    /// Whether it steers round other agents, as it does by default.
    pub avoids_agents: HeftBool,
    /// The same for other characters, and bodies that are not static.
    pub avoids_others: HeftBool,
    /// Zero.
    pub reserved: u32,
    /// The caller's own value, which comes back in events.
    pub user_data: u64,
}

impl Growable for HeftAgentDef {}

impl Default for HeftAgentDef {
    fn default() -> Self {
        let def = AgentDef::default();
        let Profile { radius, height, step_height, slope_limit, kind, group } = def.profile;
        Self {
            size: 0,
            radius,
            height,
            step_height,
            slope_limit,
            kind,
            group,
            speed: def.speed,
            max_speed: def.max_speed,
            turn_speed: def.turn_speed,
            acceleration: def.acceleration,
            deceleration: def.deceleration,
            traversal: def.traversal as HeftTraversal,
            avoids_agents: def.avoids_agents.into(),
            avoids_others: def.avoids_others.into(),
            reserved: 0,
            user_data: def.user_data,
        }
    }
}

impl HeftAgentDef {
    pub(super) fn read(self) -> Result<AgentDef> {
        super::value::check_reserved(self.reserved)?;
        let Self { radius, height, step_height, slope_limit, kind, group, .. } = self;
        Ok(AgentDef {
            profile: Profile { radius, height, step_height, slope_limit, kind, group },
            speed: self.speed,
            max_speed: self.max_speed,
            turn_speed: self.turn_speed,
            acceleration: self.acceleration,
            deceleration: self.deceleration,
            traversal: read_enum("traversal", self.traversal, &[Traversal::Slow, Traversal::Fast, Traversal::Even])?,
            avoids_agents: read_bool("avoids_agents", self.avoids_agents)?,
            avoids_others: read_bool("avoids_others", self.avoids_others)?,
            user_data: self.user_data,
        })
    }
}

/// What an agent does until it is told otherwise, or fails.
pub type HeftTaskType = u32;
/// It stops at once, and is then not steered.
pub const HEFT_TASK_STOP: HeftTaskType = 0;
/// The same, once it has slowed down.
pub const HEFT_TASK_BRAKE: HeftTaskType = 1;
/// It goes to `point` by a path.
pub const HEFT_TASK_GO_TO: HeftTaskType = 2;
/// It goes there in a straight line, on the mesh or not.
pub const HEFT_TASK_GO_STRAIGHT_TO: HeftTaskType = 3;
/// It goes round 2 to 1,024 `points`, and leaves out those that it cannot reach. Only if it `pauses` at each are they
/// reported.
pub const HEFT_TASK_PATROL: HeftTaskType = 4;
/// The same for random points within `vector` of `point` along each axis.
pub const HEFT_TASK_WANDER: HeftTaskType = 5;
/// It gets a level `distance` away from `point`.
pub const HEFT_TASK_FLEE: HeftTaskType = 6;
/// It keeps within `distance` of the place at `vector` in its target's frame. At zero that follows from its radius.
pub const HEFT_TASK_PURSUE: HeftTaskType = 7;
/// It hides from its target, or runs if it cannot.
pub const HEFT_TASK_EVADE: HeftTaskType = 8;

/// A task. Its type says which fields count.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct HeftTask {
    /// Its sizeof. All else may start as zero.
    pub size: u32,
    pub r#type: HeftTaskType,
    pub point: HeftPosition,
    pub vector: HeftVec3,
    pub distance: f32,
    pub pauses: HeftBool,
    /// A pursuer strays from its place at random by up to this share of `vector`.
    pub fuzz: f32,
    /// It heads for where its target will be.
    pub intercepts: HeftBool,
    /// It goes only to where it last saw its target.
    pub needs_sight: HeftBool,
    pub points: In<HeftPosition>,
    pub point_count: size_t,
}

impl Growable for HeftTask {}

impl HeftTask {
    fn read(self) -> Result<Task> {
        let (point, pauses) = (self.point.into(), read_bool("pauses", self.pauses)?);
        Ok(match self.r#type {
            HEFT_TASK_STOP => Task::Stop,
            HEFT_TASK_BRAKE => Task::Brake,
            HEFT_TASK_GO_TO => Task::GoTo(point),
            HEFT_TASK_GO_STRAIGHT_TO => Task::GoStraightTo(point),
            HEFT_TASK_PATROL => {
                let points = self.points.slice("points", self.point_count, MAX_WAYPOINTS)?;
                Task::Patrol { points: points.iter().map(|&point| point.into()).collect(), pauses }
            }
            HEFT_TASK_WANDER => Task::Wander { center: point, half_extents: self.vector.into(), pauses },
            HEFT_TASK_FLEE => Task::Flee { from: point, distance: self.distance },
            HEFT_TASK_PURSUE => Task::Pursue(Pursuit {
                offset: self.vector.into(),
                fuzz: self.fuzz,
                tolerance: self.distance,
                intercepts: read_bool("intercepts", self.intercepts)?,
                needs_sight: read_bool("needs_sight", self.needs_sight)?,
            }),
            HEFT_TASK_EVADE => Task::Evade,
            other => return Err(Error::invalid(format!("{other} is not a known task"))),
        })
    }
}

/// Fills `def` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_agent_def_init(def: Out<HeftAgentDef>, size: size_t) -> HeftStatus {
    guard(|| def.put_default(size))
}

/// Makes a character an agent, or changes how it is one. `def` should have its size, or be null for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn heft_agent_set(
    navigator: HeftNavigator,
    character: HeftCharacter,
    def: In<HeftAgentDef>,
) -> HeftStatus {
    navigator.with(|navigator| navigator.set_agent(character.id(), def.read_def_or_default("def")?.read()?))
}

/// Stops a character, and leaves it to the caller. One that is destroyed needs no removing.
#[unsafe(no_mangle)]
pub extern "C" fn heft_agent_remove(navigator: HeftNavigator, character: HeftCharacter) -> HeftStatus {
    navigator.with(|navigator| navigator.remove_agent(character.id()))
}

/// Gives an agent a task in place of its last.
#[unsafe(no_mangle)]
pub extern "C" fn heft_agent_assign(
    navigator: HeftNavigator,
    character: HeftCharacter,
    task: In<HeftTask>,
) -> HeftStatus {
    navigator.with(|navigator| navigator.assign(character.id(), task.read_def("task")?.read()?))
}

/// Says where the feet are of whom an agent pursues or evades, and how fast they go. Null says that they are gone.
#[unsafe(no_mangle)]
pub extern "C" fn heft_agent_set_target(
    navigator: HeftNavigator,
    character: HeftCharacter,
    feet: In<HeftPose>,
    velocity: HeftVec3,
) -> HeftStatus {
    navigator.with(|navigator| {
        navigator.set_target(character.id(), feet.optional("feet")?.map(|feet| (feet.into(), velocity.into())))
    })
}

/// Says which zones an agent may not enter. It may leave one that it is in.
#[unsafe(no_mangle)]
pub extern "C" fn heft_agent_bar_zones(
    navigator: HeftNavigator,
    character: HeftCharacter,
    zones: In<u32>,
    count: size_t,
) -> HeftStatus {
    navigator.with(|navigator| navigator.bar_zones(character.id(), zones.slice("zones", count, usize::MAX)?))
}
