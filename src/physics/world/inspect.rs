//! Looking inside a running world. These calls wait for a step that is under way.

use super::World;
use crate::physics::{BodyId, BodyPart};
use crate::{Error, Result};

/// What a body costs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyCost {
    /// The body, or a character's.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// Its work in a tick, averaged over about the last second that it was simulated.
    pub work: f32,
    /// Whether the work budget is slowing it.
    pub throttled: bool,
}

/// Why a body is being simulated, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WakeReason {
    /// It is static, asleep or suspended.
    NotAwake,
    /// It moves, or did less than half a second ago.
    Moving,
    /// Its vehicle or one of its controllers is at work.
    Driven,
    /// It is at rest, but touches or is joined to something that is not.
    Neighbour,
    /// It or its world does not allow sleep.
    SleepForbidden,
    /// It would be awake, but the work budget is holding it.
    Throttled,
}

/// What the simulation knows of a body beyond its definition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodyInspection {
    /// Why it is awake.
    pub wake_reason: WakeReason,
    /// As in [`BodyCost::work`].
    pub work: f32,
    /// What touches it.
    pub touching: Vec<BodyPart>,
}

impl World {
    /// Up to `count` bodies that are awake or throttled, the costliest first.
    pub fn costliest_bodies(&self, count: usize) -> Result<Vec<BodyCost>> {
        let (simulation, scene) = self.settled()?;
        let mut costs: Vec<_> = simulation.costs(&scene).collect();
        costs.sort_by(|a, b| b.work.total_cmp(&a.work));
        costs.truncate(count);
        Ok(costs)
    }

    /// Why a body, or a character's, is awake, what it costs and what touches it.
    pub fn inspect_body(&self, body: BodyId) -> Result<BodyInspection> {
        let (simulation, scene) = self.settled()?;
        scene.named(body).ok_or(Error::StaleHandle("body"))?;
        Ok(simulation.inspect(&scene, body))
    }

    /// A hash of every pose and velocity. The same calls give the same hash, on any machine and thread count.
    pub fn state_hash(&self) -> Result<u64> {
        let (simulation, scene) = self.settled()?;
        Ok(simulation.state_hash(&scene))
    }
}
