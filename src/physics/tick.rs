//! What every phase of a tick is given, and where it leaves its news.

use serde::{Deserialize, Serialize};

use super::pool::Executor;
use super::scene::Scene;
use super::{Notice, WorldSettings};

/// How many bodies, or pairs, a thread takes at a time.
pub(crate) const CHUNK: usize = 128;
/// Stands for no index.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub steps: u64,
    pub ticks: u64,
    pub tick_seconds: f32,
}

/// All that a phase may read and none may change.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub scene: &'a Scene,
    pub settings: &'a WorldSettings,
    pub clock: Clock,
    pub executor: Executor<'a>,
    /// It is the last of its step.
    pub is_last: bool,
}

/// What the next report will carry, beyond the awake bodies and the touches.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outbox {
    /// Bodies that have ceased to be awake.
    pub stopped: Vec<u32>,
    pub notices: Vec<Notice>,
}
