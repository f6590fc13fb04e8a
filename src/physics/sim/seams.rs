//! No bumps at seams, whether inside a mesh or between separate bodies.
//!
//! A face that a body rests on is a plane that it cannot pass in this tick. Any other piece that lies wholly beneath
//! that plane is out of its reach, so a contact with that piece's edge is a ghost. A real step rises above the plane.

use glam::Vec3;

use super::islands::Islands;
use super::mover::{Mover, Movers};
use super::narrow::{Link, Side};
use super::pairs::Pair;
use super::{CHUNK, NONE, Simulation};
use crate::physics::pool::Crew;
use crate::physics::scene::Scene;
use crate::physics::solver::{Patch, PatchPoint};

/// A step lower than this is a seam; for a small body, a step lower than this share of its radius.
const SEAM_HEIGHT_M: f32 = 0.003;
const SEAM_SHARE: f32 = 0.02;
/// A point on a round side may lie off the piece that it touches, by this share of the body's radius.
const STRAY_SHARE: f32 = 0.25;
/// A body with more patches than this is wedged, and is not sliding over anything.
const MOST_PATCHES: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict {
    Ghost,
    /// It does bear weight, but along this normal of the floor.
    Askew(Vec3),
}

/// What the seams of a tick are found from.
struct Survey<'a> {
    scene: &'a Scene,
    movers: &'a Movers,
    pairs: &'a [Pair],
    links: &'a [Link],
    next_grounded: &'a [u32],
}

impl Simulation {
    /// Silences the ghosts among each body's links to things that do not yield.
    pub(super) fn smooth_seams(&mut self, scene: &Scene, crew: Crew<'_>) {
        let Islands { members, next_grounded, verdicts, .. } = &mut self.islands;
        let survey = Survey {
            scene,
            movers: &self.movers,
            pairs: self.pairs.active(),
            links: &self.findings.links,
            next_grounded,
        };
        let verdicts = crew.chunks_with(members, CHUNK, verdicts, |_, members, verdicts| {
            for first in members.iter().map(|member| member.first_grounded) {
                if first != NONE && survey.next_grounded[first as usize] != NONE {
                    survey.judge_chain(first, verdicts);
                }
            }
        });
        for (link, verdict) in verdicts.iter_mut().flat_map(|verdicts| verdicts.drain(..)) {
            let link = &mut self.findings.links[link as usize];
            let pair = &mut self.pairs.active_mut()[link.pair as usize];
            pair.good_until = f64::NEG_INFINITY;
            match verdict {
                Verdict::Ghost => link.points = 0,
                Verdict::Askew(normal) => pair.patches[link.patch as usize].set_normal(normal),
            }
        }
    }
}

impl Survey<'_> {
    #[inline]
    fn patch(&self, link: u32) -> &Patch {
        let link = &self.links[link as usize];
        &self.pairs[link.pair as usize].patches[link.patch as usize]
    }

    /// Judges one body's links, which `next_grounded` chains from `first`.
    fn judge_chain(&self, first: u32, verdicts: &mut Vec<(u32, Verdict)>) {
        let next = |&link: &u32| Some(self.next_grounded[link as usize]).filter(|&next| next != NONE);
        let (chain, first_normal) = (|| std::iter::successors(Some(first), next), self.patch(first).normal());
        if chain().map(|link| self.patch(link)).all(|patch| patch.on_face && patch.normal().dot(first_normal) > 0.9) {
            return;
        }
        // Beside a seam, a tile's flank and the next tile's top each lie behind the other. The floor is the one that
        // has been bearing weight, or failing that the one that faces the body's fall.
        let mover = &self.movers[self.links[first as usize].bodies[0]];
        let (fall, mut ranked, mut len) = (mover.acceleration.normalize_or_zero(), [(0, 0); MOST_PATCHES], 0);
        for link in chain() {
            let (Some(slot), patch) = (ranked.get_mut(len), self.patch(link)) else { return };
            let rank = 8.0 * f32::from(patch.on_face) + 4.0 * f32::from(patch.is_loaded()) + patch.normal().dot(fall);
            (*slot, len) = (((-1000.0 * rank) as i32, link), len + 1);
        }
        ranked[..len].sort_unstable();
        // The real faces gather at the front, as floors for the links that follow.
        let mut floors = 0;
        for place in 0..len {
            let link = ranked[place].1;
            let other = || Side::new(self.links[link as usize].bodies[1], self.scene, self.movers);
            match ranked[..floors]
                .iter()
                .find_map(|&(_, floor)| judge(self.patch(link), self.patch(floor), mover, other))
            {
                Some(verdict) => verdicts.push((link, verdict)),
                None if self.patch(link).on_face => (ranked[floors].1, floors) = (link, floors + 1),
                None => {}
            }
        }
    }
}

/// What is wrong with a patch in view of one that supports the body, if anything.
#[inline]
fn judge<'a>(patch: &Patch, support: &Patch, mover: &Mover, other: impl FnOnce() -> Side<'a>) -> Option<Verdict> {
    let (normal, up) = (patch.normal(), -support.normal());
    let likeness = -normal.dot(up);
    if normal.distance_squared(-up) < 1.0e-9 || (patch.on_face && likeness > 0.5) || likeness < -0.5 {
        return None;
    }
    // Hosts that keep poses in floats cannot lay their tiles more evenly than a float's step.
    let rounding = 2.0 * f32::EPSILON * (mover.center.as_vec3() * up).abs().element_sum();
    let tolerance = SEAM_HEIGHT_M.min(SEAM_SHARE * mover.size.radius) + rounding;
    let level = support.points().map(|point| up.dot(point.arm) - point.separation).fold(f32::NEG_INFINITY, f32::max);
    let lowest = level + support.least_separation().min(0.0) - tolerance;
    let height_on_other =
        |point: &PatchPoint| up.dot(point.arm + patch.lead + normal * (point.separation - normal.dot(patch.lead)));
    // A body that hangs over a ledge can reach what lies lower. One that is above the floor can only seem to.
    let hangs_lower = |point: PatchPoint| up.dot(point.arm).max(height_on_other(&point)) < lowest;
    if patch.points().all(|point| height_on_other(&point) > level + tolerance + STRAY_SHARE * mover.size.radius)
        || patch.points().any(hangs_lower)
    {
        return None;
    }
    let other = other();
    let piece = other.collider.shape.piece(patch.pieces[1], other.pose, mover.center);
    if up.dot(piece.support(up)) > level + tolerance {
        None
    } else if likeness > 0.9 && !patch.is_round {
        Some(Verdict::Askew(-up))
    } else {
        Some(Verdict::Ghost)
    }
}
