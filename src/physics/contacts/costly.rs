//! Pairs of many pieces, under a work budget. They are collided in instalments, and one that is not finished by the end
//! of its share waits for a later tick, with its bodies. So no contact is ever left out.

use super::Contacts;
use super::collect::Pause;
use super::narrow::NarrowPhase;
use super::pairs::Pair;
use crate::physics::bodies::{Activity, Bodies, BodySim};
use crate::physics::price;
use crate::physics::scene::Role;
use crate::physics::tick::Tick;
use crate::physics::work::{Account, Meter};

/// Any pair may take this much work without asking.
pub(super) const LIGHT_WORK: u32 = 256;
/// Under a budget, the accounts that have more than their share of this much memory in pairs get no more.
const SHARED_KILOBYTES: usize = 160_000;
/// Each kilobyte beyond that takes this many from what is shared, down to the least.
const EXCESS_WEIGHT: usize = 8;
const LEAST_SHARED_KILOBYTES: usize = 10_000;
/// Moving more pairs than this to a larger buffer would take milliseconds.
const MOST_MOVED_PAIRS: usize = 8192;

/// A pair that is away from its place while it is worked on.
#[derive(Debug)]
pub(super) struct Instalment {
    place: u32,
    allowance: u32,
    pair: Pair,
}

/// The bodies that pay for a pair, and must wait if it does.
#[inline]
pub(super) fn payers<'a>(bodies: &'a Bodies, pair: &Pair) -> impl Iterator<Item = &'a BodySim> + use<'a> {
    let is_running = |sim: &&BodySim| sim.role == Role::Dynamic && sim.activity == Activity::Awake;
    let (first, second) = (&bodies[pair.bodies[0]], bodies.get(pair.bodies[1]).filter(is_running));
    (is_running(&first) || second.is_none()).then_some(first).into_iter().chain(second)
}

impl Contacts {
    pub(super) fn finish_costly_pairs(&mut self, tick: &Tick<'_>, bodies: &Bodies, meter: &mut Meter) {
        while !self.found.unfinished.is_empty() {
            meter.review(bodies, 0);
            self.share_memory(bodies, meter);
            let (mut planned, most) = (0, (meter.budget / 4).max(2 * u64::from(LIGHT_WORK)));
            while planned < most
                && let Some(place) = self.found.unfinished.pop_front()
            {
                let pair = &self.pairs.active()[place as usize];
                let progress = pair.pause.as_ref().and_then(|pause| pause.progress.as_ref());
                let to_resume = progress.map_or(0, |progress| progress.work_to_resume());
                // A pair's memory counts as its first body's, so it may not grow for the other's sake.
                let must_not_grow = to_resume > 0 && self.lacks_memory(&bodies[pair.bodies[0]], 0);
                if to_resume > 2 * meter.budget || must_not_grow || payers(bodies, pair).all(|sim| meter.refuses(sim)) {
                    for sim in payers(bodies, pair) {
                        meter.deferred.push(sim.body);
                        meter.total += u64::from(price::PIECE);
                    }
                    continue;
                }
                let allowance = (2 * u64::from(pair.work.max(LIGHT_WORK))).min(most.max(to_resume));
                planned += to_resume + allowance.min(pair.work.max(LIGHT_WORK).into());
                let pair = std::mem::take(&mut self.pairs.active_mut()[place as usize]);
                self.instalments.push(Instalment { place, allowance: allowance as u32, pair });
            }
            let narrow = NarrowPhase::new(tick, bodies, &self.broad.tree, meter);
            let chunks =
                tick.executor.chunks_with(&mut self.instalments, 1, &mut self.chunks, |_, instalments, chunk| {
                    for Instalment { place, allowance, pair } in instalments {
                        narrow.visit(*place, pair, narrow.look_ahead(pair), *allowance, chunk);
                    }
                });
            self.instalments.drain(..).for_each(|done| self.pairs.active_mut()[done.place as usize] = done.pair);
            self.found.gather(chunks, &mut self.pairs, meter);
        }
    }

    /// Keeps the contacts that were found for a body whose tick has been put off.
    pub fn pause(&mut self, bodies: &Bodies, body: u32) {
        self.pairs.for_each_of(body, |pair| {
            let [odometers, reach] = pair
                .bodies
                .iter()
                .filter_map(|&body| bodies.get(body))
                .fold([0.0; 2], |sums, sim| [sums[0] + sim.odometer, sums[1] + sim.reach]);
            if pair.pause.is_none() && pair.good_until > f64::NEG_INFINITY && reach >= pair.good_until {
                pair.pause = Some(Pause { odometers, progress: None });
            }
        });
    }

    /// Whether, under a budget, the pairs take so much memory that some accounts may have no more.
    pub fn is_short_of_memory(&self, budget: u64) -> bool {
        budget != 0 && self.pairs.kilobytes() > SHARED_KILOBYTES
    }

    /// Under a budget, makes room at once for all the pairs that a busy world can come to have.
    pub(super) fn make_room(&mut self, budget: u64) {
        if budget != 0 && self.pairs.len() > MOST_MOVED_PAIRS {
            self.pairs.reserve(2 * SHARED_KILOBYTES);
        }
    }

    /// Works out who has too much, if the pairs have grown by a hundredth since that was last done.
    pub(super) fn share_memory(&mut self, bodies: &Bodies, meter: &Meter) {
        let (shared_at, memory) = (self.memory_shared_at, &mut self.memory);
        if meter.budget == 0 || self.pairs.kilobytes() <= SHARED_KILOBYTES {
            self.memory_shared_at = 0;
        } else if self.pairs.kilobytes().abs_diff(shared_at) > SHARED_KILOBYTES / 100 {
            memory.clear();
            for sim in bodies.all().iter().filter(|sim| sim.role == Role::Dynamic) {
                memory.add(Account::of(sim), self.pairs.kilobytes_of(sim.body).into());
            }
            // Those who came first keep more than their share, so less is shared the further the whole is over.
            let excess = self.pairs.kilobytes() - SHARED_KILOBYTES;
            let shared = SHARED_KILOBYTES.saturating_sub(EXCESS_WEIGHT * excess).max(LEAST_SHARED_KILOBYTES);
            memory.share_out(shared as u64, &Default::default());
            self.memory_shared_at = self.pairs.kilobytes();
        }
    }

    /// Whether a body's account may not have this many more pairs.
    pub(super) fn lacks_memory(&self, sim: &BodySim, pairs: usize) -> bool {
        self.memory_shared_at > 0 && self.memory.would_be_over(Account::of(sim), pairs as u64)
    }
}
