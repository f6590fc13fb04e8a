//! The arms of contacts on round pieces, which bear on their centres of curvature.

use glam::Vec3;

use super::context::PairContext;
use crate::collision::{Convex, Piece};
use crate::math::Frame;
use crate::physics::solver::ManifoldPoint;

/// A centre of curvature above the centre of mass by less than this share of the body's radius is level with it.
const LEVEL_SHARE: f32 = 1.0e-4;

/// A normal with less than this along a cylinder's axis is on its side or its rim.
const SIDE_COSINE: f32 = 0.7;

/// Makes the normals on a cylinder's side pass through its axis. The nearest point of a curve is known far less well
/// than its distance, and an arm that is off by a millimetre makes a rolling wheel hop.
#[inline]
pub(super) fn align_arms(piece: &Piece<'_>, normal: Vec3, points: &mut [ManifoldPoint]) {
    let axis = piece.frame.rotation.z_axis;
    if matches!(piece.convex, Convex::Cylinder { .. }) && axis.dot(normal).abs() < SIDE_COSINE {
        let across = axis.cross(normal).normalize();
        points.iter_mut().for_each(|point| point.arm -= across * across.dot(point.arm - piece.frame.translation));
    }
}

/// Moves the arms of a lasting contact to where they will be halfway through the tick. A centre of curvature swings
/// about the centre of mass, and a restoring torque that lags would feed the rocking.
///
/// Returns whether the body rocks on it, so that the contact must not be kept for a later tick.
#[inline]
pub(super) fn advance_arms(
    context: &PairContext<'_>,
    pieces: [&Piece<'_>; 2],
    normal: Vec3,
    points: &mut [ManifoldPoint],
) -> bool {
    // Two loose bodies share the point, and between two curves it can follow neither alone.
    let side = match pieces.map(|piece| piece.convex.is_round()) {
        [true, true] if context.sides[1].collider.role.yields() => return false,
        [true, _] => 0,
        [false, true] => 1,
        [false, false] => return false,
    };
    let Some(sim) = context.sides[side].sim.filter(|sim| sim.spin_travel > 0.0) else { return false };
    let (center, down) = if side == 0 { (Vec3::ZERO, normal) } else { (context.hub(), -normal) };
    let (Frame { rotation, translation }, half_turn) =
        (pieces[side].frame, sim.angular_velocity * (0.5 * context.seconds));
    // The centres of curvature lie on this segment.
    let half = match pieces[side].convex {
        Convex::Capsule { half_height, .. } | Convex::Cylinder { half_height, .. } => half_height,
        _ => 0.0,
    };
    let (middle, axis) = (translation - center, rotation.z_axis);
    for point in points {
        point.arm += half_turn.cross(middle + axis * axis.dot(point.arm - translation).clamp(-half, half));
    }
    middle.dot(down) + half * axis.dot(down).abs() < -LEVEL_SHARE * sim.size.radius
}
