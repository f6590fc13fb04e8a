//! Keeping each active pair's manifolds up to date, and leaving them alone while its bodies barely move.
//!
//! That is Erin Catto's contact recycling, from Box2D and Box3D. Heft judges it by the bodies' odometers.

use std::collections::VecDeque;

use glam::Vec3;

use super::Contacts;
use super::bearing::Bearing;
use super::collect::Collector;
use super::context::{PairContext, Side};
use super::costly::{self, LIGHT_WORK};
use super::pairs::{Burial, Pair, Pairs};
use super::touches::TouchState;
use crate::collision::{Skid, Tree};
use crate::math::Aabb;
use crate::math::simd::prefetch;
use crate::physics::WorldSettings;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::price;
use crate::physics::scene::{Role, Scene};
use crate::physics::solver::{ContactManifold, ManifoldPoint};
use crate::physics::tick::{CHUNK, Tick};
use crate::physics::work::Meter;

/// Contacts are reused until the bodies have moved by this share of the smaller radius, but no further than the margin:
/// what lay beyond that has no contact.
const REUSE_SHARE: f32 = 0.08;
/// A margin covers turning that moves a surface by up to this share of the smaller radius. A faster turn is swept.
const COVERED_SPIN_SHARE: f32 = 0.25;

/// It takes more than this to stop a blow within a tick. Anything slower would rebound by under 1.5 cm, even if all of
/// it were given back.
const BLOW_M_PER_S2: f32 = 27.0;
/// A body is buried once it overlaps another by this share of the smaller radius.
const BURIED_SHARE: f32 = 0.3;

/// The memory of this many pairs is fetched at once.
const GROUP: usize = 8;
/// Under a budget, the meter is read after each wave of this many pairs.
const WAVE: usize = 8 * CHUNK;

/// A manifold that the solver should see.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactEdge {
    pub bodies: [u32; 2],
    /// The pair's place among the active ones.
    pub pair: u32,
    pub manifold: u16,
    /// Zero once the manifold is known to be a seam.
    pub points: u8,
    /// Only the first manifold of a pair counts as bearing weight.
    pub bearing: Bearing,
    /// Half the width of the level face in which they meet, or zero.
    pub seat: f32,
}

#[derive(Debug, Default)]
pub(crate) struct NarrowOutput {
    pub edges: Vec<ContactEdge>,
    /// The ids of pairs whose fat AABBs have parted.
    pub parted: Vec<u32>,
    /// Bodies, and the work of colliding them.
    work: Vec<(u32, u32)>,
    /// Bodies, and the kilobytes by which a pair of theirs has grown.
    grown: Vec<(u32, u32)>,
    /// The places of pairs that have yet to be finished.
    pub(super) unfinished: VecDeque<u32>,
    /// Bodies that are about to strike something.
    pub struck: Vec<u32>,
    /// Bodies that lie deep in something, and whether they were never near it before.
    pub buried: Vec<(u32, bool)>,
    /// Sleeping bodies that awake ones touch.
    pub disturbed: Vec<u32>,
    /// The places of pairs whose touches may have begun or ended.
    pub(super) newsworthy: Vec<u32>,
    /// How many of the active pairs have been visited.
    pub(super) visited: usize,
}

/// What one thread finds in one chunk of pairs.
#[derive(Debug, Default)]
pub(super) struct Chunk {
    found: NarrowOutput,
    collector: Collector,
}

impl NarrowOutput {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.parted.clear();
        self.struck.clear();
        self.buried.clear();
        self.newsworthy.clear();
        self.visited = 0;
    }

    /// Takes what threads have found, in order.
    pub(super) fn gather(&mut self, chunks: &mut [Chunk], pairs: &mut Pairs, meter: &mut Meter) {
        for Chunk { found, .. } in chunks {
            self.edges.append(&mut found.edges);
            self.parted.append(&mut found.parted);
            self.unfinished.append(&mut found.unfinished);
            self.struck.append(&mut found.struck);
            self.buried.append(&mut found.buried);
            self.newsworthy.append(&mut found.newsworthy);
            self.disturbed.append(&mut found.disturbed);
            found.work.drain(..).for_each(|(body, work)| meter.charge(body, work));
            found.grown.drain(..).for_each(|(body, kilobytes)| pairs.note_growth(body, kilobytes));
        }
    }
}

