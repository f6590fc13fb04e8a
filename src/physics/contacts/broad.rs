//! Finding pairs. Each moving body has a fat AABB, and looks for neighbours only when it leaves it.

use std::ops::ControlFlow;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Contacts, Pairs};
use crate::collision::{MAX_SIZE_M, Tree};
use crate::lasting::lasting;
use crate::math::Aabb;
use crate::physics::bodies::{Bodies, BodySim, Stale};
use crate::physics::joints::Joints;
use crate::physics::price;
use crate::physics::scene::{Role, Scene};
use crate::physics::tick::{CHUNK, Tick};
use crate::physics::work::{Account, Meter};

/// Under a budget, bodies search in waves, since a search may be refused once it is known what it found. The first
/// wave has this many, and each that costs less than this share of the budget is followed by one of twice as many.
/// A search that would take more than its part of a budget in such a wave is made again in a later one.
const FIRST_WAVE: usize = 4;
const WAVES_PER_BUDGET: u64 = 16;
/// A body is crowded if its fat AABB meets more than this many.
const CROWD: u32 = 32;
/// This many budgets past a tick's limit, no crowded body searches, whoever's it is.
const SWAMPED_BUDGETS: u64 = 4;
/// A new pair will soon cost about this much more, to collide, solve and report.
const PROMISE_PER_PAIR: u64 = 48;
/// Once this many static bodies have changed around a body between two steps, it is simpler for it to look for itself.
const MOST_SUMMONS: u8 = 8;

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    /// The fat AABBs of all bodies but the suspended and the gliding.
    pub tree: Tree,
    pub stale: Stale,
    /// How often each body has been come upon since the last step, and its box if it has left the tree for that.
    summons: FxHashMap<u32, (u8, Option<Aabb>)>,
    found: Vec<Found>,
}

lasting!(BroadPhase { tree summons } { stale found });

impl BroadPhase {
    /// Counts a static body's change near this one. If that is one too many, it leaves the tree until the step, so
    /// that many changes among many bodies do not cost their product.
    pub fn is_summoned_often(&mut self, body: u32) -> bool {
        let (count, aabb) = self.summons.entry(body).or_default();
        *count = count.saturating_add(1);
        if *count >= MOST_SUMMONS {
            *aabb = Some(self.tree.aabb(body));
            self.tree.remove(body);
        }
        *count >= MOST_SUMMONS
    }

    pub fn end_summons(&mut self) {
        for (body, aabb) in self.summons.drain().filter_map(|(body, (_, aabb))| Some((body, aabb?))) {
            if !self.tree.contains(body) {
                self.tree.insert(body, aabb);
            }
        }
    }

    pub fn remove(&mut self, body: u32) {
        self.tree.remove(body);
        self.summons.remove(&body);
    }
}

#[derive(Debug, Default)]
struct Found {
    pairs: Vec<[u32; 2]>,
    searches: Vec<Search>,
}

#[derive(Debug)]
struct Search {
    body: u32,
    outcome: Outcome,
    work: u32,
    is_crowded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// This many of the found pairs are its own.
    Found(usize),
    Refused,
    /// It was too much for its place in a wave.
    GaveUp,
}

/// What decides whether two bodies make a pair.
#[derive(Clone, Copy)]
pub(super) struct PairFinder<'a> {
    pub scene: &'a Scene,
    pub tree: &'a Tree,
    pub bodies: &'a Bodies,
    pub pairs: &'a Pairs,
    pub joints: &'a Joints,
}

