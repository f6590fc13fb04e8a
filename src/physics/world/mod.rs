//! The world as callers see it.
//!
//! It has three parts, locked in this order: the [`Engine`], which a step holds throughout; the [`Scene`], which
//! queries read; and the [`Ledger`], which answers getters and queues edits. So only steps wait for steps.

mod bodies;
mod character_commands;
mod characters;
mod compounds;
mod draw;
mod drives;
mod explosion;
mod fittings;
mod history;
mod inspect;
mod joints;
mod ledger;
mod motion;
mod queries;
mod query;
mod record;
mod slide;
mod state;
mod survey;
mod validate;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub use self::draw::{DrawFlags, Drawn};
pub use self::explosion::Explosion;
use self::history::History;
use self::ledger::Ledger;
pub use self::query::{Query, QueryFilter, WorldHit};
pub use self::state::WorldState;
use super::edit::Edit;
use super::io::Engine;
use super::scene::Scene;
use super::{BodyId, ContactHooks, MAX_STEP_SECONDS, Statistics, StepReport, WorldSettings};
use crate::error::check_range;
use crate::{Error, Result};

/// A longer queue is applied at once, so that memory stays flat while nobody steps.
const LONGEST_QUEUE: usize = 4096;

/// Bodies, joints and characters that move together.
///
/// Any thread may call any method at any time. A getter returns what was just set. A query never waits for the
/// solver, and sees every earlier edit unless a step is under way, in which case it sees the world as that step began.
#[derive(Debug)]
pub struct World {
    engine: Mutex<Engine>,
    scene: RwLock<Scene>,
    ledger: Mutex<Ledger>,
    /// Locked last of all.
    history: Mutex<History>,
    /// Whether the scene lags behind the ledger.
    scene_is_stale: AtomicBool,
    is_stepping: AtomicBool,
    has_failed: AtomicBool,
}

impl World {
    /// An empty world.
    pub fn new(settings: WorldSettings) -> Result<Self> {
        static NEXT_TAG: AtomicU32 = AtomicU32::new(1);
        settings.validate()?;
        Ok(Self {
            engine: Mutex::new(Engine::new(settings)),
            scene: RwLock::default(),
            ledger: Mutex::new(Ledger::new(NEXT_TAG.fetch_add(1, Ordering::Relaxed), settings)),
            history: Mutex::default(),
            scene_is_stale: AtomicBool::new(false),
            is_stepping: AtomicBool::new(false),
            has_failed: AtomicBool::new(false),
        })
    }

    /// The current settings.
    pub fn settings(&self) -> WorldSettings {
        self.ledger.lock().settings
    }

    /// Changes the settings.
    pub fn set_settings(&self, settings: WorldSettings) -> Result<()> {
        self.update_settings(|current| *current = settings)
    }

    pub(crate) fn update_settings(&self, change: impl FnOnce(&mut WorldSettings)) -> Result<()> {
        self.edit(|ledger| {
            let mut settings = ledger.settings;
            change(&mut settings);
            settings.validate()?;
            ledger.settings = settings;
            ledger.queue.push(Edit::Settings(Box::new(settings)));
            Ok(())
        })
    }

    /// Names the static, upright height field that things hover over, and from under which characters are rescued.
    pub fn set_terrain(&self, body: Option<BodyId>) -> Result<()> {
        self.edit(|ledger| {
            if let Some(body) = body {
                let shape = &ledger.body(body)?.def.shape;
                shape.as_height_field().ok_or_else(|| Error::invalid("the terrain must be a height field"))?;
            }
            ledger.queue.push(Edit::Terrain(body));
            Ok(())
        })
    }

    /// Sets what is asked about the bodies that are `hooked`. This waits for a step that is under way.
    pub fn set_contact_hooks(&self, hooks: Option<Arc<dyn ContactHooks>>) {
        self.engine.lock().simulation.hooks.live = hooks;
    }

    /// Advances by `seconds`, in equal ticks of at most about 1/55 s by default, and fills `report` with what happened.
    ///
    /// A step of no time only applies the queued edits.
    pub fn step(&self, seconds: f32, report: &mut StepReport) -> Result<()> {
        check_range("a step's length", seconds, 0.0, MAX_STEP_SECONDS)?;
        let mut engine = self.engine.lock();
        let _watch = self.watch_for_panic()?;
        let started = Instant::now();
        self.renew_history(&mut engine);
        let mut scene = self.apply_edits(&mut engine);
        scene.index();
        self.history.lock().begin_step(seconds);
        engine.simulation.hooks.answers.clear();
        self.is_stepping.store(true, Ordering::SeqCst);
        let edit_time = started.elapsed();

        engine.step(&RwLockWriteGuard::downgrade(scene), seconds);

        let started = Instant::now();
        let mut scene = self.scene.write();
        self.is_stepping.store(false, Ordering::SeqCst);
        engine.publish(&mut scene, report);
        self.history.lock().end_step(&engine);
        let mut ledger = self.ledger.lock();
        ledger.absorb(report, engine.statistics(&scene));
        ledger.statistics.times.edits = edit_time;
        ledger.statistics.times.publish += started.elapsed();
        Ok(())
    }