impl Contacts {
    /// Brings up to date the active pairs that this tick has not yet visited, as far as the meter allows.
    pub fn collide_pairs(&mut self, tick: &Tick<'_>, bodies: &Bodies, meter: &mut Meter) {
        let (wave, allowance) = if meter.budget == 0 { (usize::MAX, u32::MAX) } else { (WAVE, LIGHT_WORK) };
        while self.found.visited < self.pairs.active().len() {
            meter.review(bodies, 0);
            let (narrow, first) = (NarrowPhase::new(tick, bodies, &self.broad.tree, meter), self.found.visited);
            self.found.visited = first.saturating_add(wave).min(self.pairs.active().len());
            let waiting = &mut self.pairs.active_mut()[first..self.found.visited];
            let chunks = tick.executor.chunks_with(waiting, CHUNK, &mut self.chunks, |start, pairs, chunk| {
                for (place, group) in (first + start..).step_by(GROUP).zip(pairs.chunks_mut(GROUP)) {
                    let mut reaches = [0.0; GROUP];
                    group.iter().zip(&mut reaches).for_each(|(pair, reach)| *reach = narrow.look_ahead(pair));
                    for ((place, pair), reach) in (place as u32..).zip(group).zip(reaches) {
                        narrow.visit(place, pair, reach, allowance, chunk);
                    }
                }
            });
            self.found.gather(chunks, &mut self.pairs, meter);
        }
        self.finish_costly_pairs(tick, bodies, meter);
    }
}

pub(super) struct NarrowPhase<'a> {
    scene: &'a Scene,
    bodies: &'a Bodies,
    settings: &'a WorldSettings,
    tree: &'a Tree,
    meter: &'a Meter,
    seconds: f32,
    down: Vec3,
}

impl<'a> NarrowPhase<'a> {
    pub fn new(
        &Tick { scene, settings, clock, .. }: &Tick<'a>,
        bodies: &'a Bodies,
        tree: &'a Tree,
        meter: &'a Meter,
    ) -> Self {
        Self {
            scene,
            bodies,
            settings,
            tree,
            meter,
            seconds: clock.tick_seconds,
            down: settings.gravity.normalize_or_zero(),
        }
    }

    /// Returns the pair's reach, and if that makes it stale, starts to fetch what refreshing it will read.
    #[inline]
    pub fn look_ahead(&self, pair: &Pair) -> f64 {
        let reach = self.bodies.reach(pair.bodies[0]) + self.bodies.reach(pair.bodies[1]);
        if reach >= pair.good_until {
            pair.manifolds.first().into_iter().for_each(prefetch);
            for body in pair.bodies {
                self.scene.prefetch(body);
                self.bodies.prefetch(body);
            }
        }
        reach
    }

    #[inline]
    pub fn visit(&self, place: u32, pair: &mut Pair, reach: f64, allowance: u32, chunk: &mut Chunk) {
        // The touches are looked over as the tick ends, even if the pair must wait.
        if pair.touch_state == TouchState::News && pair.touches.len() >= price::TOUCHES_PER_UNIT {
            chunk.found.work.push((pair.bodies[0], (pair.touches.len() / price::TOUCHES_PER_UNIT) as u32));
        }
        if reach >= pair.good_until && !self.refresh(pair, reach, allowance, chunk) {
            pair.good_until = f64::NEG_INFINITY;
            return chunk.found.unfinished.push_back(place);
        }
        if pair.touch_state.may_change() {
            chunk.found.newsworthy.push(place);
        }
        if pair.manifolds.is_empty() {
            return;
        }
        if pair.burial != Burial::None {
            chunk.found.buried.push((pair.bodies[0], pair.burial == Burial::New));
        }
        let edge = ContactEdge {
            bodies: pair.bodies,
            pair: place,
            manifold: 0,
            points: pair.first_points,
            bearing: pair.bearing,
            seat: pair.seat,
        };
        chunk.found.edges.push(edge);
        for (manifold, further) in (1..).zip(&pair.manifolds[1..]) {
            chunk.found.edges.push(ContactEdge { manifold, points: further.count, bearing: Bearing::Neither, ..edge });
        }
        for body in pair.bodies.into_iter().filter(|&body| !self.bodies.is_awake(body)) {
            let is_asleep = |sim: &BodySim| sim.is_asleep() && sim.role.yields();
            chunk.found.disturbed.extend(self.bodies.get(body).is_some_and(is_asleep).then_some(body));
        }
    }