impl PairFinder<'_> {
    /// The two in a pair's order, if they should make one and do not yet.
    #[inline]
    fn new_pair(&self, body: u32, other: u32) -> Option<[u32; 2]> {
        let (own, others) = (&self.scene[body], &self.scene[other]);
        if body == other
            || (own.role == Role::Character && others.role != Role::Dynamic)
            || self.pairs.contains([body, other])
        {
            return None;
        }
        // The smaller goes first: points are measured from its centre, and the larger one's face is preferred.
        let is_first = match (own.role == Role::Dynamic, others.role == Role::Dynamic) {
            (true, true) => (self.bodies[body].size.radius, body) < (self.bodies[other].size.radius, other),
            (false, false) => match (own.may_lead(others), others.may_lead(own)) {
                (false, false) => return None,
                (true, true) => body < other,
                (leads, _) => leads,
            },
            (is_dynamic, _) => is_dynamic,
        };
        (own.meets(others) && !self.joints.keep_apart(body, other)).then_some(if is_first {
            [body, other]
        } else {
            [other, body]
        })
    }

    /// Finds a body's pairs if the meter allows, and if that takes no more work than `most`.
    fn search(&self, sim: &BodySim, meter: &Meter, most: u32, pairs: &mut Vec<[u32; 2]>) -> Search {
        let (body, start, glance) = (sim.body, pairs.len(), price::SEARCH + CROWD * price::CANDIDATE);
        if sim.role == Role::Dynamic && meter.is_rationing() {
            let is_swamped = meter.is_overdrawn_by(SWAMPED_BUDGETS);
            let is_known = sim.is_crowded || (sim.group != 0 && (!is_swamped || meter.refuses(sim)));
            let is_crowded = is_known || self.is_crowded(&sim.fat);
            if meter.refuses_account(Account::if_crowded(sim, is_crowded)) || (is_swamped && is_crowded) {
                return Search { body, outcome: Outcome::Refused, work: if is_known { 0 } else { glance }, is_crowded };
            }
        }
        if sim.role == Role::Character
            && (meter.refuses_proxy(self.pairs.count_of(body))
                || (meter.is_overdrawn_by(SWAMPED_BUDGETS) && self.is_crowded(&sim.fat)))
        {
            return Search { body, outcome: Outcome::Refused, work: price::SEARCH, is_crowded: true };
        }
        match self.find_within(body, &sim.fat, most, pairs) {
            Some(work) => {
                Search { body, outcome: Outcome::Found(pairs.len() - start), work, is_crowded: work > glance }
            }
            None => Search { body, outcome: Outcome::GaveUp, work: most, is_crowded: true },
        }
    }

    fn is_crowded(&self, fat: &Aabb) -> bool {
        self.tree.count_overlapping(fat, CROWD) + self.scene.fixed.count_overlapping(fat, CROWD) > CROWD
    }

    /// Appends a body's new pairs, in an order that does not depend on the shape of any tree. Returns the work.
    pub fn find(&self, body: u32, fat: &Aabb, pairs: &mut Vec<[u32; 2]>) -> u32 {
        self.find_within(body, fat, u32::MAX, pairs).unwrap_or(u32::MAX)
    }

    /// The same, but it gives up and appends nothing if that is more work than `most`.
    fn find_within(&self, body: u32, fat: &Aabb, most: u32, pairs: &mut Vec<[u32; 2]>) -> Option<u32> {
        let (start, mut work, role) = (pairs.len(), price::SEARCH, self.scene[body].role);
        let mut visit = |other| {
            work += price::CANDIDATE;
            pairs.extend(self.new_pair(body, other));
            if work > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let meets_fixed = role == Role::Dynamic || (role == Role::Kinematic && self.scene.keen_sensors > 0);
        if self.tree.overlapping(fat, &mut visit).is_break()
            || (meets_fixed && self.scene.fixed.overlapping(fat, visit).is_break())
        {
            pairs.truncate(start);
            return None;
        }
        if role == Role::Dynamic {
            // The tree holds only the terrain's surface, and what lies under all of that must come up too.
            let terrain = self.scene.terrain().map(|terrain| terrain.id.index());
            let is_above = |&terrain: &u32| {
                let surface = self.scene.fixed.aabb(terrain);
                !surface.overlaps(fat) && surface.swept(Vec3::NEG_Z * MAX_SIZE_M).overlaps(fat)
            };
            pairs.extend(terrain.filter(is_above).and_then(|terrain| self.new_pair(body, terrain)));
        }
        pairs[start..].sort_unstable();
        Some(work + (pairs.len() - start) as u32 * price::CANDIDATE)
    }
}

