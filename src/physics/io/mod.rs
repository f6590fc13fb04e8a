//! A simulation's input and output: edits go in, and reports, snapshots and recordings come out.
//!
//! Invariant: between steps, the scene has every body where the simulation does.

mod apply;
pub(super) mod format;
mod inspect;
mod publish;
mod recorder;
mod snapshot;

use std::collections::BTreeMap;

use self::apply::Editor;
pub use self::inspect::{BodyCost, BodyInspection, WakeReason};
pub(crate) use self::recorder::Recorder;
pub use self::recorder::RecordingStatus;
pub(crate) use self::snapshot::{FINGERPRINT, Snapshot};
use super::WorldSettings;
use super::bodies::Activity;
use super::edit::Edit;
use super::scene::{Scene, holds};
use super::simulation::Simulation;
use crate::Result;
use crate::error::ensure;

/// A simulation, with what waits to go into it and what records it. A world has one, and so has a replay.
#[derive(Debug, Default)]
pub(crate) struct Engine {
    /// Edits that have been handed over, and wait to be applied.
    pub inbox: Vec<Edit>,
    pub recorder: Recorder,
    pub must_panic: bool,
    pub simulation: Simulation,
    /// For pages and recordings.
    pub group_names: BTreeMap<u32, String>,
}

impl Engine {
    pub fn new(settings: WorldSettings) -> Self {
        let mut engine = Self::default();
        engine.simulation.settings = settings;
        engine
    }

    pub fn apply_inbox(&mut self, scene: &mut Scene) {
        let mut settings = self.simulation.settings;
        let (waker, glides, _) = self.simulation.split();
        let mut editor = Editor { scene, settings: &mut settings, waker, glides };
        for edit in self.inbox.drain(..) {
            if self.recorder.is_running() {
                self.recorder.edit(&edit);
            }
            editor.apply(edit);
        }
        self.simulation.settings = settings;
    }

    /// Checks the scene, the simulation, and that they agree.
    pub fn validate(&self, scene: &Scene) -> Result<()> {
        scene.validate()?;
        self.simulation.validate(scene)?;
        for sim in self.simulation.bodies.all() {
            let (collider, is_suspended) = (&scene[sim.body], sim.activity == Activity::Suspended);
            ensure!(
                collider.pose == sim.pose && collider.suspended == is_suspended,
                "queries see an old body {}",
                sim.body
            );
            ensure!(holds(&scene.moving.aabb(sim.body), &sim.aabb(collider)), "queries would miss body {}", sim.body);
        }
        Ok(())
    }

    pub fn step(&mut self, scene: &Scene, seconds: f32) {
        assert!(!self.must_panic, "a fault was injected");
        debug_assert!(self.inbox.is_empty() && scene.is_indexed());
        self.simulation.step(scene, seconds);
    }
}
