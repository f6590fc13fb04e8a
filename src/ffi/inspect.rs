//! Looking inside a running world.

use libc::{c_char, size_t};

use super::body::HeftBody;
use super::frame::HeftBodyPart;
use super::pointer::Out;
use super::status::HeftStatus;
use super::value::{HeftBool, HeftPosition, HeftVec3};
use super::world::HeftWorld;
use crate::physics::{Statistics, WakeReason};

/// The size of a world, and the cost of its last step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftStatistics {
    /// Bodies of all types, one for each character among them.
    pub bodies: u32,
    /// Dynamic and kinematic bodies, and characters, that are being simulated.
    pub awake_bodies: u32,
    pub sleeping_bodies: u32,
    /// Those that the work budget is holding still.
    pub throttled_bodies: u32,
    pub characters: u32,
    pub joints: u32,
    /// Pairs of bodies that are close to each other.
    pub pairs: u32,
    /// Contact manifolds solved in the last tick.
    pub contacts: u32,
    /// Groups of awake bodies that touch or are joined.
    pub islands: u32,
    /// The ticks that the step was divided into.
    pub ticks: u32,
    /// The work of the whole step, in the units of `work_budget`.
    pub work: u64,
    /// The world's own tables and buffers, without its shapes.
    pub memory_bytes: u64,
    /// Wall time spent applying edits.
    pub edit_seconds: f32,
    /// On forces, vehicles, and finding pairs.
    pub broad_phase_seconds: f32,
    /// On finding contacts.
    pub narrow_phase_seconds: f32,
    /// On islands, contacts, joints and integration.
    pub solver_seconds: f32,
    /// On moving characters.
    pub character_seconds: f32,
    /// On events, sleep, and publishing the results.
    pub publish_seconds: f32,
    /// The name of the instructions that the solver runs on, as a C string.
    pub vector_path: [c_char; 16],
}

/// What a body costs.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftBodyCost {
    /// The body, or a character's.
    pub body: HeftBody,
    pub user_data: u64,
    /// Its work in a tick, averaged over about the last second that it was simulated.
    pub work: f32,
    /// Whether the work budget is slowing it.
    pub throttled: HeftBool,
}

/// Why a body is being simulated, or is not.
pub type HeftWakeReason = u32;
/// It is static, asleep or suspended.
pub const HEFT_WAKE_NOT_AWAKE: HeftWakeReason = 0;
/// It moves, or did less than half a second ago.
pub const HEFT_WAKE_MOVING: HeftWakeReason = 1;
/// Its vehicle or one of its controllers is at work.
pub const HEFT_WAKE_DRIVEN: HeftWakeReason = 2;
/// It is at rest, but touches or is joined to something that is not.
pub const HEFT_WAKE_NEIGHBOUR: HeftWakeReason = 3;
/// It or its world does not allow sleep.
pub const HEFT_WAKE_SLEEP_FORBIDDEN: HeftWakeReason = 4;
/// It would be awake, but the work budget is holding it.
pub const HEFT_WAKE_THROTTLED: HeftWakeReason = 5;

/// What the simulation knows of a body beyond its definition.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftBodyInspection {
    pub wake_reason: HeftWakeReason,
    /// As in `HeftBodyCost`.
    pub work: f32,
}

/// One point of a contact, as of the last tick in which it was awake.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftContactPoint {
    /// The part of the body that was asked about.
    pub own: HeftBodyPart,
    /// What it touches, or is about to.
    pub other: HeftBodyPart,
    pub point: HeftPosition,
    /// A unit vector into `other`.
    pub normal: HeftVec3,
    /// The gap, which is negative for an overlap.
    pub separation: f32,
    /// What passed along the normal in that tick, in N s.
    pub impulse: f32,
    /// The force of friction on the body as that tick ended, shared out by the load.
    pub friction: HeftVec3,
}

/// Reads the size of a world and the cost of its last step. `size` is the sizeof `statistics`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_get_statistics(
    world: HeftWorld,
    statistics: Out<HeftStatistics>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| statistics.put_sized("statistics", size, || Ok(world.statistics().into())))
}

