//! Saving a world and restoring it, in memory or as bytes.

use std::sync::atomic::Ordering;

use super::World;
use super::ledger::{BodyRecord, CharacterRecord, Ledger, Record};
use crate::Result;
use crate::physics::io::format::{Entry, damaged};
use crate::physics::io::{Engine, Recorder, Snapshot};
use crate::physics::replay::Definitions;
use crate::physics::scene::{Role, Scene};
use crate::physics::simulation::Simulation;
use crate::physics::{BodyId, JointId, Replay, WorldSettings};

/// All of a world, between two steps. The default is an empty world with the default settings.
///
/// ```
/// # use heft::{collision::Shape, math::Pose, physics::*};
/// # let (world, mut report) = (World::new(WorldSettings::default())?, StepReport::default());
/// let ball = world.create_body(BodyDef::new(BodyKind::Dynamic, Shape::sphere(0.5)?, Pose::IDENTITY))?;
/// let mut state = WorldState::default();
/// world.save(&mut state)?;
/// world.step(1.0, &mut report)?;
/// world.restore(&WorldState::from_bytes(&state.to_bytes())?)?;
/// assert_eq!(world.body_state(ball)?.pose, Pose::IDENTITY);
/// # Ok::<(), heft::Error>(())
/// ```
#[derive(Debug)]
pub struct WorldState {
    simulation: Simulation,
    scene: Scene,
    ledger: Ledger,
}

impl Default for WorldState {
    fn default() -> Self {
        Self {
            simulation: Simulation::default(),
            scene: Scene::default(),
            ledger: Ledger::new(0, WorldSettings::default()),
        }
    }
}

impl WorldState {
    /// The state with its shapes, in the format of a recording that has no step.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut recorder = Recorder::in_memory();
        recorder.snapshot(self.snapshot());
        recorder.into_bytes(Some(self.simulation.state_hash(&self.scene)))
    }

    /// Reads what this or any earlier release wrote.
    ///
    /// The contacts that another release had found are left out. They are found again, so their touches begin again,
    /// and the bits that follow differ.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (simulation, scene, definitions) = Replay::new(bytes)?.into_saved_world()?;
        let ledger = Ledger::of(&simulation, &scene, definitions).map_err(damaged)?;
        Ok(Self { simulation, scene, ledger })
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        self.ledger.snapshot(&self.simulation, &self.scene)
    }
}

impl Ledger {
    fn of(simulation: &Simulation, scene: &Scene, definitions: Definitions) -> Result<Self> {
        let Definitions { mut bodies, mut joints, handles: [of_bodies, of_joints] } = definitions;
        let mut ledger = Self::new(0, simulation.settings);
        ledger.records.fill(of_bodies, |handle| {
            let collider = scene.named(BodyId::from_bits(handle))?;
            if collider.role == Role::Character {
                let state = simulation.crowd.get(collider.id.index()).controller.state();
                return Some(Record::Character(CharacterRecord { state, edited_in: 0 }));
            }
            let (mut def, sim) = (bodies.remove(&collider.id)?, simulation.bodies.get(collider.id.index()));
            (def.pose, def.asleep) =
                (collider.pose, sim.is_some_and(|sim| sim.role == Role::Dynamic && sim.is_asleep()));
            Some(Record::Body(BodyRecord::new(def)))
        })?;
        ledger.joints.fill(of_joints, |handle| joints.remove(&JointId::from_bits(handle)))?;
        for (handle, def) in ledger.joints.iter() {
            def.bodies().for_each(|body| ledger.joints_of.entry(body).or_default().push(JointId::from_bits(handle)));
        }
        ledger.validate(simulation, scene)?;
        Ok(ledger)
    }

    /// As `copy_from`, but move timestamps never go back.
    fn restore(&mut self, saved: &Self) {
        let timestamp = |(handle, record): (u64, &Record)| {
            let Ok(Record::Body(now)) = self.records.get(handle) else { return None };
            let Record::Body(then) = record else { return None };
            Some(now.move_timestamp + u64::from(now.def.pose != then.def.pose))
        };
        let timestamps: Vec<_> = saved.records.iter().map(timestamp).collect();
        self.copy_from(saved);
        for ((_, record), timestamp) in self.records.iter_mut().zip(timestamps) {
            if let (Record::Body(record), Some(timestamp)) = (record, timestamp) {
                record.move_timestamp = timestamp;
            }
        }
    }
}

impl World {
    /// Copies the world into `state`, whose memory is used again. Shapes are shared and not copied.
    pub fn save(&self, state: &mut WorldState) -> Result<()> {
        let mut engine = self.engine.lock();
        let _watch = self.watch_for_panic()?;
        self.save_locked(&mut engine, state);
        Ok(())
    }

    pub(super) fn save_locked(&self, engine: &mut Engine, state: &mut WorldState) {
        let (scene, ledger) = self.agreed(engine);
        state.simulation.clone_from(&engine.simulation);
        state.scene.clone_from(&scene);
        state.ledger.copy_from(&ledger);
    }

    /// Makes this world the one that was saved, so that the same calls give the same handles, events and bits again.
    ///
    /// The saved world's handles are good in this one, whichever world that was. Those that were given out since must
    /// be forgotten, as they will be given out again. The change is not reported, and `threads`, `wide_vectors` and
    /// the hooks stay as they are. A world that has failed is well again.
    pub fn restore(&self, state: &WorldState) -> Result<()> {
        let mut engine = self.engine.lock();
        let (mut scene, mut ledger) = (self.scene.write(), self.ledger.lock());
        if self.has_failed.swap(false, Ordering::SeqCst) {
            let hooks = engine.simulation.hooks.live.take();
            (engine.simulation, engine.must_panic) = (Simulation::default(), false);
            engine.simulation.hooks.live = hooks;
            engine.inbox.clear();
            self.is_stepping.store(false, Ordering::SeqCst);
        }
        let _watch = self.watch_for_panic()?;
        let WorldSettings { threads, wide_vectors, .. } = ledger.settings;
        engine.simulation.clone_from(&state.simulation);
        scene.clone_from(&state.scene);
        ledger.queue.clear();
        ledger.restore(&state.ledger);
        ledger.settings = WorldSettings { threads, wide_vectors, ..ledger.settings };
        engine.simulation.settings = ledger.settings;
        self.history.lock().clear();
        if engine.recorder.is_running() {
            let snapshot = ledger.snapshot(&engine.simulation, &scene);
            engine.recorder.push(&Entry::Restart);
            engine.recorder.snapshot(snapshot);
        }
        Ok(())
    }
}
