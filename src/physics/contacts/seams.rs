//! No bumps at seams, whether inside a mesh or between separate bodies.
//!
//! A face that a body rests on is a plane that it cannot pass in this tick. Any other piece that lies wholly beneath
//! that plane is out of its reach, so a contact with that piece's edge is a ghost. A real step rises above the plane.

use glam::Vec3;

use super::Contacts;
use super::context::Side;
use super::narrow::ContactEdge;
use super::pairs::Pair;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::Scene;
use crate::physics::solver::{ContactManifold, ManifoldPoint};
use crate::physics::tick::{CHUNK, NONE, Tick};

/// A step lower than this is a seam; for a small body, a step lower than this share of its radius.
const SEAM_HEIGHT_M: f32 = 0.003;
const SEAM_SHARE: f32 = 0.02;
/// A point on a round side may lie off the piece that it touches, by this share of the body's radius.
const STRAY_SHARE: f32 = 0.25;
/// A body with more manifolds than this is wedged, and is not sliding over anything.
const MOST_MANIFOLDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict {
    Ghost,
    /// It does bear weight, but along this normal of the floor.
    Askew(Vec3),
    /// Its line of contact goes on across a seam, and has only this end here.
    End(usize),
}

/// Each awake body's edges to things that do not yield, as chains.
#[derive(Debug, Default)]
pub(crate) struct GroundedEdges {
    /// By the body's place.
    first: Vec<u32>,
    next: Vec<u32>,
}

impl GroundedEdges {
    pub fn reset(&mut self, bodies: usize, edges: usize) {
        self.first.clear();
        self.first.resize(bodies, NONE);
        self.next.resize(edges, NONE);
    }

    #[inline]
    pub fn add(&mut self, place: u32, edge: u32) {
        self.next[edge as usize] = std::mem::replace(&mut self.first[place as usize], edge);
    }
}

/// What the seams of a tick are found from.
struct Survey<'a> {
    scene: &'a Scene,
    bodies: &'a Bodies,
    pairs: &'a [Pair],
    edges: &'a [ContactEdge],
    next_grounded: &'a [u32],
}

impl Contacts {
    /// How deep the body at a place lies in things that do not yield.
    #[inline]
    pub fn depth_in_ground(&self, grounded: &GroundedEdges, place: usize) -> f32 {
        let (mut depth, mut next) = (0.0_f32, grounded.first[place]);
        while let Some(edge) = self.found.edges.get(next as usize) {
            let manifold = &self.pairs.active()[edge.pair as usize].manifolds[edge.manifold as usize];
            (depth, next) = (depth.max(-manifold.least_separation()), grounded.next[next as usize]);
        }
        depth
    }

    /// Silences the ghosts among the grounded edges.
    pub fn smooth_seams(&mut self, tick: &Tick<'_>, bodies: &Bodies, grounded: &mut GroundedEdges) {
        let (pairs, edges) = (self.pairs.active(), &self.found.edges);
        let survey = Survey { scene: tick.scene, bodies, pairs, edges, next_grounded: &grounded.next };
        let verdicts =
            tick.executor.chunks_with(&mut grounded.first, CHUNK, &mut self.verdicts, |_, firsts, verdicts| {
                for &mut first in firsts {
                    if first != NONE && survey.next_grounded[first as usize] != NONE {
                        survey.judge_chain(first, verdicts);
                    }
                }
            });
        for (edge, verdict) in verdicts.iter_mut().flat_map(|verdicts| verdicts.drain(..)) {
            let edge = &mut self.found.edges[edge as usize];
            let pair = &mut self.pairs.active_mut()[edge.pair as usize];
            pair.good_until = f64::NEG_INFINITY;
            match verdict {
                Verdict::Ghost => edge.points = 0,
                Verdict::End(point) => {
                    pair.manifolds[edge.manifold as usize].keep_only(point);
                    edge.points = 1;
                }
                Verdict::Askew(normal) => pair.manifolds[edge.manifold as usize].set_normal(normal),
            }
        }
    }
}

