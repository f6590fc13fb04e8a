//! Passing over triangles that a moving piece cannot reach, before the work of making pieces of them.

use glam::Vec3;

use crate::collision::{Convex, Hull, Piece};
use crate::math::Frame;

/// A piece, its path and its margin, in the frame of the triangles that it is tested against.
pub(super) struct Probe<'a> {
    /// Where the piece is halfway along its path.
    frame: Frame,
    /// The box in that frame that holds the piece's core, unless that is a hull.
    half_extents: Vec3,
    hull: Option<&'a Hull>,
    half_motion: Vec3,
    /// How far beyond the core a triangle is still of interest.
    reach: f32,
    /// The piece's centre at the start of its path.
    center: Vec3,
}

impl<'a> Probe<'a> {
    /// A probe as seen from `frame`, if the piece is a solid with bounds.
    #[inline]
    pub fn new(piece: &Piece<'a>, motion: Vec3, margin: f32, frame: &Frame) -> Option<Self> {
        let (half_extents, radius, hull) = match piece.convex {
            Convex::Sphere { radius } => (Vec3::ZERO, radius, None),
            Convex::Capsule { radius, half_height } => (Vec3::Z * half_height, radius, None),
            Convex::Cuboid { half_extents } => (half_extents, 0.0, None),
            Convex::Cylinder { radius, half_height } => (Vec3::new(radius, radius, half_height), 0.0, None),
            Convex::Hull(hull) => (Vec3::ZERO, 0.0, Some(hull)),
            Convex::Triangle(_) | Convex::Plane(_) => return None,
        };
        let (mut frame, half_motion) = (frame.relative(&piece.frame), frame.local_vector(0.5 * motion));
        let center = hull.map_or(frame.translation, |hull| frame.point(hull.center()));
        let rounding = 8.0 * f32::EPSILON * frame.translation.abs().element_sum();
        frame.translation += half_motion;
        Some(Self { frame, half_extents, hull, half_motion, reach: radius + margin + rounding, center })
    }

    /// Whether the piece may come within its margin of a triangle. If `is_backed`, it may also be in what lies behind.
    #[inline(always)]
    pub fn may_touch(&self, [a, b, c]: [Vec3; 3], is_backed: bool) -> bool {
        let mut normal = (b - a).cross(c - a);
        let is_behind = normal.dot(self.center - a) < 0.0;
        if is_behind && is_backed {
            return true;
        }
        let toward = if is_behind { -1.0 } else { 1.0 };
        normal *= normal.length_recip();
        let height = self.clearance(a, normal * toward).max(0.0);
        if height > self.reach {
            return false;
        } else if self.hull.is_some() {
            return true;
        }
        // At that height over the plane, a ball of the probe's reach cuts it in a circle no wider than this.
        let spread_squared = self.reach * self.reach - height * height;
        let is_beyond = |from: Vec3, to: Vec3| {
            let outward = (to - from).cross(normal);
            let room = self.clearance(from, outward);
            room * room.abs() > spread_squared * outward.length_squared()
        };
        !(is_beyond(a, b) | is_beyond(b, c) | is_beyond(c, a))
    }

    /// How far the core stays in front of a plane all along its path, times the length of the normal.
    #[inline(always)]
    fn clearance(&self, point: Vec3, normal: Vec3) -> f32 {
        let local = self.frame.local_vector(normal);
        let depth = self.hull.map_or(self.half_extents.dot(local.abs()), |hull| hull.reach(-local));
        normal.dot(self.frame.translation - point) - normal.dot(self.half_motion).abs() - depth
    }
}
