//! Keeping a tick within its work budget, by letting the costliest islands run only in turn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::graph::Fate;
use super::{Islands, activate, deactivate};
use crate::Result;
use crate::error::ensure;
use crate::physics::Notice;
use crate::physics::bodies::{Activity, Bodies};
use crate::physics::contacts::{CRUSH, Contacts, WORK_PER_PAIR};
use crate::physics::scene::Scene;
use crate::physics::tick::{Outbox, Tick};

/// Once over budget, islands are throttled until the rest fit this share of it. The throttled ones share the remainder.
const FREE_SHARE: f64 = 0.6;
/// Nothing is held for longer than this, so it is soon back once the load has gone.
const LONGEST_HOLD_TICKS: u64 = 275;
/// A body in a crush tries again after this many ticks, and up to as many more, so that not all try at once.
const JAM_TICKS: u64 = 55;
/// A body that is throttled again within this many ticks of its release is not reported again.
const QUIET_TICKS: u64 = 550;

#[derive(Debug, Default)]
pub(crate) struct Budget {
    /// The tick at which each throttled body is released, and the body. Some may have been destroyed since.
    held: BinaryHeap<Reverse<(u64, u32)>>,
    throttled: u32,
    /// The latest tick.
    now: u64,
    /// The tick up to which the throttled islands' share has been promised.
    promised_until: u64,
    costliest: Vec<u32>,
    /// The last tick in which a crush was reported.
    crush_reported_at: Option<u64>,
}

impl Islands {
    /// Decides which islands must wait after this tick, and returns the work of all.
    pub fn charge(&mut self, tick: &Tick<'_>, bodies: &Bodies, outbox: &mut Outbox) -> u64 {
        let islands = &mut self.graph.islands;
        let (total, budget) = (islands.iter().map(|island| island.work).sum(), u64::from(tick.settings.work_budget));
        if budget == 0 || total <= budget {
            return total;
        }
        let (free, now) = ((FREE_SHARE * budget as f64) as u64, self.budget.now);
        let Budget { costliest, promised_until, .. } = &mut self.budget;
        costliest.clear();
        costliest.extend(0..islands.len() as u32);
        costliest.sort_unstable_by_key(|&island| (Reverse(islands[island as usize].work), island));
        let (start, mut owed) = ((*promised_until).max(now), 0);
        for &island in costliest.iter() {
            let island = &mut islands[island as usize];
            if total - owed <= free {
                break;
            }
            if island.fate == Fate::Run && !island.is_inert {
                owed += island.work;
                *promised_until = (start + owed.div_ceil(budget - free)).min(now + LONGEST_HOLD_TICKS);
                island.fate = Fate::Throttle { until_tick: *promised_until + 1 };
                if bodies[island.first_body].released_at.is_none_or(|tick| tick + QUIET_TICKS < now) {
                    outbox.notices.push(Notice::Throttled(tick.scene[island.first_body].id));
                }
            }
        }
        total
    }
}

impl Budget {
    /// How many bodies are being held.
    pub fn throttled(&self) -> u32 {
        self.throttled
    }

    /// Starts a tick, by letting go the bodies whose turn has come.
    pub fn release_due(&mut self, tick: &Tick<'_>, bodies: &mut Bodies, contacts: &mut Contacts) {
        self.now = tick.clock.ticks;
        while let Some(&Reverse((until_tick, body))) = self.held.peek()
            && (until_tick <= self.now || tick.settings.work_budget == 0 || self.throttled == 0)
        {
            self.held.pop();
            if bodies.get(body).is_some_and(|sim| sim.activity == Activity::Throttled { until_tick }) {
                self.release(bodies, contacts, body);
            }
        }
    }

    /// Lets a body go, if it is throttled.
    pub fn release(&mut self, bodies: &mut Bodies, contacts: &mut Contacts, body: u32) {
        if let Some(sim) = bodies.get_mut(body).filter(|sim| sim.is_throttled()) {
            sim.released_at = Some(self.now);
            self.throttled -= 1;
            activate(bodies, contacts, body);
        }
    }

    pub(super) fn validate(&self, bodies: &Bodies) -> Result<()> {
        let (held, mut throttled): (FxHashSet<_>, _) = (self.held.iter().map(|entry| entry.0).collect(), 0);
        for sim in bodies.all() {
            if let Activity::Throttled { until_tick } = sim.activity {
                ensure!(held.contains(&(until_tick, sim.body)), "body {} would be held for ever", sim.body);
                throttled += 1;
            }
        }
        ensure!(throttled == self.throttled, "the throttled bodies are miscounted");
        Ok(())
    }

    pub(super) fn hold(
        &mut self,
        scene: &Scene,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        body: u32,
        until_tick: u64,
    ) {
        deactivate(scene, bodies, contacts, body, Activity::Throttled { until_tick });
        self.held.push(Reverse((until_tick, body)));
        self.throttled += 1;
    }

    pub(super) fn hold_jammed(
        &mut self,
        scene: &Scene,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        outbox: &mut Outbox,
    ) {
        while let Some(body) = contacts.broad.jammed.pop() {
            let sim = &mut bodies[body];
            sim.forget_fat_box();
            sim.work = sim.work.max((CRUSH * WORK_PER_PAIR) as f32);
            if bodies.is_awake(body) {
                self.hold(scene, bodies, contacts, body, self.now + JAM_TICKS + u64::from(body) % JAM_TICKS);
                outbox.stopped.push(body);
            }
            if self.crush_reported_at.is_none_or(|tick| tick + QUIET_TICKS < self.now) {
                self.crush_reported_at = Some(self.now);
                outbox.notices.push(Notice::Throttled(scene[body].id));
            }
        }
    }
}
