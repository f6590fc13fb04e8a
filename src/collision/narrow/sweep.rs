//! When two pieces that move and turn will meet, by conservative advancement (Mirtich 1996).
//!
//! The second body is taken to stand still. The first is advanced until its support point reaches the plane that parts
//! them, as in Erin Catto's "Continuous Collision" (GDC 2013), and the next plane is found from there.

use glam::{Mat3, Quat, Vec3};

use super::{AxisCache, Manifold, closest_points, collide};
use crate::collision::effort::{ADVANCE_STEPS, SAMPLE_STEPS, add_steps};
use crate::collision::{Convex, Piece};
use crate::math::{Frame, rotation_from_vector};

const MOST_ADVANCES: usize = 32;
const MOST_ROOT_STEPS: usize = 16;
/// The search for a moment aims at this share of the room that it may leave.
const AIM_SHARE: f32 = 0.25;
/// A turn is sampled this finely. Between samples a point bulges by under 1% of its arm.
const SAMPLE_RADIANS: f32 = 0.25;
const MOST_SAMPLES: f32 = 32.0;

/// How a pair is expected to move in this tick, measured from the first body's centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// The first body's translation, relative to the second.
    pub motion: Vec3,
    /// Only if they turn too fast for a margin to cover.
    pub turns: Option<Turns>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turns {
    pub vectors: [Vec3; 2],
    /// The second body's centre of mass.
    pub hub: Vec3,
    /// How far they may bring their surfaces together.
    pub travel: f32,
    /// No point of the first body is further from its centre of mass.
    pub radius: f32,
    /// The shares of the tick outside which they cannot touch.
    pub window: [f32; 2],
}

impl Turns {
    /// How the second body has turned, by a share of the tick.
    pub fn of_second(&self, share: f32) -> Quat {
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
        add_steps(ADVANCE_STEPS);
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
        // The normal is turned back to the piece, which is cheaper than turning the piece.
        let front = |share: f32| {
            add_steps(SAMPLE_STEPS);
            let turned = turns.of_second(share) * normal;
            let direction = rotation_from_vector(turns.vectors[0] * -share) * turned;
            direction.dot(piece.support(direction)) + turned.dot(self.motion * share) + (normal - turned).dot(turns.hub)
        };
        let (plane, radians) = (front(from) + gap, turns.vectors[0].length() + turns.vectors[1].length());
        let [mut early, mut end] = [from, turns.window[1]];
        if turns.vectors[1] == Vec3::ZERO {
            // The piece can reach a plane that stays put only while its body's bounding sphere does.
            let (room, closing) = (plane - touch - turns.radius, normal.dot(self.motion));
            if closing > 0.0 {
                early = early.max(room / closing);
            } else if closing < 0.0 {
                end = end.min(room / closing);
            }
        }
        if early >= end {
            return None;
        }
        let samples = (radians * (end - early) / SAMPLE_RADIANS).ceil().clamp(1.0, MOST_SAMPLES);
        // Each is a share, and the room that is left by then.
        let (step, from, mut early) =
            ((end - early) / samples, early, (early, if early > from { plane - front(early) } else { gap }));
        let mut late = (1..=samples as u32).map(|sample| from + step * sample as f32).find_map(|share| {
            let room = plane - front(share);
            early = if room < touch { early } else { (share, room) };
            (room < touch).then_some((share, room))
        })?;
        let mut latest = late;
        // False position is quick, and bisection in every other step is sure.
        for round in 0..MOST_ROOT_STEPS {
            if (0.0..=touch).contains(&latest.1) {
                break;
            }
            let part = if round % 2 == 0 { (early.1 - AIM_SHARE * touch) / (early.1 - late.1) } else { 0.5 };
            let share = early.0 + (late.0 - early.0) * part;
            latest = (share, plane - front(share));
            *(if latest.1 < 0.0 { &mut late } else { &mut early }) = latest;
        }
        Some(latest.0)
    }

    /// The share of the tick by which a piece is within `touch` of another. `parting` is the present normal and gap,
    /// and `measure` finds them for each place that the piece is advanced to.
    #[inline]
    pub(super) fn advance(
        &self,
        piece: &Piece<'_>,
        touch: f32,
        mut parting: (Vec3, f32),
        mut measure: impl FnMut(&Piece<'_>) -> (Vec3, f32),
    ) -> Option<f32> {
        let mut share = self.turns.map_or(0.0, |turns| turns.window[0]);
        if share > 0.0 {
            parting = measure(&self.piece_at(piece, share));
        }
        for _ in 0..MOST_ADVANCES {
            if parting.1 <= touch {
                break;
            }
            share = self.time_to_close(piece, parting.0, share, [parting.1, touch])?;
            parting = measure(&self.piece_at(piece, share));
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
        let share = self.advance(a, touch, (manifold.normal, manifold.least_gap()), |moved| {
            manifold = collide(moved, b, reach, &mut axis);
            (manifold.normal, manifold.least_gap())
        })?;
        Some((manifold, share))
    }

    /// Whether `a` stays more than `clearance` from `b`. `parting` is the normal and the gap of their present contact.
    pub fn misses(&self, [a, b]: [&Piece<'_>; 2], clearance: f32, parting: (Vec3, f32), mut axis: AxisCache) -> bool {
        // A triangle's contacts speak for its neighbours too, and say nothing of its own distance.
        let has_triangle = [a, b].iter().any(|piece| matches!(piece.convex, Convex::Triangle(_)));
        let mut measure = |moved: &Piece<'_>| {
            if has_triangle {
                let closest = closest_points(moved, b);
                return (closest.normal, closest.distance);
            }
            let manifold = collide(moved, b, parting.1, &mut axis);
            (manifold.normal, manifold.least_gap())
        };
        self.advance(a, clearance, if has_triangle { measure(a) } else { parting }, measure).is_none()
    }
}
