//! The state that only a step touches, and the order of a step's phases.

use std::time::{Duration, Instant};

use super::bodies::Bodies;
use super::contacts::{Contacts, Hooks};
use super::crowd::Crowd;
use super::fittings::Fittings;
use super::glides::Glides;
use super::islands::{Islands, wake_touched};
use super::joints::Joints;
use super::pool::PoolHandle;
use super::price;
use super::scene::Scene;
use super::tick::{Clock, Outbox, Tick};
use super::waker::Waker;
use super::work::Meter;
use super::{PhaseTimes, WorldSettings};
use crate::Result;
use crate::lasting::lasting;

/// A step may overrun a whole number of ticks by this share of one, so that a rounded 1/11 s still makes five.
const TICK_TOLERANCE: f32 = 0.02;
/// With less work than this in a tick, waking a second thread costs more than it gives.
const LEAST_SHARED_WORK: u64 = 8000;

#[derive(Debug, Default)]
pub(crate) struct Simulation {
    pub settings: WorldSettings,
    pub bodies: Bodies,
    pub joints: Joints,
    pub contacts: Contacts,
    pub islands: Islands,
    pub crowd: Crowd,
    pub glides: Glides,
    pub fittings: Fittings,
    pub outbox: Outbox,
    pub hooks: Hooks,
    pub tally: Tally,
    meter: Meter,
    pub clock: Clock,
    pool: PoolHandle,
}

lasting!(Simulation { settings bodies joints contacts islands crowd glides fittings outbox clock } { hooks tally meter pool });

/// What the last step came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub seconds: f32,
    pub ticks: u32,
    pub work: u64,
    last_tick_work: u64,
    pub simulated_body_ticks: u64,
    pub throttled_body_ticks: u64,
    pub times: PhaseTimes,
}

impl Simulation {
    pub fn step(&mut self, scene: &Scene, seconds: f32) {
        let settings = &{ self.settings };
        let ticks = (seconds * settings.tuning.tick_rate - TICK_TOLERANCE).ceil().max(1.0) as u32;
        let ticks = if seconds < 1.0e-6 { 0 } else { ticks };
        let expected_work = self.tally.last_tick_work.max(u64::from(price::BODY) * self.bodies.awake().len() as u64);
        (self.tally, self.hooks.asked) = (Tally { seconds, ticks, ..Tally::default() }, 0);
        self.contacts.broad.end_summons();
        if ticks > 0 {
            self.run(scene, settings, expected_work);
        }
        self.tally.work += self.islands.budget.collect_tolls(ticks);
    }

    fn run(&mut self, scene: &Scene, settings: &WorldSettings, expected_work: u64) {
        let Tally { seconds, ticks, .. } = self.tally;
        (self.clock.steps, self.clock.tick_seconds) = (self.clock.steps + 1, seconds / ticks as f32);
        let scope = self.pool.scope(if expected_work < LEAST_SHARED_WORK { 1 } else { settings.threads });
        let (mut waker, glides, _) = self.split();
        waker.relieve_bearers();
        glides.start(scene, seconds, settings.work_budget, &mut waker);
        self.contacts.broad.end_summons();
        self.islands.budget.pay_tolls(settings.work_budget, ticks);
        for ticks_left in (0..ticks).rev() {
            self.clock.ticks += 1;
            self.tick(&Tick {
                scene,
                settings,
                clock: self.clock,
                executor: scope.executor(),
                is_last: ticks_left == 0,
            });
        }
        let (mut waker, glides, _) = self.split();
        glides.end(scene, &mut waker);
    }

    /// Lends out the structures, for a change that concerns several of them.
    pub fn split(&mut self) -> (Waker<'_>, &mut Glides, &mut Outbox) {
        let Self { settings, bodies, joints, contacts, islands, crowd, glides, fittings, outbox, .. } = self;
        islands.budget.tolls.are_kept = settings.work_budget != 0;
        (Waker { bodies, joints, contacts, budget: &mut islands.budget, crowd, fittings }, glides, outbox)
    }

