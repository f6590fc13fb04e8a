//! When two pieces that move and turn will meet, by conservative advancement (Mirtich 1996).
//!
//! The second body is taken to stand still. The first is advanced until its support point reaches the plane that parts
//! them, as in Erin Catto's "Continuous Collision" (GDC 2013), and the next plane is found from there.

use glam::{Mat3, Quat, Vec3};

use crate::collision::{AxisCache, Manifold, Piece, collide};
use crate::math::{Frame, rotation_from_vector};
use crate::physics::solver::ManifoldPoint;

const MOST_ADVANCES: usize = 16;
const MOST_BISECTIONS: usize = 12;
/// A turn is sampled this finely. Between samples a point bulges by under 1% of its arm.
const SAMPLE_RADIANS: f32 = 0.25;
const MOST_SAMPLES: f32 = 32.0;

/// How a pair is expected to move in this tick, measured from the first body's centre of mass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    /// The first body's translation, relative to the second.
    pub motion: Vec3,
    /// Only if they turn too fast for a margin to cover.
    pub turns: Option<Turns>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Turns {
    pub vectors: [Vec3; 2],
    /// The second body's centre of mass.
    pub hub: Vec3,
    /// How far they may bring their surfaces together.
    pub travel: f32,
}

#[inline]
pub(super) fn least_gap(manifold: &Manifold) -> f32 {
    manifold.points().iter().map(|point| point.separation).reduce(f32::min).unwrap_or(manifold.distance)
}

impl Turns {
    /// How the second body has turned, by a share of the tick.
    fn of_second(&self, share: f32) -> Quat {
        rotation_from_vector(self.vectors[1] * share)
    }
}

impl Sweep {
    /// How far they may close along a normal.
    #[inline]
    pub fn closing(&self, normal: Vec3) -> f32 {
        match self.turns {
            Some(turns) if turns.vectors[1] != Vec3::ZERO => self.motion.length() + turns.travel,
            Some(turns) => normal.dot(self.motion).max(0.0) + turns.travel,
            None => normal.dot(self.motion),
        }
    }

    /// A piece of the first body after a share of the tick, as the second sees it.
    fn piece_at<'a>(&self, piece: &Piece<'a>, share: f32) -> Piece<'a> {
        let Some(turns) = &self.turns else {
            let translation = piece.frame.translation + self.motion * share;
            return Piece { frame: Frame { translation, ..piece.frame }, ..*piece };
        };
        let back = turns.of_second(share).conjugate();
        let rotation = Mat3::from_quat(back * rotation_from_vector(turns.vectors[0] * share));
        let body = Frame { rotation, translation: turns.hub + back * (self.motion * share - turns.hub) };
        Piece { frame: body.compose(&piece.frame), ..*piece }
    }

    /// The first share of the tick after `from` by which a piece has gone `gap` along a normal, to within `touch`.
    fn time_to_close(&self, piece: &Piece<'_>, normal: Vec3, from: f32, [gap, touch]: [f32; 2]) -> Option<f32> {
        let Some(turns) = &self.turns else {
            let closing = normal.dot(self.motion);
            return (closing * (1.0 - from) > gap - touch).then(|| (from + gap / closing).min(1.0));
        };
        let front = |share: f32| normal.dot(self.piece_at(piece, share).support(normal));
        let (plane, radians) = (front(from) + gap, turns.vectors[0].length() + turns.vectors[1].length());
        let samples = (radians * (1.0 - from) / SAMPLE_RADIANS).ceil().clamp(1.0, MOST_SAMPLES);
        let step = (1.0 - from) / samples;
        let mut late = (1..=samples as u32)
            .map(|sample| from + step * sample as f32)
            .find(|&share| front(share) > plane - touch)?;
        let (mut early, mut share) = (late - step, late);
        for _ in 0..MOST_BISECTIONS {
            match plane - front(share) {
                left if left < 0.0 => late = share,
                left if left > touch => early = share,
                _ => break,
            }
            share = 0.5 * (early + late);
        }
        Some(share)
    }

    /// The contact where `a` comes within `touch` of `b`, and the share of the tick by then. `manifold` is the present
    /// one.
    pub fn strike(
        &self,
        [a, b]: [&Piece<'_>; 2],
        [touch, reach]: [f32; 2],
        mut manifold: Manifold,
        mut axis: AxisCache,
    ) -> Option<(Manifold, f32)> {
        let mut share = 0.0;
        for _ in 0..MOST_ADVANCES {
            let gap = least_gap(&manifold);
            if gap <= touch {
                break;
            }
            share = self.time_to_close(a, manifold.normal, share, [gap, touch])?;
            manifold = collide(&self.piece_at(a, share), b, reach, &mut axis);
        }
        Some((manifold, share))
    }

    /// Takes a contact that was found after a share of the tick to world axes, and returns its normal there. The solver
    /// closes gaps at a steady rate, so each is widened by what that will have closed by then.
    ///
    /// The points have already been moved back by the translation.
    pub fn unturn(&self, share: f32, normal: Vec3, points: &mut [ManifoldPoint]) -> Vec3 {
        let Some(turns) = self.turns.filter(|_| share > 0.0) else { return normal };
        let (turn, lead) = (turns.of_second(share), self.motion * share);
        let turned = turn * normal;
        for point in points {
            let (from_hub, gap) = (turn * (point.arm + lead - turns.hub), point.separation - normal.dot(lead));
            let arm = from_hub + turns.hub - lead;
            let closing = turned.dot(self.motion + turns.vectors[0].cross(arm) - turns.vectors[1].cross(from_hub));
            *point = ManifoldPoint { arm, separation: gap + (closing * share).max(-gap.max(0.0)) };
        }
        turned
    }
}
