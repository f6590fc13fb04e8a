//! Nearest points and sweeps of two pieces, as pure geometry.

use glam::Vec3;

use super::epa::shallowest_axis;
use super::gjk::{Gap, gap};
use super::pair::Pair;
use super::point::surface_of;
use super::solid::{Solid, with_solid};
use super::sweep::Sweep;
use crate::collision::triangle::Backing;
use crate::collision::{Convex, Core, MAX_SIZE_M, Piece, Plane};
use crate::math::Frame;

/// A sweep ends when the pieces are this close.
const TOUCH_M: f32 = 2.0e-5;
/// A gap as small as this is only rounding.
const ROUNDING_M: f32 = 1.0e-6;

/// Where two things are nearest, or where they overlap most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest {
    /// The gap, or the opposite of how far they must move to part.
    pub distance: f32,
    /// The point on the first.
    pub point_a: Vec3,
    /// The point on the second.
    pub point_b: Vec3,
    /// A unit vector from the first toward the second.
    pub normal: Vec3,
}

impl Closest {
    #[inline(always)]
    pub(in crate::collision) fn new(point_a: Vec3, normal: Vec3, distance: f32) -> Self {
        Self { distance, point_a, point_b: point_a + normal * distance, normal }
    }

    #[inline(always)]
    pub(in crate::collision) fn reversed(self) -> Self {
        Self { distance: self.distance, point_a: self.point_b, point_b: self.point_a, normal: -self.normal }
    }
}

/// Where a moving piece first touches another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastHit {
    /// How much of the motion comes before the touch.
    pub fraction: f32,
    /// The point on the target.
    pub point: Vec3,
    /// The unit normal out of the target.
    pub normal: Vec3,
}

/// The signed distance between two pieces. A triangle counts as a bare sheet, whatever lies beside or behind it.
pub fn closest_points(a: &Piece, b: &Piece) -> Closest {
    match (&a.convex, &b.convex) {
        (&Convex::Sphere { radius }, _) => {
            let surface = surface_of(b, a.frame.translation);
            Closest::new(a.frame.translation - surface.normal * radius, -surface.normal, surface.distance - radius)
        }
        (_, Convex::Sphere { .. }) => closest_points(b, a).reversed(),
        _ => with_solid!(
            a,
            |first| with_solid!(b, |second| between_solids(first, second), |plane| above_plane(first, &plane)),
            |first| with_solid!(b, |second| above_plane(second, &first).reversed(), |second| between_planes(
                &first, &second
            ))
        ),
    }
}

fn between_solids<A: Solid, B: Solid>(a: &A, b: &B) -> Closest {
    let pair = Pair::new(a, b, f32::INFINITY);
    let (precision, guess) = (0.01 * pair.scale.tolerance(), -b.axis_toward(a.center()));
    let found = gap(a, b, Vec3::ZERO, guess, precision, f32::INFINITY).unwrap_or_else(|| {
        let axis = shallowest_axis(a, b, guess, precision, usize::MAX);
        pair.descend(axis, pair.separation(axis) + a.radius() + b.radius(), precision, 8)
    });
    let Gap { normal, distance, on_a, span } = found;
    // A line through an edge of a mesh must not pass between the triangles on either side.
    let distance = if distance < ROUNDING_M { distance.min(0.0) } else { distance };
    let (point_a, point_b) = (on_a + normal * a.radius(), on_a + span - normal * b.radius());
    Closest { distance: distance - a.radius() - b.radius(), point_a, point_b, normal }
}

fn above_plane(solid: &impl Solid, plane: &Plane) -> Closest {
    let lowest = solid.support(-plane.normal) - plane.normal * solid.radius();
    Closest::new(lowest, -plane.normal, plane.distance(lowest))
}

/// Two half spaces part only if they face each other. Any others overlap without end.
pub(super) fn between_planes(a: &Plane, b: &Plane) -> Closest {
    let (line, cosine) = (a.normal.cross(b.normal), a.normal.dot(b.normal));
    if line.length_squared() < 1.0e-12 {
        return Closest::new(
            a.normal * a.offset,
            a.normal,
            if cosine < 0.0 { -b.offset - a.offset } else { -MAX_SIZE_M },
        );
    }
    let shared = (b.normal * a.offset - a.normal * b.offset).cross(line) / line.length_squared();
    Closest::new(shared, a.normal, -MAX_SIZE_M)
}

/// Where `moving` first touches `target` as it shifts by `motion`. If they touch already, that is a hit only if the
/// motion leads further in.
pub fn cast_piece(moving: &Piece, motion: Vec3, target: &Piece) -> Option<CastHit> {
    let mut last = closest_points(moving, target);
    if motion.dot(last.normal) <= 1.0e-6 * motion.length() {
        return None;
    }
    // Sharp pieces that have just met have no gap to take a normal from, so they stop short and the last one serves.
    let is_rounded = |piece: &Piece| matches!(piece.convex, Convex::Sphere { .. } | Convex::Capsule { .. });
    let (short, has_normal) = (0.5 * TOUCH_M, is_rounded(moving) || is_rounded(target));
    let fraction =
        Sweep { motion, turns: None }.advance(moving, short, (last.normal, last.distance - short), |moved| {
            let closest = closest_points(moved, target);
            last = if has_normal || closest.distance > TOUCH_M {
                closest
            } else {
                Closest { normal: last.normal, ..closest }
            };
            (closest.normal, closest.distance - short)
        })?;
    Some(CastHit { fraction, point: last.point_b, normal: -last.normal })
}

/// As [`cast_piece`] for a body's core. One whose centre is already in the solid is left free to get out.
pub(crate) fn cast_core(Core { center, radius }: Core, motion: Vec3, target: &Piece) -> Option<CastHit> {
    let is_inside = match target.convex {
        Convex::Triangle(triangle) => {
            triangle.backing != Backing::Open
                && triangle.normal.dot(target.frame.local_point(center) - triangle.vertices[0]) < 0.0
        }
        _ => surface_of(target, center).distance < 0.0,
    };
    let ball = Piece::new(Convex::Sphere { radius }, Frame { translation: center, ..Frame::IDENTITY });
    if is_inside { None } else { cast_piece(&ball, motion, target) }
}