    /// Says whether it has finished.
    fn refresh(&self, pair: &mut Pair, reach: f64, allowance: u32, chunk: &mut Chunk) -> bool {
        let (a, b) = (&self.bodies[pair.bodies[0]], self.bodies.get(pair.bodies[1]));
        if a.is_throttled() && b.is_none_or(|b| !b.role.yields()) {
            // Neither can be moved by the other until it is let go.
            pair.good_until = f64::NEG_INFINITY;
            return true;
        }
        let odometers = a.odometer + b.map_or(0.0, |b| b.odometer);
        let pause = pair.pause.take_if(|pause| pause.odometers != odometers || pause.progress.is_none());
        if pause.is_some_and(|pause| pause.odometers == odometers) {
            return true;
        }
        let is_known_costly = allowance == LIGHT_WORK && (pair.work > LIGHT_WORK || pair.pause.is_some());
        if is_known_costly || costly::payers(self.bodies, pair).all(|sim| self.meter.refuses(sim)) {
            return false;
        }
        let (fat, other) = (self.fat_box(pair.bodies[0]), &self.scene[pair.bodies[1]]);
        if pair.manifolds.is_empty()
            && !fat.overlaps(&self.fat_box(pair.bodies[1]))
            && !(other.is_ground() && fat.overlaps(&other.shape.filled_aabb(&other.pose)))
        {
            chunk.found.parted.push(pair.id);
            return true;
        }
        let radius = b.map_or(a.size.radius, |b| a.size.radius.min(b.size.radius));
        let (margin, covered) = (self.settings.tuning.margin_for(radius), COVERED_SPIN_SHARE * radius);
        let spin_travel = b.map_or(a.spin_travel, |b| a.spin_travel + b.spin_travel);
        let window = b.and_then(|b| PairContext::window(a, b, margin));
        if b.is_some() && window.is_none() && pair.manifolds.is_empty() && pair.touches.is_empty() {
            chunk.found.work.push((pair.bodies[0], price::PIECE));
            pair.good_until = odometers + f64::from(margin);
            return true;
        }
        let context = PairContext {
            sides: [
                Side::new(pair.bodies[0], self.scene, self.bodies),
                Side::new(pair.bodies[1], self.scene, self.bodies),
            ],
            settings: self.settings,
            origin: a.center,
            motion: b.map_or(a.motion, |b| a.motion - b.motion),
            margin,
            spin_travel: spin_travel.min(covered),
            turns_fast: spin_travel > covered,
            seconds: self.seconds,
            longest_reuse: margin.min(REUSE_SHARE * radius),
            window: window.unwrap_or([0.0, 1.0]),
            odometers,
            reach,
            skid: self.skid(a, b),
        };
        let earlier_work = if pair.pause.is_some() { pair.work } else { 0 };
        let is_new = pair.work == earlier_work && pair.manifolds.is_empty();
        let (reuse, work) = chunk.collector.update(&context, pair, allowance);
        // The first body's memory is at hand from its other pairs, and a second one's must be fetched.
        let work = work.saturating_add(b.map_or(0, |_| price::COLLISION));
        pair.work = earlier_work.saturating_add(work);
        if pair.work <= LIGHT_WORK && reuse.is_some() && !self.meter.refuses(a) {
            chunk.found.work.push((pair.bodies[0], work));
        } else {
            // Once one is refused, the pair is collided only for the other's sake.
            let payers = || costly::payers(self.bodies, pair).filter(|sim| !self.meter.refuses(sim));
            chunk.found.work.extend(payers().map(|sim| (sim.body, work / payers().count() as u32)));
        }
        chunk.found.grown.extend(Some((pair.bodies[0], pair.grow())).filter(|&(_, kilobytes)| kilobytes > 0));
        let Some(reuse) = reuse else { return false };
        pair.good_until = context.odometers + f64::from(reuse);
        let Some(first) = pair.manifolds.first() else { return true };
        (pair.first_points, (pair.bearing, pair.seat)) = (first.count, Bearing::of(first, self.down, radius));
        let is_fast = context.motion.length() + spin_travel > BLOW_M_PER_S2 * self.seconds * self.seconds;
        if is_fast && pair.manifolds.iter().any(|manifold| self.is_blow(manifold, a, b)) {
            chunk.found.struck.push(pair.bodies[0]);
        }
        pair.burial = match (first.least_separation() < -BURIED_SHARE * radius, is_new) {
            (false, _) => Burial::None,
            (true, true) => Burial::New,
            (true, false) => Burial::Old,
        };
        // A character does not go where the solver takes it, so the separations would be wrong.
        if b.is_some_and(|b| b.role == Role::Character) {
            pair.invalidate();
        }
        true
    }

    #[inline]
    fn is_blow(&self, manifold: &ContactManifold, a: &BodySim, b: Option<&BodySim>) -> bool {
        let normal = manifold.normal();
        let closing = |sim: &BodySim, arm: Vec3| normal.dot(sim.linear_velocity + sim.angular_velocity.cross(arm));
        manifold.points().any(|ManifoldPoint { arm, separation }| {
            let speed = closing(a, arm) - b.map_or(0.0, |b| closing(b, arm + (a.center - b.center).as_vec3()));
            speed > BLOW_M_PER_S2 * self.seconds && separation < 2.0 * speed * self.seconds
        })
    }

    /// How `a` slides over the lips of `b`, if it does.
    #[inline]
    fn skid(&self, a: &BodySim, b: Option<&BodySim>) -> Option<Skid> {
        if a.grip.skid_height == 0.0 || b.is_some_and(|b| b.role.yields()) {
            return None;
        }
        let up = -self.settings.gravity.try_normalize()?;
        let velocity = a.linear_velocity + a.acceleration.reject_from_normalized(up) * self.seconds;
        let way = velocity * self.seconds - b.map_or(Vec3::ZERO, |b| b.motion);
        Some(Skid { height: a.grip.skid_height, up, way })
    }

    #[inline]
    fn fat_box(&self, body: u32) -> Aabb {
        match self.bodies.get(body) {
            Some(sim) if sim.fat != Aabb::EMPTY => sim.fat,
            Some(_) => self.tree.aabb(body),
            None => self.scene.fixed.aabb(body),
        }
    }
}
