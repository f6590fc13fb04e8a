//! The state that only a step touches, and the order of a step's phases.

mod apply;
mod batches;
mod body_sim;
mod broad;
mod budget;
mod carry;
mod characters;
mod collect;
mod glide;
mod inspect;
mod integrate;
mod islands;
mod joints;
mod leaves;
mod manifolds;
mod narrow;
mod pairs;
mod publish;
mod relief;
mod seams;
mod sleep;
mod snapshot;
mod touches;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use self::batches::Batches;
use self::body_sim::Bodies;
use self::broad::BroadPhase;
use self::budget::Budget;
use self::carry::Carriers;
use self::characters::Character;
use self::glide::Glides;
use self::islands::Islands;
use self::joints::Joints;
use self::narrow::NarrowOutput;
use self::pairs::Pairs;
use super::drive::{Drive, Land};
use super::edit::Edit;
use super::pool::{Executor, PoolHandle};
use super::record::Recorder;
use super::scene::Scene;
use super::{BodyId, Notice, PhaseTimes, TouchEvent, WorldSettings};
use crate::collision::HeightField;
use crate::math::simd::VectorPath;

/// A step is divided into at least this many ticks for each second.
const TICKS_PER_SECOND: f32 = 55.0;
/// A step may overrun a whole number of ticks by this share of one, so that a rounded 1/11 s still makes five.
const TICK_TOLERANCE: f32 = 0.02;
/// With less work than this in a tick, waking a second thread costs more than it gives.
const LEAST_SHARED_WORK: u64 = 4000;
/// How many bodies, or pairs, a thread takes at a time.
const CHUNK: usize = 128;

/// Stands for no index.
const NONE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(crate) struct Simulation {
    /// Edits that have been handed over, and wait to be applied.
    pub inbox: Vec<Edit>,
    pub must_panic: bool,
    pub recorder: Recorder,
    settings: WorldSettings,
    terrain: Option<BodyId>,
    sims: Bodies,
    /// The drives of static bodies, which act again once those are dynamic.
    parked_drives: FxHashMap<u32, Box<Drive>>,
    characters: Vec<Character>,
    glides: Glides,
    carriers: Carriers,
    broad: BroadPhase,
    pairs: Pairs,
    joints: Joints,
    narrow: NarrowOutput,
    shares: Vec<integrate::Share>,
    islands: Islands,
    batches: Batches,
    budget: Budget,
    pool: PoolHandle,
    clock: Clock,
    outbox: Outbox,
    tally: Tally,
    /// Room for lists of bodies or pairs, for any phase to borrow.
    scratch: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    steps: u64,
    ticks: u64,
    step_seconds: f32,
    tick_seconds: f32,
}

/// What the next report will carry, beyond the awake bodies.
#[derive(Debug, Default)]
struct Outbox {
    stopped: Vec<u32>,
    touches: Vec<TouchEvent>,
    notices: Vec<Notice>,
    carried: snapshot::CarriedTouches,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    seconds: f32,
    ticks: u32,
    work: u64,
    last_tick_work: u64,
    simulated_body_ticks: u64,
    throttled_body_ticks: u64,
    times: PhaseTimes,
}

impl Simulation {
    pub fn new(settings: WorldSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn step(&mut self, scene: &Scene, seconds: f32) {
        assert!(!self.must_panic, "a fault was injected");
        let ticks =
            if seconds < 1.0e-6 { 0 } else { (seconds * TICKS_PER_SECOND - TICK_TOLERANCE).ceil().max(1.0) as u32 };
        let expected_work = self.tally.last_tick_work.max(4 * self.sims.awake().len() as u64);
        self.tally = Tally { seconds, ticks, ..Tally::default() };
        if ticks == 0 {
            return;
        }
        self.clock = Clock {
            steps: self.clock.steps + 1,
            step_seconds: seconds,
            tick_seconds: seconds / ticks as f32,
            ..self.clock
        };
        let scope = self.pool.scope(if expected_work < LEAST_SHARED_WORK { 1 } else { self.settings.threads });
        self.start_glides(scene);
        for tick in 1..=ticks {
            self.tick(scene, scope.executor(), tick == ticks);
        }
        self.end_glides(scene);
    }

    fn tick(&mut self, scene: &Scene, executor: Executor<'_>, is_last: bool) {
        self.clock.ticks += 1;
        self.release_throttled();
        if self.is_idle() {
            return self.islands.clear();
        }
        let mut stopwatch = Stopwatch(Instant::now());
        self.board_riders();
        self.find_contacts(scene, executor, &mut stopwatch);

        self.build_islands(scene, executor);
        self.note_carried();
        self.solve(scene, executor);
        self.land_carried();
        stopwatch.lap(&mut self.tally.times.solver);

        self.move_characters(scene, executor, is_last);
        stopwatch.lap(&mut self.tally.times.characters);

        self.report_touches(scene, is_last);
        self.retire_pairs(scene);
        self.break_joints();
        self.stop_bodies(scene);
        stopwatch.lap(&mut self.tally.times.publish);
    }

    /// Finds the contacts of the awake bodies, then of those that they wake, and so on.
    fn find_contacts(&mut self, scene: &Scene, executor: Executor<'_>, stopwatch: &mut Stopwatch) {
        self.narrow.clear();
        self.islands.clear();
        let (mut first_body, mut first_pair) = (0, 0);
        while first_body < self.sims.awake().len() {
            self.apply_forces(scene, executor, first_body);
            self.find_pairs(scene, executor);
            first_body = self.sims.awake().len();
            stopwatch.lap(&mut self.tally.times.broad_phase);

            self.collide_pairs(scene, executor, first_pair);
            first_pair = self.pairs.active().len();
            self.wake_touched();
            stopwatch.lap(&mut self.tally.times.narrow_phase);
        }
    }

    fn is_idle(&self) -> bool {
        self.sims.awake().is_empty() && self.characters.iter().all(Character::is_resting)
    }

    fn vector_path(&self) -> VectorPath {
        if self.settings.wide_vectors { VectorPath::widest() } else { VectorPath::BASELINE }
    }
}

struct Stopwatch(Instant);

impl Stopwatch {
    fn lap(&mut self, total: &mut Duration) {
        let now = Instant::now();
        *total += now - std::mem::replace(&mut self.0, now);
    }
}

/// The terrain and the water.
#[derive(Clone, Copy)]
struct Ground<'a> {
    terrain: Option<(&'a HeightField, glam::DVec3)>,
    /// Stands for the ground where there is no terrain.
    floor: f64,
    water_level: f64,
}

impl<'a> Ground<'a> {
    fn new(scene: &'a Scene, terrain: Option<BodyId>, settings: &WorldSettings) -> Self {
        let collider = terrain.and_then(|id| scene.named(id));
        let terrain = collider.and_then(|collider| Some((collider.shape.as_height_field()?, collider.pose.position)));
        Self { terrain, floor: f64::from(settings.bounds.min.z), water_level: settings.water_level }
    }
}

impl Land for Ground<'_> {
    fn ground_height(&self, x: f64, y: f64) -> f64 {
        self.terrain
            .map_or(self.floor, |(field, at)| at.z + f64::from(field.height_at((x - at.x) as f32, (y - at.y) as f32)))
    }

    fn water_level(&self) -> f64 {
        self.water_level
    }
}