impl Survey<'_> {
    #[inline]
    fn manifold(&self, edge: u32) -> &ContactManifold {
        let edge = &self.edges[edge as usize];
        &self.pairs[edge.pair as usize].manifolds[edge.manifold as usize]
    }

    /// Leaves only the outer ends of a line of contact that runs across seams. Points between them would make one side
    /// stiffer, and a roller that tilts steers as a cone does.
    fn join_lines<I: Iterator<Item = u32>>(&self, chain: impl Fn() -> I, verdicts: &mut Vec<(u32, Verdict)>) {
        let line = |edge: u32| {
            let (manifold, mut points) = (self.manifold(edge), self.manifold(edge).points());
            let is_line = manifold.is_round && manifold.on_face && manifold.count == 2 && manifold.lead == Vec3::ZERO;
            is_line.then(|| Some((edge, manifold.normal(), [points.next()?, points.next()?]))).flatten()
        };
        for (edge, normal, ends) in chain().filter_map(line) {
            let tolerance = seam_height(&self.bodies[self.edges[edge as usize].bodies[0]], normal);
            let goes_on = |end: usize| {
                let (end, outward) = (ends[end], ends[end].arm - ends[1 - end].arm);
                let mut others = chain().filter_map(line).filter(|other| other.1.distance_squared(normal) < 1.0e-9);
                others.any(|(_, _, [a, b])| {
                    let (near, far) = if outward.dot(a.arm) < outward.dot(b.arm) { (a, b) } else { (b, a) };
                    near.arm.distance(end.arm) + (near.separation - end.separation).abs() < tolerance
                        && outward.dot(far.arm - end.arm) > 0.0
                })
            };
            match [0, 1].map(goes_on) {
                [true, true] => verdicts.push((edge, Verdict::Ghost)),
                [false, false] => {}
                [_, is_second_inner] => verdicts.push((edge, Verdict::End(usize::from(!is_second_inner)))),
            }
        }
    }

    /// Judges one body's edges, which `next_grounded` chains from `first`.
    fn judge_chain(&self, first: u32, verdicts: &mut Vec<(u32, Verdict)>) {
        let next = |&edge: &u32| Some(self.next_grounded[edge as usize]).filter(|&next| next != NONE);
        let (chain, first_normal) = (|| std::iter::successors(Some(first), next), self.manifold(first).normal());
        if chain().nth(MOST_MANIFOLDS).is_some() {
            return;
        }
        if chain().any(|edge| self.manifold(edge).is_round) {
            self.join_lines(chain, verdicts);
        }
        if chain()
            .map(|edge| self.manifold(edge))
            .all(|manifold| manifold.on_face && manifold.normal().dot(first_normal) > 0.9)
        {
            return;
        }
        // Beside a seam, a tile's flank and the next tile's top each lie behind the other. The floor is the one that
        // has been bearing weight, or failing that the one that faces the body's fall.
        let sim = &self.bodies[self.edges[first as usize].bodies[0]];
        let (fall, mut ranked, mut len) = (sim.acceleration.normalize_or_zero(), [(0, 0); MOST_MANIFOLDS], 0);
        for (slot, edge) in ranked.iter_mut().zip(chain()) {
            let manifold = self.manifold(edge);
            let rank =
                8.0 * f32::from(manifold.on_face) + 4.0 * f32::from(manifold.is_loaded()) + manifold.normal().dot(fall);
            (*slot, len) = (((-1000.0 * rank) as i32, edge), len + 1);
        }
        ranked[..len].sort_unstable();
        // The real faces gather at the front, as floors for the edges that follow.
        let mut floors = 0;
        for place in 0..len {
            let edge = ranked[place].1;
            let other = || Side::new(self.edges[edge as usize].bodies[1], self.scene, self.bodies);
            match ranked[..floors]
                .iter()
                .find_map(|&(_, floor)| judge(self.manifold(edge), self.manifold(floor), sim, other))
            {
                Some(verdict) => verdicts.push((edge, verdict)),
                None if self.manifold(edge).on_face => (ranked[floors].1, floors) = (edge, floors + 1),
                None => {}
            }
        }
    }
}

/// The highest step along `up` that is only a seam to a body.
#[inline]
fn seam_height(sim: &BodySim, up: Vec3) -> f32 {
    // Hosts that keep poses in floats cannot lay their tiles more evenly than a float's step.
    let rounding = 2.0 * f32::EPSILON * (sim.center.as_vec3() * up).abs().element_sum();
    SEAM_HEIGHT_M.min(SEAM_SHARE * sim.size.radius) + rounding
}

/// What is wrong with a manifold in view of one that supports the body, if anything.
#[inline]
fn judge<'a>(
    manifold: &ContactManifold,
    support: &ContactManifold,
    sim: &BodySim,
    other: impl FnOnce() -> Side<'a>,
) -> Option<Verdict> {
    let (normal, up) = (manifold.normal(), -support.normal());
    let likeness = -normal.dot(up);
    if normal.distance_squared(-up) < 1.0e-9 || (manifold.on_face && likeness > 0.5) || likeness < -0.5 {
        return None;
    }
    let tolerance = seam_height(sim, up);
    let level = support.points().map(|point| up.dot(point.arm) - point.separation).fold(f32::NEG_INFINITY, f32::max);
    let lowest = level + support.least_separation().min(0.0) - tolerance;
    let height_on_other = |point: &ManifoldPoint| {
        up.dot(point.arm + manifold.lead + normal * (point.separation - normal.dot(manifold.lead)))
    };
    // A body that hangs over a ledge can reach what lies lower. One that is above the floor can only seem to.
    let hangs_lower = |point: ManifoldPoint| up.dot(point.arm).max(height_on_other(&point)) < lowest;
    if manifold.points().all(|point| height_on_other(&point) > level + tolerance + STRAY_SHARE * sim.size.radius)
        || manifold.points().any(hangs_lower)
    {
        return None;
    }
    // A face that only other parts of the body lie on does not hold up a round one.
    if manifold.is_round && likeness > 0.9 && manifold.members & support.members == 0 {
        return None;
    }
    let other = other();
    let piece = other.collider.shape.piece(manifold.pieces[1], other.pose, sim.center);
    if up.dot(piece.support(up)) > level + tolerance {
        None
    } else if likeness > 0.9 && !manifold.is_round {
        // The plane of a face that is being passed by would stop the body in mid-air.
        (support.least_separation() < tolerance || support.lead != Vec3::ZERO).then_some(Verdict::Askew(-up))
    } else {
        Some(Verdict::Ghost)
    }
}
