//! The turning of a free rigid body, by splitting (McLachlan 1993; Dullweber, Leimkuhler and McLachlan 1997).
//!
//! The motion is a turn about the angular momentum, and turns about the body's axes of least and greatest inertia. Each
//! is exact, so the momentum is kept at any speed and the energy does not drift. For a top the whole is exact.

use super::body::{Masses, Motion, Side};
use crate::math::simd::{Lanes, WideQuat, WideVec3};

/// A sub-step that would multiply the energy of a spin by more than this leaves it as it was.
const MOST_GAIN: f32 = 1.25;

/// The tangent of half an angle, over that angle. Where the series falls short, the turn is still a pure one.
#[inline(always)]
fn half_tangent_ratio<F: Lanes>(squared: F) -> F {
    let squared = squared.min(F::splat(100.0));
    F::splat(0.5) + squared * (F::splat(1.0 / 24.0) + squared * F::splat(1.0 / 240.0))
}

/// Turns a body about one of its axes, which turns the other two parts of its momentum back. Returns the half tangent.
#[inline(always)]
fn turn_about_axis<F: Lanes>(angle: F, first: &mut F, second: &mut F) -> F {
    let tangent = angle * half_tangent_ratio(angle * angle);
    let sin = (tangent + tangent) / (F::splat(1.0) + tangent * tangent);
    let versine = sin * tangent;
    (*first, *second) = (*first + (sin * *second - versine * *first), *second - (sin * *first + versine * *second));
    tangent
}

#[inline(always)]
pub(super) fn turn_freely<F: Lanes>(side: &Side<'_>, seconds: f32) {
    let (zero, one, seconds) = (F::zero(), F::splat(1.0), F::splat(seconds));
    let (velocity, before) = (side.velocity::<F>().angular, side.turn::<F>());
    let Masses { root_inverse_inertia: root, .. } = side.masses::<F>();
    let own = before.conjugate().rotate(velocity);

    // A body with a locked axis has no gyroscopic torque: the lock bears it.
    let (is_free, middle) = (zero.lt(root.x.min(root.z)), root.y * root.y);
    let ease_x = is_free.select(root.x * root.x / middle, one);
    let ease_z = is_free.select(root.z * root.z / middle, one);
    // The momentum, over the middle moment of inertia.
    let to_momentum = WideVec3::new(root.x / ease_x, root.y, root.z / ease_z);
    let mut momentum = own.scale(to_momentum);
    let angle = momentum * seconds;
    let mut turn = before * WideQuat { xyz: angle * half_tangent_ratio(angle.dot(angle)), w: one };

    let is_uneven = zero.lt((ease_x - one).abs() + (ease_z - one).abs());
    if is_uneven.bits() == 0 && is_free.bits() == 0xff {
        return side.set_turn(turn.normalized());
    }
    let (rate_x, rate_z) = ((ease_x - one) * seconds * F::splat(0.5), (ease_z - one) * seconds);
    let first = turn_about_axis(momentum.x * rate_x, &mut momentum.y, &mut momentum.z);
    let second = turn_about_axis(momentum.z * rate_z, &mut momentum.x, &mut momentum.y);
    let third = turn_about_axis(momentum.x * rate_x, &mut momentum.y, &mut momentum.z);
    let xyz = WideVec3::new(first + third, second * (third - first), second * (one + first * third));
    turn = (turn * WideQuat { xyz, w: one - first * third }).normalized();
    side.set_turn(turn);

    let after = turn.rotate(momentum.scale(to_momentum.recip_or_zero()));
    // An inertia that no real body has can make the splitting unstable.
    let kept = velocity.dot(velocity) / after.dot(after);
    let after = after * kept.lt(F::splat(MOST_GAIN.recip())).select(kept.sqrt(), one);
    let still = WideVec3::new(zero, zero, zero);
    let angular = WideVec3::select(is_uneven | root.x.min(root.z).le(zero), after - velocity, still);
    side.add_velocity(Motion { linear: still, angular });
}
