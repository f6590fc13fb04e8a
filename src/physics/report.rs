//! What a step tells its caller.

use std::time::Duration;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{BodyId, BodyState, CharacterId, CharacterState, JointId};

/// All that happened in one step. Hand the same one to every step, and its buffers are reused.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StepReport {
    /// The bodies that moved, came to rest or were stopped.
    pub bodies: Vec<BodyUpdate>,
    /// The characters whose state changed.
    pub characters: Vec<CharacterUpdate>,
    /// The touches that began or ended, in order. A brief one does both; sleep ends none.
    pub touches: Vec<TouchEvent>,
    /// What else the caller should know.
    pub notices: Vec<Notice>,
    /// The blows that were faster than [`WorldSettings::hit_speed`](super::WorldSettings::hit_speed).
    pub hits: Vec<HitEvent>,
}

/// A body after a step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyUpdate {
    /// Which one.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// How it stands now.
    pub state: BodyState,
    /// Its mean acceleration over the step.
    pub acceleration: Vec3,
}

/// A character after a step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterUpdate {
    /// Which one.
    pub character: CharacterId,
    /// Its user data.
    pub user_data: u64,
    /// How it stands now.
    pub state: CharacterState,
}

/// A body, or a part of one, that was touched or hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyPart {
    /// The body. At the end of a touch it may already have been destroyed.
    pub body: BodyId,
    /// The user data of the part if the body has parts, else of the body.
    pub user_data: u64,
    /// The child of a compound shape, else zero.
    pub child: u32,
    /// Whether it is a sensor.
    pub sensor: bool,
}

/// Two things began or ceased to touch. Every beginning is matched by one end with the same user data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TouchEvent {
    /// True for a beginning. The geometry of an end is zero.
    pub began: bool,
    /// One of the two.
    pub a: BodyPart,
    /// The other.
    pub b: BodyPart,
    /// Where they touch.
    pub point: DVec3,
    /// A unit vector from `a` into `b`.
    pub normal: Vec3,
    /// How fast they were closing along the normal before they met.
    pub approach_speed: f32,
}

/// A blow between two bodies, whether or not they touched before. One that lasts several ticks is reported once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitEvent {
    /// One of the two.
    pub a: BodyPart,
    /// The other.
    pub b: BodyPart,
    /// Where it struck.
    pub point: DVec3,
    /// A unit vector from `a` into `b`.
    pub normal: Vec3,
    /// How fast they were closing along the normal.
    pub speed: f32,
    /// What passed along the normal while they were that fast, and within this step, in N s.
    pub impulse: f32,
}

/// One point of a contact, as of the last tick in which it was awake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The part of the body that was asked about.
    pub own: BodyPart,
    /// What it touches, or is about to.
    pub other: BodyPart,
    /// Where.
    pub point: DVec3,
    /// A unit vector into `other`.
    pub normal: Vec3,
    /// The gap, which is negative for an overlap.
    pub separation: f32,
    /// What passed along the normal in that tick, in N s.
    pub impulse: f32,
    /// The force of friction on the body as that tick ended, shared out by the load.
    pub friction: Vec3,
}

/// Something out of the ordinary.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// The body left the world's bounds and is now suspended, with the velocity that it had.
    LeftBounds(BodyId),
    /// The body's state stopped being finite. It is now suspended, at rest, where it last was.
    NotFinite(BodyId),
    /// The work budget began to slow this body and those that touch it.
    Throttled(BodyId),
    /// The joint carried too much and was destroyed.
    JointBroke {
        /// Its handle, now stale.
        joint: JointId,
        /// Its user data.
        user_data: u64,
    },
}

/// The size of a world, and the cost of its last step.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// Bodies of all kinds, one for each character among them.
    pub bodies: u32,
    /// Dynamic and kinematic bodies, and characters, that are being simulated.
    pub awake_bodies: u32,
    /// Those that are asleep.
    pub sleeping_bodies: u32,
    /// Those that the work budget is holding still.
    pub throttled_bodies: u32,
    /// Characters.
    pub characters: u32,
    /// Joints.
    pub joints: u32,
    /// Pairs of bodies that are close to each other.
    pub pairs: u32,
    /// Contact manifolds solved in the last tick.
    pub contacts: u32,
    /// Groups of awake bodies that touch or are joined, in the last tick.
    pub islands: u32,
    /// The ticks that the step was divided into.
    pub ticks: u32,
    /// The work of the whole step, in the units of [`WorldSettings::work_budget`](super::WorldSettings::work_budget).
    pub work: u64,
    /// The share of the awake bodies' time that was simulated: 1 unless some are throttled.
    pub time_dilation: f32,
    /// Where the time went.
    pub times: PhaseTimes,
    /// The memory of the world's own tables and buffers, without its shapes.
    pub memory_bytes: usize,
    /// The instructions that the solver runs on.
    pub vector_path: &'static str,
}

/// The wall time of each phase of a step, summed over its ticks.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PhaseTimes {
    /// Applying queued edits.
    pub edits: Duration,
    /// Forces, vehicles, and finding pairs.
    pub broad_phase: Duration,
    /// Finding contacts.
    pub narrow_phase: Duration,
    /// Islands, contacts, joints and integration.
    pub solver: Duration,
    /// Moving characters.
    pub characters: Duration,
    /// Events, sleep, and publishing the results.
    pub publish: Duration,
}
