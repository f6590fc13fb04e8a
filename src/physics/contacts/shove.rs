//! Where a character's push acts on a loose body.

use glam::Vec3;

use crate::physics::solver::ManifoldPoint;

/// A normal whose z is within this of zero, about 30 degrees, is a wall's.
const WALL_SINE: f32 = 0.5;

/// Moves the points at which a character's legs meet a body up to the body's centre of mass, or to the character's own
/// `middle` if that is lower. Heights count from that centre. A capsule's whole flank would hold a tall body upright
/// and slide it along, where a person would push it over.
pub(super) fn raise_to_arms(middle: f32, normal: Vec3, points: &mut [ManifoldPoint]) {
    if normal.z.abs() < WALL_SINE {
        points.iter_mut().for_each(|point| point.arm.z = point.arm.z.max(middle.min(0.0)));
    }
}