/// Lists up to `capacity` bodies that are awake, throttled or have just been charged for an edit, the costliest first.
/// `stride` is the sizeof a record. Like the calls that follow, it waits for a step that is under way.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_get_costliest_bodies(
    world: HeftWorld,
    costs: Out<HeftBodyCost>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let costs = costs.records("costs", capacity, stride)?;
            Ok(costs.fill(world.costliest_bodies(capacity)?.into_iter().map(|cost| HeftBodyCost {
                body: cost.body.into(),
                user_data: cost.user_data,
                work: cost.work,
                throttled: cost.throttled.into(),
            })))
        })
    })
}

/// Reads a hash of every pose and velocity. The same calls give the same hash, on any machine and thread count.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_get_state_hash(world: HeftWorld, hash: Out<u64>) -> HeftStatus {
    world.with(|world| hash.put("hash", || world.state_hash()))
}

/// Reads why a body, or a character's, is awake and what it costs. `size` is the sizeof `inspection`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_inspect(
    world: HeftWorld,
    body: HeftBody,
    inspection: Out<HeftBodyInspection>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| {
        inspection.put_sized("inspection", size, || {
            let found = world.inspect_body(body.id())?;
            let wake_reason = match found.wake_reason {
                WakeReason::NotAwake => HEFT_WAKE_NOT_AWAKE,
                WakeReason::Moving => HEFT_WAKE_MOVING,
                WakeReason::Driven => HEFT_WAKE_DRIVEN,
                WakeReason::Neighbour => HEFT_WAKE_NEIGHBOUR,
                WakeReason::SleepForbidden => HEFT_WAKE_SLEEP_FORBIDDEN,
                WakeReason::Throttled => HEFT_WAKE_THROTTLED,
            };
            Ok(HeftBodyInspection { wake_reason, work: found.work })
        })
    })
}

/// Lists what touches a body, or a character's. `count` receives the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_touching(
    world: HeftWorld,
    body: HeftBody,
    parts: Out<HeftBodyPart>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let parts = parts.records("parts", capacity, size_of::<HeftBodyPart>())?;
            Ok(parts.fill(world.inspect_body(body.id())?.touching.into_iter().map(Into::into)))
        })
    })
}

/// Lists the points of a body's contacts with solid bodies. Some may not yet touch. `stride` is the sizeof a point, and
/// `count` receives the full number.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_contacts(
    world: HeftWorld,
    body: HeftBody,
    points: Out<HeftContactPoint>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let points = points.records("points", capacity, stride)?;
            Ok(points.fill(world.contacts(body.id())?.into_iter().map(|one| HeftContactPoint {
                own: one.own.into(),
                other: one.other.into(),
                point: one.point.into(),
                normal: one.normal.into(),
                separation: one.separation,
                impulse: one.impulse,
                friction: one.friction.into(),
            })))
        })
    })
}

impl From<Statistics> for HeftStatistics {
    fn from(statistics: Statistics) -> Self {
        let times = statistics.times;
        let mut name = statistics.vector_path.bytes().take(15);
        Self {
            bodies: statistics.bodies,
            awake_bodies: statistics.awake_bodies,
            sleeping_bodies: statistics.sleeping_bodies,
            throttled_bodies: statistics.throttled_bodies,
            characters: statistics.characters,
            joints: statistics.joints,
            pairs: statistics.pairs,
            contacts: statistics.contacts,
            islands: statistics.islands,
            ticks: statistics.ticks,
            work: statistics.work,
            memory_bytes: statistics.memory_bytes as u64,
            edit_seconds: times.edits.as_secs_f32(),
            broad_phase_seconds: times.broad_phase.as_secs_f32(),
            narrow_phase_seconds: times.narrow_phase.as_secs_f32(),
            solver_seconds: times.solver.as_secs_f32(),
            character_seconds: times.characters.as_secs_f32(),
            publish_seconds: times.publish.as_secs_f32(),
            vector_path: std::array::from_fn(|_| name.next().unwrap_or(0) as c_char),
        }
    }
}
