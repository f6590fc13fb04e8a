//! Telling a near miss from a hit. A contact is a whole plane to the solver, so one that it would act on must be one
//! that the pieces really reach.

use glam::Vec3;

use super::context::PairContext;
use crate::collision::{AxisCache, Convex, Piece, surface_of};
use crate::physics::solver::ManifoldPoint;

/// A contact between pieces that are apart as the tick begins.
pub(super) struct Prospect<'a> {
    pub pieces: [&'a Piece<'a>; 2],
    /// Their present normal and gap.
    pub parting: (Vec3, f32),
    pub axis: AxisCache,
    pub normal: Vec3,
    pub lead: Vec3,
    pub points: &'a [ManifoldPoint],
    pub on_face: bool,
}

impl Prospect<'_> {
    /// Whether the solver would act on it, though the pieces pass by more than `graze`.
    #[inline]
    pub fn is_miss(&self, context: &PairContext<'_>, graze: f32) -> bool {
        let (closing, mut furthest) = (context.closing(self.normal, self.lead), (-graze, None));
        for point in self.points {
            let overshoot = closing(point.arm) - point.separation;
            furthest = if overshoot > furthest.0 { (overshoot, Some(point)) } else { furthest };
        }
        furthest.1.is_some_and(|point| {
            !self.surely_lands(context, point, graze)
                && context.exact_sweep().misses(self.pieces, graze, self.parting, self.axis)
        })
    }

    /// A cheap proof for most hits: a point of one comes to the plane whatever its arc, and finds the other there.
    #[inline(never)]
    fn surely_lands(&self, context: &PairContext<'_>, point: &ManifoldPoint, graze: f32) -> bool {
        let way = context.way_of(point.arm, self.lead);
        let (closing, [a, b]) = (self.normal.dot(way), self.pieces);
        // A triangle's points may lie a little beyond it.
        let [a_is_triangle, b_is_triangle] = self.pieces.map(|piece| matches!(piece.convex, Convex::Triangle(_)));
        if closing - point.separation - context.arc_error() < -graze || a_is_triangle {
            return false;
        }
        let is_smooth = self.on_face && matches!(b.convex, Convex::Triangle(triangle) if triangle.goes_on());
        if is_smooth && surface_of(b, point.arm + self.lead).on_face {
            return true;
        }
        let share = if closing > 0.0 { (point.separation / closing).clamp(0.0, 1.0) } else { 0.0 };
        let on_b = point.arm + self.lead + self.normal * (point.separation - self.normal.dot(self.lead));
        surface_of(b, point.arm + way * share).distance <= graze
            || !(b_is_triangle || context.turns_fast) && surface_of(a, on_b - way * share).distance <= graze
    }
}
