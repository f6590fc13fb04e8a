//! Checking a whole world: its structures, and that the getters answer what the simulation holds.

use super::World;
use super::ledger::{BodyRecord, Ledger, Record};
use crate::Result;
use crate::error::ensure;
use crate::physics::bodies::{Activity, BodySim};
use crate::physics::scene::{Collider, Role, Scene};
use crate::physics::simulation::Simulation;
use crate::physics::tick::NONE;
use crate::physics::{BodyId, JointId};

impl World {
    /// Checks the world's invariants, and names the first that is broken in [`Error::Inconsistent`](crate::Error).
    ///
    /// It is for tests and bug reports: it waits for a step that is under way, visits everything, and changes nothing.
    pub fn validate(&self) -> Result<()> {
        let mut engine = self.engine.lock();
        let _watch = self.watch_for_panic()?;
        let (scene, ledger) = self.agreed(&mut engine);
        engine.validate(&scene)?;
        ledger.validate(&engine.simulation, &scene)
    }
}

impl Ledger {
    fn awaits_step(&self, edited_in: u64) -> bool {
        edited_in > self.stepped_batch || self.stepped_batch == 0
    }

    pub(super) fn validate(&self, simulation: &Simulation, scene: &Scene) -> Result<()> {
        self.records.validate()?;
        self.joints.validate()?;
        ensure!(self.settings == simulation.settings, "the getters have other settings");
        ensure!(self.records.len() == scene.colliders().count(), "the getters know another number of bodies");
        for (id, record) in self.records.iter().map(|(handle, record)| (BodyId::from_bits(handle), record)) {
            let agrees = scene.named(id).is_some_and(|collider| match record {
                Record::Body(record) => {
                    let sim = simulation.bodies.get(id.index());
                    record.has_place_of(collider) && (self.awaits_step(record.edited_in) || record.has_motion_of(sim))
                }
                Record::Character(record) => {
                    let is_there = record.state.position == collider.pose.position;
                    collider.role == Role::Character && (self.awaits_step(record.edited_in) || is_there)
                }
            });
            let motion = || simulation.bodies.get(id.index()).map(|sim| (sim.activity, sim.pose, sim.linear_velocity));
            ensure!(agrees, "the getters are wrong about body {}, with {:?}: {record:?}", id.index(), motion());
        }
        ensure!(self.joints.len() == simulation.joints.len(), "the getters know another number of joints");
        for (id, def) in self.joints.iter().map(|(handle, def)| (JointId::from_bits(handle), def)) {
            let ends = [def.body_a.map_or(NONE, BodyId::index), def.body_b.index()];
            let is_listed =
                def.bodies().all(|body| self.joints_of.get(&body).is_some_and(|joints| joints.contains(&id)));
            ensure!(is_listed && simulation.joints.bodies_of(id) == Some(ends), "the getters are wrong about {id:?}");
        }
        Ok(())
    }
}

impl BodyRecord {
    fn has_place_of(&self, collider: &Collider) -> bool {
        let def = &self.def;
        (Role::from(def.kind), def.pose, def.suspended) == (collider.role, collider.pose, collider.suspended)
            && def.shape.ptr_eq(&collider.shape)
    }

    /// The getters show an edit's likely effect on this until the next step. A throttled body shows no velocity.
    fn has_motion_of(&self, sim: Option<&BodySim>) -> bool {
        let velocities = [self.def.linear_velocity, self.def.angular_velocity];
        sim.is_none_or(|sim| {
            let sleeps = sim.role == Role::Dynamic && sim.is_asleep();
            (sim.is_throttled() || velocities == [sim.linear_velocity, sim.angular_velocity])
                // An edit of its neighbour may have woken it since.
                && (self.def.asleep == sleeps || sim.activity == Activity::Awake && sim.still_seconds == 0.0)
        })
    }
}
