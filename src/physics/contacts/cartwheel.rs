//! A fast body that strikes a loose one off centre. The barriers' guard holds only against what does not yield.

use glam::Vec3;

use super::context::PairContext;
use crate::collision::{Convex, Piece};
use crate::physics::bodies::CORE_SHARE;
use crate::physics::solver::{MAX_POINTS, ManifoldPoint};

/// Adds a point at the first body's core, if it would otherwise cartwheel through a face of the second within the tick.
/// Returns the new count.
#[inline]
pub(super) fn stop_cartwheel(
    context: &PairContext<'_>,
    [a, b]: [&Piece<'_>; 2],
    normal: Vec3,
    lead: Vec3,
    points: &mut [ManifoldPoint; MAX_POINTS],
    count: usize,
) -> usize {
    let radius = a.inner_radius();
    // Only a convex body is sure to hold its centre of mass.
    let can_cartwheel = || !matches!(context.sides[0].collider.as_convex(), None | Some(Convex::Sphere { .. }));
    if normal.dot(context.motion) <= radius || !can_cartwheel() || !is_off_center(b, &points[..count], normal, lead) {
        return count;
    }
    let separation = points[0].separation + normal.dot(points[0].arm) - CORE_SHARE * radius;
    points[..count].sort_unstable_by(|a, b| a.separation.total_cmp(&b.separation));
    let place = count.min(MAX_POINTS - 1);
    points[place] = ManifoldPoint { arm: normal * (CORE_SHARE * radius), separation };
    place + 1
}

/// Whether a body's points all lie to one side of its centre, on a face that goes on to where that centre will be.
fn is_off_center(b: &Piece<'_>, points: &[ManifoldPoint], normal: Vec3, lead: Vec3) -> bool {
    let inward = -points.iter().map(|point| point.arm).sum::<Vec3>().reject_from_normalized(normal);
    let is_lopsided = points.len() < MAX_POINTS || points.iter().all(|point| point.arm.dot(inward) < 0.0);
    // A triangle's neighbours may go on where it does not.
    is_lopsided && (matches!(b.convex, Convex::Triangle(_)) || inward.dot(b.support(inward) - lead) >= 0.0)
}
