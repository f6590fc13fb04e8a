//! Finding pairs. Each moving body has a fat AABB, and looks for neighbours only when it leaves it.

use std::ops::ControlFlow;

use glam::Vec3;

use super::{Contacts, Pairs};
use crate::collision::{MAX_SIZE_M, Tree};
use crate::math::Aabb;
use crate::physics::bodies::{Bodies, BodySim, Stale};
use crate::physics::joints::Joints;
use crate::physics::scene::{Role, Scene};
use crate::physics::tick::{CHUNK, Tick};

/// A body whose centre lies in the boxes of this many others is in a crush, which the work budget may refuse.
pub(crate) const CRUSH: usize = 48;
/// And among this many it always is refused: the contacts of one body are solved one at a time, at eight times the
/// cost.
const HOPELESS_CRUSH: usize = 512;
/// Bodies in a crush may add pairs until each pair could take this much of the work budget.
pub(crate) const WORK_PER_PAIR: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    /// The fat AABBs of all bodies but the suspended and the gliding.
    pub tree: Tree,
    pub stale: Stale,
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
    pub fn find(&self, body: u32, fat: &Aabb, pairs: &mut Vec<[u32; 2]>) {
        let start = pairs.len();
        self.tree.for_each_overlapping(fat, |other| pairs.extend(self.new_pair(body, other)));
        if self.scene[body].role == Role::Dynamic {
            self.scene.fixed.for_each_overlapping(fat, |other| pairs.extend(self.new_pair(body, other)));
            // The tree holds only the terrain's surface, and what lies under all of that must come up too.
            let terrain = self.scene.terrain().map(|terrain| terrain.id.index());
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

impl Contacts {
    /// Adds the new pairs of the bodies that have new fat AABBs.
    pub fn find_pairs(&mut self, &Tick { scene, settings, executor, .. }: &Tick<'_>, bodies: &Bodies, joints: &Joints) {
        let BroadPhase { tree, stale: Stale { refitted, regripped }, found, jammed } = &mut self.broad;
        regripped.drain(..).for_each(|body| self.pairs.invalidate_all_of(body));
        refitted.iter().for_each(|&body| tree.update(body, bodies[body].fat));
        tree.rebuild_if_worn();
        let finder = PairFinder { scene, tree, bodies, pairs: &self.pairs, joints };
        let heeds_crushes = settings.work_budget != 0 && tree.len() > CRUSH;
        let found = executor.chunks_with(refitted, CHUNK / 4, found, |_, refitted, found| {
            for &mut body in refitted {
                let sim = &bodies[body];
                match if heeds_crushes { finder.crowding(sim) } else { 0 } {
                    ..=CRUSH => finder.find(body, &sim.fat, &mut found.pairs),
                    HOPELESS_CRUSH.. => found.jammed.push(body),
                    _ => found.crushed.push(body),
                }
            }
        });
        refitted.clear();
        for found in found {
            found.pairs.drain(..).for_each(|ends| self.pairs.insert(ends, scene, true));
            refitted.append(&mut found.crushed);
            jammed.append(&mut found.jammed);
        }
        for index in 0..self.broad.stale.refitted.len() {
            let body = self.broad.stale.refitted[index];
            if self.pairs.len() * WORK_PER_PAIR < settings.work_budget as usize {
                self.add_pairs_around(scene, bodies, joints, body, &bodies[body].fat);
            } else {
                self.broad.jammed.push(body);
            }
        }
        self.broad.stale.refitted.clear();
    }

    /// Pairs a body with all that it should meet in `region`.
    pub fn add_pairs_around(&mut self, scene: &Scene, bodies: &Bodies, joints: &Joints, body: u32, region: &Aabb) {
        let BroadPhase { tree, found, .. } = &mut self.broad;
        if found.is_empty() {
            found.push(Found::default());
        }
        PairFinder { scene, tree, bodies, pairs: &self.pairs, joints }.find(body, region, &mut found[0].pairs);
        for ends in found[0].pairs.drain(..) {
            self.pairs.insert(ends, scene, ends.iter().any(|&body| bodies.is_awake(body)));
        }
    }
}
