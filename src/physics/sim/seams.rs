//! No bumps at seams, whether inside a mesh or between separate bodies.
//!
//! A face that a body rests on is a plane that it cannot pass in this tick. Any other piece that lies wholly beneath
//! that plane is out of its reach, so a contact with that piece's edge is a ghost. A real step rises above the plane.

use super::mover::Mover;
use super::narrow::{Link, Side};
use super::{NONE, Simulation};
use crate::physics::scene::Scene;
use crate::physics::solver::{Patch, PatchPoint};

/// A step lower than this is a seam; for a small body, a step lower than this share of its radius.
const SEAM_HEIGHT_M: f32 = 0.003;
const SEAM_SHARE: f32 = 0.02;
/// A point on a round side may lie off the piece that it touches, by this share of the body's radius.
const STRAY_SHARE: f32 = 0.25;
/// A body with more patches than this is wedged, and is not sliding over anything.
const MOST_PATCHES: usize = 48;

enum Verdict {
    Real,
    Ghost,
    /// It does bear weight, but along the normal of the floor.
    Askew,
}

impl Simulation {
    /// Silences the ghosts among one body's links to things that do not yield. `next` chains them from `first`.
    pub(super) fn smooth_seams(&mut self, scene: &Scene, first: u32) {
        let (mut chain, mut len, mut link) = ([0; MOST_PATCHES], 0, first);
        while link != NONE {
            let Some(slot) = chain.get_mut(len) else { return };
            (*slot, len, link) = (link as usize, len + 1, self.islands.next_grounded[link as usize]);
        }
        let (chain, pairs, links) = (&mut chain[..len], self.pairs.active(), &self.findings.links);
        let patch_at = |link: usize| &pairs[links[link].pair as usize].patches[links[link].patch as usize];
        let first_normal = patch_at(chain[0]).normal();
        if chain.iter().all(|&link| patch_at(link).on_face && patch_at(link).normal().dot(first_normal) > 0.9) {
            return;
        }
        // Beside a seam, a tile's flank and the next tile's top each lie behind the other. The floor is the one that
        // has been bearing weight, or failing that the one that faces the body's fall.
        let fall = self.movers[links[chain[0]].bodies[0]].acceleration.normalize_or_zero();
        let mut ranked = [(0, 0); MOST_PATCHES];
        for (ranked, &link) in ranked.iter_mut().zip(chain.iter()) {
            let patch = patch_at(link);
            let rank = 8.0 * f32::from(patch.on_face) + 4.0 * f32::from(patch.is_loaded()) + patch.normal().dot(fall);
            *ranked = ((-1000.0 * rank) as i32, link as u32);
        }
        ranked[..len].sort_unstable();
        chain.iter_mut().zip(ranked).for_each(|(slot, (_, link))| *slot = link as usize);
        for (place, &suspect) in chain.iter().enumerate() {
            for &floor in &chain[..place] {
                let (link, floor) = (self.findings.links[suspect], self.findings.links[floor]);
                let patch_of = |link: &Link| &self.pairs.active()[link.pair as usize].patches[link.patch as usize];
                let (patch, support) = (patch_of(&link), patch_of(&floor));
                if floor.points == 0 || !support.on_face {
                    continue;
                }
                let normal = support.normal();
                match judge(patch, support, &self.movers[link.bodies[0]], || {
                    Side::new(link.bodies[1], scene, &self.movers)
                }) {
                    Verdict::Real => continue,
                    Verdict::Ghost => self.findings.links[suspect].points = 0,
                    Verdict::Askew => {
                        self.pairs.active_mut()[link.pair as usize].patches[link.patch as usize].set_normal(normal)
                    }
                }
                self.pairs.active_mut()[link.pair as usize].good_until = f64::NEG_INFINITY;
                break;
            }
        }
    }
}

#[inline]
fn judge<'a>(patch: &Patch, support: &Patch, mover: &Mover, other: impl FnOnce() -> Side<'a>) -> Verdict {
    let (normal, up) = (patch.normal(), -support.normal());
    let likeness = -normal.dot(up);
    if normal.distance_squared(-up) < 1.0e-9 || (patch.on_face && likeness > 0.5) || likeness < -0.5 {
        return Verdict::Real;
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
        return Verdict::Real;
    }
    let other = other();
    let piece = other.collider.shape.piece(patch.pieces[1], other.pose, mover.center);
    if up.dot(piece.support(up)) > level + tolerance {
        Verdict::Real
    } else if likeness > 0.9 && !patch.is_round {
        Verdict::Askew
    } else {
        Verdict::Ghost
    }
}