impl Contacts {
    /// Adds the new pairs of the bodies that have new fat AABBs, as far as the meter allows.
    pub fn find_pairs(&mut self, tick: &Tick<'_>, bodies: &mut Bodies, joints: &Joints, meter: &mut Meter) {
        self.make_room(meter.budget);
        let BroadPhase { tree, stale: Stale { refitted, regripped }, found, .. } = &mut self.broad;
        regripped.drain(..).for_each(|body| self.pairs.invalidate_all_of(body));
        refitted.iter().for_each(|&body| tree.update(body, bodies[body].fat));
        tree.rebuild_if_worn();
        let (mut refitted, mut found, known) = (std::mem::take(refitted), std::mem::take(found), self.pairs.len());
        let (mut next, mut size) = (0, if meter.budget == 0 { usize::MAX } else { FIRST_WAVE });
        while next < refitted.len() {
            let (end, spent) = (next.saturating_add(size).min(refitted.len()), meter.total);
            let wave = &mut refitted[std::mem::replace(&mut next, end)..end];
            let most =
                if meter.budget == 0 || size == FIRST_WAVE { u32::MAX } else { (meter.budget / size as u64) as u32 };
            let finder = PairFinder { scene: tick.scene, tree: &self.broad.tree, bodies, pairs: &self.pairs, joints };
            let found = tick.executor.chunks_with(wave, CHUNK / 8, &mut found, |_, wave, found| {
                let Found { pairs, searches } = found;
                searches.extend(wave.iter().map(|&body| finder.search(&bodies[body], meter, most, pairs)));
            });
            let queued = refitted.len();
            for Found { pairs, searches } in found {
                let mut pairs = pairs.drain(..);
                for Search { body, outcome, work, is_crowded } in searches.drain(..) {
                    self.share_memory(bodies, meter);
                    bodies[body].is_crowded = is_crowded;
                    let sim = &bodies[body];
                    let count = if let Outcome::Found(count) = outcome { count } else { 0 };
                    let mut is_unpaired = outcome == Outcome::Refused
                        || (sim.role == Role::Dynamic
                            && count > 0
                            && (meter.refuses(sim) || self.lacks_memory(sim, count)));
                    let mut making = 0;
                    for ends in pairs.by_ref().take(count) {
                        is_unpaired |= sim.role == Role::Dynamic && u64::from(making) > meter.allowance();
                        making += if is_unpaired { 0 } else { self.add_pair(tick.scene, ends, meter) };
                    }
                    if is_unpaired {
                        meter.unpaired.push(body);
                        meter.favour.behind.insert(Account::of(sim));
                    }
                    refitted.extend((outcome == Outcome::GaveUp).then_some(body));
                    meter.charge(body, work + making);
                    if !meter.refuses(sim) {
                        meter.review(bodies, (self.pairs.len() - known) as u64 * PROMISE_PER_PAIR);
                    }
                }
            }
            let is_cheap = refitted.len() == queued && (meter.total - spent) * WAVES_PER_BUDGET < meter.budget;
            size = if is_cheap { size.saturating_mul(2).min(CHUNK) } else { FIRST_WAVE };
        }
        refitted.clear();
        (self.broad.stale.refitted, self.broad.found) = (refitted, found);
    }

    /// Returns the work. A proxy that is refused the pair looks again in its next tick.
    fn add_pair(&mut self, scene: &Scene, ends: [u32; 2], meter: &mut Meter) -> u32 {
        if scene[ends[1]].role == Role::Character {
            if meter.refuses_proxy(self.pairs.count_of(ends[1])) {
                meter.unpaired.push(ends[1]);
                return 0;
            }
            meter.proxy_pairs += 1;
        }
        self.pairs.insert(ends, scene, true)
    }

    /// Pairs a body with all that it should meet in its fat AABB. Returns the work.
    pub fn add_pairs_around(&mut self, scene: &Scene, bodies: &Bodies, joints: &Joints, body: u32) -> u32 {
        let (BroadPhase { tree, found, .. }, region) = (&mut self.broad, &bodies[body].fat);
        if found.is_empty() {
            found.push(Found::default());
        }
        let finder = PairFinder { scene, tree, bodies, pairs: &self.pairs, joints };
        let mut work = finder.find(body, region, &mut found[0].pairs);
        for ends in found[0].pairs.drain(..) {
            work += self.pairs.insert(ends, scene, ends.iter().any(|&body| bodies.is_awake(body)));
        }
        work
    }
}
