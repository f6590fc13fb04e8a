//! Keeping a tick within its work budget, by letting the costliest islands run only in turn.

use super::Simulation;
use super::body_sim::Activity;
use super::broad::CRUSH;
use super::islands::Fate;
use crate::physics::Notice;
use crate::physics::scene::Scene;

/// Once over budget, islands are throttled until the rest fit this share of it. The throttled ones share the remainder.
const FREE_SHARE: f64 = 0.6;
/// Nothing is held for longer than this, so it is soon back once the load has gone.
const LONGEST_HOLD_TICKS: u64 = 275;
/// A body in a crush tries again after this many ticks, and up to as many more, so that not all try at once.
const JAM_TICKS: u64 = 55;
/// A body that is throttled again within this many ticks of its release is not reported again.
const QUIET_TICKS: u64 = 550;
/// Bodies in a crush may add pairs until each pair could take this much of the budget.
const WORK_PER_PAIR: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Budget {
    /// The tick at which each throttled body is released, and the body. Some may have been destroyed since.
    held: std::collections::BinaryHeap<std::cmp::Reverse<(u64, u32)>>,
    pub throttled: u32,
    /// The tick up to which the throttled islands' share has been promised.
    promised_until: u64,
    costliest: Vec<u32>,
    /// The last tick in which a crush was reported.
    crush_reported_at: Option<u64>,
}

impl Simulation {
    pub(super) fn has_room_for_pairs(&self) -> bool {
        self.pairs.len() * WORK_PER_PAIR < self.settings.work_budget as usize
    }

    /// Adds up the tick's work, and decides which islands must then wait.
    pub(super) fn charge_islands(&mut self, scene: &Scene) {
        let islands = &mut self.islands.list;
        let mut work: u64 = islands.iter().map(|island| island.work).sum();
        self.tally.work += work;
        self.tally.last_tick_work = work;
        self.tally.simulated_body_ticks += self.islands.members.len() as u64;
        let budget = u64::from(self.settings.work_budget);
        if budget == 0 || work <= budget {
            return;
        }
        let (free, now) = ((FREE_SHARE * budget as f64) as u64, self.clock.ticks);
        let Budget { costliest, promised_until, .. } = &mut self.budget;
        costliest.clear();
        costliest.extend(0..islands.len() as u32);
        costliest.sort_unstable_by_key(|&island| (std::cmp::Reverse(islands[island as usize].work), island));
        let (start, mut owed) = ((*promised_until).max(now), 0);
        for &island in costliest.iter() {
            let island = &mut islands[island as usize];
            if work <= free {
                break;
            }
            if island.fate == Fate::Run && !island.is_inert {
                (work, owed) = (work - island.work, owed + island.work);
                *promised_until = (start + owed.div_ceil(budget - free)).min(now + LONGEST_HOLD_TICKS);
                island.fate = Fate::Throttle { until_tick: *promised_until + 1 };
                if self.sims[island.first_body].released_at.is_none_or(|tick| tick + QUIET_TICKS < now) {
                    self.outbox.notices.push(Notice::Throttled(scene[island.first_body].id));
                }
            }
        }
    }

    pub(super) fn hold(&mut self, scene: &Scene, body: u32, until_tick: u64) {
        self.deactivate(scene, body, Activity::Throttled { until_tick });
        self.budget.held.push(std::cmp::Reverse((until_tick, body)));
        self.budget.throttled += 1;
    }

    pub(super) fn hold_jammed(&mut self, scene: &Scene) {
        let now = self.clock.ticks;
        while let Some(body) = self.broad.jammed.pop() {
            let sim = &mut self.sims[body];
            sim.forget_fat_box();
            sim.work = sim.work.max((CRUSH * WORK_PER_PAIR) as f32);
            if self.sims.is_awake(body) {
                self.hold(scene, body, now + JAM_TICKS + u64::from(body) % JAM_TICKS);
                self.outbox.stopped.push(body);
            }
            if self.budget.crush_reported_at.is_none_or(|tick| tick + QUIET_TICKS < now) {
                self.budget.crush_reported_at = Some(now);
                self.outbox.notices.push(Notice::Throttled(scene[body].id));
            }
        }
    }

    pub(super) fn release_throttled(&mut self) {
        while let Some(&std::cmp::Reverse((until_tick, body))) = self.budget.held.peek()
            && (until_tick <= self.clock.ticks || self.settings.work_budget == 0 || self.budget.throttled == 0)
        {
            self.budget.held.pop();
            if self.sims.get(body).is_some_and(|sim| sim.activity == Activity::Throttled { until_tick }) {
                self.release(body);
            }
        }
        self.tally.throttled_body_ticks += u64::from(self.budget.throttled);
    }

    /// Lets a body go, if it is throttled.
    pub(super) fn release(&mut self, body: u32) {
        if let Some(sim) = self.sims.get_mut(body).filter(|sim| matches!(sim.activity, Activity::Throttled { .. })) {
            sim.released_at = Some(self.clock.ticks);
            self.budget.throttled -= 1;
            self.activate(body);
        }
    }
}
