//! Looking inside a running world. These calls wait for a step that is under way.

use super::World;
use crate::physics::{BodyCost, BodyId, BodyInspection, ContactPoint};
use crate::{Error, Result};

impl World {
    /// Up to `count` bodies that are awake, throttled or have just been charged for an edit, the costliest first.
    pub fn costliest_bodies(&self, count: usize) -> Result<Vec<BodyCost>> {
        let (engine, scene) = self.settled()?;
        let mut costs: Vec<_> = engine.costs(&scene).collect();
        costs.sort_by(|a, b| b.work.total_cmp(&a.work));
        costs.truncate(count);
        Ok(costs)
    }

    /// Why a body, or a character's, is awake, what it costs and what touches it.
    pub fn inspect_body(&self, body: BodyId) -> Result<BodyInspection> {
        let (engine, scene) = self.settled()?;
        scene.named(body).ok_or(Error::StaleHandle("body"))?;
        Ok(engine.inspect(&scene, body))
    }

    /// The points of a body's contacts with solid bodies. Some may not yet touch.
    pub fn contacts(&self, body: BodyId) -> Result<Vec<ContactPoint>> {
        let (engine, scene) = self.settled()?;
        scene.named(body).ok_or(Error::StaleHandle("body"))?;
        Ok(engine.simulation.contacts.points_of(body.index(), &scene, &engine.simulation.bodies))
    }

    /// A hash of every pose and velocity. The same calls give the same hash, on any machine and thread count.
    pub fn state_hash(&self) -> Result<u64> {
        let (engine, scene) = self.settled()?;
        Ok(engine.simulation.state_hash(&scene))
    }
}
