//! Finding pairs. Each moving body has a fat box, and looks for neighbours only when it leaves it.

use std::ops::ControlFlow;

use glam::Vec3;

use super::body_sim::{Bodies, BodySim};
use super::joints::Joints;
use super::narrow::contact_margin;
use super::pairs::Pairs;
use super::{CHUNK, Simulation};
use crate::collision::{MAX_SIZE_M, Tree};
use crate::math::Aabb;
use crate::physics::BodyId;
use crate::physics::pool::Executor;
use crate::physics::scene::{Collider, Role, Scene};

/// A fat box has this share of the body's radius to spare all round, up to a limit.
const FAT_SHARE: f32 = 0.15;
const MOST_FAT_M: f32 = 0.1;
/// It also reaches this many ticks ahead, but adds no more than this many radii for that.
const TICKS_AHEAD: f32 = 4.0;
const RADII_AHEAD: f32 = 3.0;
/// A body whose centre lies in the boxes of this many others is in a crush, which the work budget may refuse.
pub(super) const CRUSH: usize = 48;
/// And among this many it always is refused: the contacts of one body are solved one at a time, at eight times the cost.
const HOPELESS_CRUSH: usize = 512;

#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    /// The fat boxes of all sims but the suspended and the gliding.
    pub tree: Tree,
    /// The bodies that have just been given new fat boxes.
    pub refitted: Vec<u32>,
    found: Vec<Found>,
    /// Bodies in a crush for whose pairs there was no room.
    pub jammed: Vec<u32>,
}

#[derive(Debug, Default)]
struct Found {
    pairs: Vec<[u32; 2]>,
    crushed: Vec<u32>,
    jammed: Vec<u32>,
}

impl BodySim {
    /// Gives the body a new fat box if this tick could take it out of the old one, and says whether it did.
    pub(super) fn check_fat_box(&mut self, collider: &Collider) -> bool {
        let margin = contact_margin(self.size.radius) + self.spin_travel.min(0.25 * self.size.radius);
        let needed = self.aabb(collider).swept(self.motion).grown(margin);
        let ahead = (self.motion * (TICKS_AHEAD - 1.0)).clamp_length_max(RADII_AHEAD * self.size.radius);
        let wanted = needed.swept(ahead).grown((FAT_SHARE * self.size.radius).min(MOST_FAT_M));
        let room = self.fat.room_around(&needed);
        let fits = room >= 0.0 && self.fat.half_area() < 3.0 * wanted.half_area();
        (self.fat, self.fat_until) =
            if fits { (self.fat, self.odometer + f64::from(room)) } else { (wanted, self.odometer) };
        !fits
    }
}

/// What decides whether two bodies make a pair.
#[derive(Clone, Copy)]
struct PairFinder<'a> {
    scene: &'a Scene,
    tree: &'a Tree,
    sims: &'a Bodies,
    pairs: &'a Pairs,
    joints: &'a Joints,
    terrain: Option<BodyId>,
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
            (true, true) => (self.sims[body].size.radius, body) < (self.sims[other].size.radius, other),
            (false, false) => return None,
            (is_dynamic, _) => is_dynamic,
        };
        (own.meets(others) && !self.joints.keep_apart(body, other)).then_some(if is_first {
            [body, other]
        } else {
            [other, body]
        })
    }

    /// Appends a body's new pairs, in an order that does not depend on the shape of any tree.
    fn find(&self, body: u32, fat: &Aabb, pairs: &mut Vec<[u32; 2]>) {
        let start = pairs.len();
        self.tree.for_each_overlapping(fat, |other| pairs.extend(self.new_pair(body, other)));
        if self.scene[body].role == Role::Dynamic {
            self.scene.fixed.for_each_overlapping(fat, |other| pairs.extend(self.new_pair(body, other)));
            // The tree holds only the terrain's surface, and what lies under all of that must come up too.
            let terrain = self.terrain.filter(|&id| self.scene.named(id).is_some()).map(BodyId::index);
            let is_above = |&terrain: &u32| {
                let surface = self.scene.fixed.aabb(terrain);
                !surface.overlaps(fat) && surface.swept(Vec3::NEG_Z * MAX_SIZE_M).overlaps(fat)
            };
            pairs.extend(terrain.filter(is_above).and_then(|terrain| self.new_pair(body, terrain)));
        }
        pairs[start..].sort_unstable();
    }

    /// How many boxes a dynamic body's centre lies in, up to a hopeless number.
    fn crowding(&self, sim: &BodySim) -> usize {
        let mut count = 0;
        if sim.role == Role::Dynamic {
            let _ = self.tree.overlapping(&Aabb::around(sim.center.as_vec3(), Vec3::ZERO), |_| {
                count += 1;
                if count == HOPELESS_CRUSH { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        count
    }
}

impl Simulation {
    /// Adds the new pairs of the bodies that have new fat boxes.
    pub(super) fn find_pairs(&mut self, scene: &Scene, executor: Executor<'_>) {
        let BroadPhase { tree, refitted, found, jammed } = &mut self.broad;
        refitted.iter().for_each(|&body| tree.update(body, self.sims[body].fat));
        tree.rebuild_if_worn();
        let finder = PairFinder {
            scene,
            tree,
            sims: &self.sims,
            pairs: &self.pairs,
            joints: &self.joints,
            terrain: self.terrain,
        };
        let heeds_crushes = self.settings.work_budget != 0 && tree.len() > CRUSH;
        let found = executor.chunks_with(refitted, CHUNK / 4, found, |_, bodies, found| {
            for &mut body in bodies {
                let sim = &finder.sims[body];
                match if heeds_crushes { finder.crowding(sim) } else { 0 } {
                    ..=CRUSH => finder.find(body, &sim.fat, &mut found.pairs),
                    HOPELESS_CRUSH.. => found.jammed.push(body),
                    _ => found.crushed.push(body),
                }
            }
        });
        refitted.clear();
        for found in found {
            found.pairs.drain(..).for_each(|bodies| self.pairs.insert(bodies, scene, true));
            refitted.append(&mut found.crushed);
            jammed.append(&mut found.jammed);
        }
        for index in 0..self.broad.refitted.len() {
            let body = self.broad.refitted[index];
            if self.has_room_for_pairs() {
                self.add_pairs_around(scene, body, &self.sims[body].fat.clone());
            } else {
                self.broad.jammed.push(body);
            }
        }
        self.broad.refitted.clear();
    }

    /// Pairs a body with all that it should meet in `region`.
    pub(super) fn add_pairs_around(&mut self, scene: &Scene, body: u32, region: &Aabb) {
        if self.broad.found.is_empty() {
            self.broad.found.push(Found::default());
        }
        let BroadPhase { tree, found, .. } = &mut self.broad;
        let finder = PairFinder {
            scene,
            tree,
            sims: &self.sims,
            pairs: &self.pairs,
            joints: &self.joints,
            terrain: self.terrain,
        };
        finder.find(body, region, &mut found[0].pairs);
        for bodies in found[0].pairs.drain(..) {
            self.pairs.insert(bodies, scene, bodies.iter().any(|&body| self.sims.is_awake(body)));
        }
    }

    /// Drops the pairs whose fat boxes were found to have parted.
    pub(super) fn retire_pairs(&mut self, scene: &Scene) {
        for index in 0..self.narrow.parted.len() {
            self.remove_pair(scene, self.narrow.parted[index]);
        }
    }
}
