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
        let overshoot =
            |point: &ManifoldPoint| context.closing_at(point.arm, self.normal, self.lead) - point.separation;
        let furthest = self.points.iter().map(|point| (overshoot(point), point)).max_by(|a, b| a.0.total_cmp(&b.0));
        furthest.is_some_and(|(overshoot, point)| {
            overshoot > -graze
                && !self.surely_lands(context, point, graze)
                && context.exact_sweep().misses(self.pieces, graze, self.parting, self.axis)
        })
    }

    /// A cheap proof for most hits: the point comes to the plane whatever its arc, and finds the surface there.
    fn surely_lands(&self, context: &PairContext<'_>, point: &ManifoldPoint, graze: f32) -> bool {
        let way = context.way_of(point.arm, self.lead);
        let (closing, [a, b]) = (self.normal.dot(way), self.pieces);
        // A triangle's points may lie a little beyond it.
        if closing - point.separation - context.arc_error() < -graze || matches!(a.convex, Convex::Triangle(_)) {
            return false;
        }
        let is_smooth = self.on_face && matches!(b.convex, Convex::Triangle(triangle) if triangle.goes_on());
        if is_smooth && surface_of(b, point.arm + self.lead).on_face {
            return true;
        }
        let share = if closing > 0.0 { (point.separation / closing).clamp(0.0, 1.0) } else { 0.0 };
        surface_of(b, point.arm + way * share).distance <= graze
    }
}