    /// The size of the world and the cost of its last step.
    pub fn statistics(&self) -> Statistics {
        self.ledger.lock().statistics()
    }

    /// Runs a change against the ledger, which must either queue its edits or refuse and change nothing.
    #[inline]
    fn edit<T>(&self, change: impl FnOnce(&mut Ledger) -> Result<T>) -> Result<T> {
        let mut ledger = self.usable_ledger()?;
        let result = change(&mut ledger)?;
        self.scene_is_stale.store(true, Ordering::Release);
        if ledger.queue.len() >= LONGEST_QUEUE {
            drop(ledger);
            self.catch_up(false);
        }
        Ok(result)
    }

    #[inline]
    fn usable_ledger(&self) -> Result<MutexGuard<'_, Ledger>> {
        self.check_health()?;
        Ok(self.ledger.lock())
    }

    /// The scene with every earlier edit in it, unless a step is under way.
    #[inline]
    fn current_scene(&self) -> Result<RwLockReadGuard<'_, Scene>> {
        if self.scene_is_stale.load(Ordering::Acquire) {
            self.catch_up(true);
        }
        self.check_health()?;
        Ok(self.scene.read())
    }

    #[cold]
    fn catch_up(&self, must_index: bool) {
        while !self.is_stepping.load(Ordering::SeqCst) {
            let Some(mut engine) = self.engine.try_lock_for(Duration::from_micros(100)) else { continue };
            let Ok(_watch) = self.watch_for_panic() else { return };
            let mut scene = self.apply_edits(&mut engine);
            if must_index || scene.unindexed_len() > 2 * scene.len() {
                scene.index();
            } else if !scene.is_indexed() {
                self.scene_is_stale.store(true, Ordering::Release);
            }
            return;
        }
    }

    /// Waits for any step, and brings the simulation up to date.
    fn settled(&self) -> Result<(MutexGuard<'_, Engine>, RwLockReadGuard<'_, Scene>)> {
        let mut engine = self.engine.lock();
        let _watch = self.watch_for_panic()?;
        let mut scene = self.apply_edits(&mut engine);
        scene.index();
        Ok((engine, RwLockWriteGuard::downgrade(scene)))
    }

    /// Results do not depend on when this is called, or how often.
    fn apply_edits(&self, engine: &mut Engine) -> RwLockWriteGuard<'_, Scene> {
        let mut scene = self.scene.write();
        {
            let mut ledger = self.ledger.lock();
            ledger.hand_over(&mut engine.inbox);
            self.scene_is_stale.store(false, Ordering::Release);
        }
        self.history.lock().note(&engine.inbox);
        engine.apply_inbox(&mut scene);
        scene
    }

    /// Applies the edits with the ledger kept locked, so that it and the simulation agree.
    fn agreed(&self, engine: &mut Engine) -> (RwLockWriteGuard<'_, Scene>, MutexGuard<'_, Ledger>) {
        let (mut scene, mut ledger) = (self.scene.write(), self.ledger.lock());
        ledger.hand_over(&mut engine.inbox);
        self.history.lock().note(&engine.inbox);
        engine.apply_inbox(&mut scene);
        scene.index();
        (scene, ledger)
    }

    #[inline]
    fn check_health(&self) -> Result<()> {
        if self.has_failed.load(Ordering::Relaxed) { Err(Error::WorldFailed) } else { Ok(()) }
    }

    fn watch_for_panic(&self) -> Result<PanicWatch<'_>> {
        self.check_health()?;
        Ok(PanicWatch(self))
    }

    /// Makes the next step panic, so that a host can test how it recovers.
    #[doc(hidden)]
    pub fn inject_fault(&self) {
        self.engine.lock().must_panic = true;
    }
}

/// Marks the world as failed if a panic leaves it half changed.
struct PanicWatch<'a>(&'a World);

impl Drop for PanicWatch<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.has_failed.store(true, Ordering::SeqCst);
        }
    }
}