    /// Checks every structure's invariants, between steps.
    pub fn validate(&self, scene: &Scene) -> Result<()> {
        let Self { bodies, joints, contacts, islands, crowd, glides, .. } = self;
        bodies.validate(scene)?;
        joints.validate(scene)?;
        contacts.validate(scene, bodies, joints, |body| glides.planned(body).is_some())?;
        islands.validate(bodies, contacts)?;
        crowd.validate(scene, bodies)?;
        self.fittings.validate(scene)?;
        glides.validate(scene)
    }

    fn tick(&mut self, tick: &Tick<'_>) {
        let Self { bodies, joints, contacts, islands, crowd, glides, fittings, hooks, outbox, tally, meter, .. } = self;
        let (mut stopwatch, known_events) = (Stopwatch(Instant::now()), contacts.events.len());
        islands.budget.begin(tick, bodies, joints, contacts, meter);
        tally.throttled_body_ticks += u64::from(islands.budget.throttled());
        if bodies.awake().is_empty() && crowd.is_resting() {
            return islands.graph.clear();
        }
        meter.proxy_pairs = if meter.budget == 0 { 0 } else { crowd.pair_count(contacts) };
        glides.carriers.board_riders(tick, bodies, joints, contacts);

        // The contacts of the awake bodies, then of those that they wake, and so on.
        bodies.begin_tick();
        contacts.found.clear();
        while bodies.awaits_forces() {
            fittings.act(tick, bodies, joints, contacts, meter);
            bodies.apply_forces(tick, &mut contacts.broad.stale);
            contacts.find_pairs(tick, bodies, joints, meter);
            stopwatch.lap(&mut tally.times.broad_phase);

            contacts.filter_pairs(tick.scene, hooks);
            contacts.collide_pairs(tick, bodies, meter);
            wake_touched(bodies, joints, contacts);
            stopwatch.lap(&mut tally.times.narrow_phase);
        }

        contacts.modify_contacts(tick.scene, bodies, hooks);
        joints.steer(tick.scene, bodies, tick.clock.tick_seconds);
        islands.admit(tick, bodies, joints, contacts, meter, outbox);
        contacts.smooth_seams(tick, bodies, &mut islands.graph.grounded);
        glides.carriers.note_carried(bodies, contacts, &mut islands.graph);
        meter.total += islands.solve(tick, bodies, joints, contacts);
        contacts.report_hits(tick, bodies, |body| islands.graph.was_solved(bodies.place(body)));
        contacts.note_moving_barriers(bodies, tick.clock.tick_seconds);
        bodies.integrate(tick, |place| islands.outcome(contacts, place));
        contacts.hold_strays(tick, bodies, joints, glides.under_way(), meter);
        glides.carriers.land_carried(tick, bodies);
        fittings.note_loads(tick, bodies, |body| islands.graph.was_solved(bodies.place(body)));
        stopwatch.lap(&mut tally.times.solver);

        let crowd_work = crowd.tick(tick, bodies, joints, contacts, glides.under_way());
        stopwatch.lap(&mut tally.times.characters);

        contacts.report_touches(tick, bodies);
        contacts.retire_pairs(tick.scene);
        Waker { bodies, joints, contacts, budget: &mut islands.budget, crowd, fittings }.break_joints(outbox);
        meter.total += contacts.found.parted.len() as u64 * u64::from(price::PARTING);
        meter.total += (contacts.events.len() - known_events) as u64 * u64::from(price::TOUCH_EVENT);
        tally.count(meter.total + crowd_work, bodies.awake().len());
        islands.stop(tick, bodies, contacts, meter, outbox);
        Waker { bodies, joints, contacts, budget: &mut islands.budget, crowd, fittings }
            .suspend_troubled(tick.scene, outbox);
        stopwatch.lap(&mut tally.times.publish);
    }
}

impl Tally {
    fn count(&mut self, work: u64, bodies: usize) {
        (self.work, self.last_tick_work) = (self.work + work, work);
        self.simulated_body_ticks += bodies as u64;
    }
}

struct Stopwatch(Instant);

impl Stopwatch {
    fn lap(&mut self, total: &mut Duration) {
        let now = Instant::now();
        *total += now - std::mem::replace(&mut self.0, now);
    }
}
