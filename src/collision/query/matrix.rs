//! Overlap, distance, contacts and sweeps for any two shapes.

use std::cell::Cell;

use glam::{DVec3, Vec3};

use super::Placed;
use crate::collision::narrow::collide_afresh;
use crate::collision::{CastHit, Closest, Convex, Geometry, Piece, Plane, Shape, cast_piece, closest_points};
use crate::math::Aabb;

/// A part of a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SubShape {
    /// The top-level child of a compound, or else zero.
    pub child: u32,
    /// The triangle of a mesh or a height field, or else zero.
    pub triangle: u32,
}

/// Where two shapes are nearest, touch or overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The point on the first shape.
    pub point_a: DVec3,
    /// The point on the second shape.
    pub point_b: DVec3,
    /// A unit vector from the first shape toward the second.
    pub normal: Vec3,
    /// The gap along the normal. Where it is negative, it is the depth of the overlap.
    pub distance: f32,
    /// The part of the first shape.
    pub part_a: SubShape,
    /// The part of the second shape.
    pub part_b: SubShape,
}

/// Where a moving shape first touches another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SweepHit {
    /// How much of the motion comes before the touch.
    pub fraction: f32,
    /// The point on the target.
    pub point: DVec3,
    /// The unit normal out of the target.
    pub normal: Vec3,
    /// The part of the target.
    pub part: SubShape,
}

impl Placed<'_> {
    /// Whether two shapes share a point. Solid meshes and the ground beneath a height field count as filled.
    pub fn overlaps(&self, other: &Placed) -> bool {
        let (pair, reach) = (Couple::new(self, other), Cell::new(0.0));
        pair.visit_within(&reach, &mut |a, b| {
            if closest_points(a, b).distance <= 0.0 {
                reach.set(-1.0);
            }
        });
        reach.get() < 0.0 || pair.buried().is_some()
    }

    /// The nearest points of two shapes, if they are no more than `max_distance` apart. For shapes that overlap, it is
    /// the deepest of the overlaps between their convex pieces.
    pub fn closest(&self, other: &Placed, max_distance: f32) -> Option<Contact> {
        let (pair, reach) = (Couple::new(self, other), Cell::new(max_distance.max(0.0)));
        let mut best: Option<Contact> = None;
        pair.visit_within(&reach, &mut |a, b| {
            let closest = closest_points(a, b);
            if best.map_or(closest.distance <= max_distance, |best| closest.distance < best.distance) {
                best = Some(pair.contact(a, b, &closest));
                reach.set(closest.distance.max(0.0));
            }
        });
        best.filter(|best| best.distance <= 0.0).or_else(|| pair.buried()).or(best)
    }

    /// The points where two shapes are no more than `margin` apart: up to four for each pair of convex pieces. Edges
    /// within a surface give none of their own. Shapes that overlap always have at least one.
    pub fn contacts(&self, other: &Placed, margin: f32) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.visit_contacts(other, margin, |contact| contacts.push(contact));
        contacts
    }

    /// Calls `visit` with each of the [`contacts`](Self::contacts), and allocates nothing.
    pub fn visit_contacts(&self, other: &Placed, margin: f32, mut visit: impl FnMut(Contact)) {
        let (pair, mut is_overlap_shown) = (Couple::new(self, other), self.is_convex() && other.is_convex());
        pair.visit_touching(margin, &mut |a, b| {
            let manifold = collide_afresh(a, b, margin);
            for point in manifold.points() {
                is_overlap_shown |= point.separation <= 0.0;
                visit(pair.contact(a, b, &Closest::new(point.position, manifold.normal, point.separation)));
            }
        });
        if !is_overlap_shown {
            self.closest(other, 0.0).into_iter().for_each(visit);
        }
    }

    /// Where this shape first touches `target` as it shifts by `motion` without turning. If they overlap already, that
    /// is a hit at fraction 0.
    pub fn sweep(&self, motion: Vec3, target: &Placed) -> Option<SweepHit> {
        if let Some(start) = self.closest(target, 0.0).filter(|start| start.distance < 0.0) {
            return Some(SweepHit { fraction: 0.0, point: start.point_b, normal: -start.normal, part: start.part_b });
        }
        self.cast(motion, target, 1.0, &|_| true)
    }

    /// The first touch, up to `max_fraction`, with a child that `admits` lets in. What is touched from the start is a
    /// hit only if the motion leads further in.
    pub(crate) fn cast(
        &self,
        motion: Vec3,
        target: &Placed,
        max_fraction: f32,
        admits: &dyn Fn(u32) -> bool,
    ) -> Option<SweepHit> {
        let (origin, limit) = (Couple::new(self, target).origin, Cell::new(max_fraction));
        let (target_bounds, mut first) = (target.bounds_from(origin), None::<SweepHit>);
        self.search(origin, &|bounds| sweeps_into(bounds, motion, limit.get(), &target_bounds), &mut |moving| {
            let bounds = moving.aabb();
            target.search(origin, &|other| sweeps_into(&bounds, motion, limit.get(), other), &mut |piece| {
                let hit = admits(piece.child).then(|| cast_piece(&moving, motion, &piece)).flatten();
                // Ties go by the part, so that the shape of a tree does not matter.
                let is_earlier = |hit: &CastHit| {
                    first.is_none_or(|first| (hit.fraction, piece.child) < (first.fraction, first.part.child))
                };
                if let Some(hit) = hit.filter(is_earlier) {
                    let (point, part) = (origin + hit.point.as_dvec3(), target.part(&piece));
                    first = Some(SweepHit { fraction: hit.fraction, point, normal: hit.normal, part });
                    limit.set(hit.fraction);
                }
            });
        });
        first
    }

    /// How far the shape lies in front of a plane (positive) or behind it (negative), or zero if it lies on both sides.
    /// Of a mesh or a height field only the surface counts.
    pub fn test_plane(&self, plane: &Plane) -> f32 {
        let level = (f64::from(plane.offset) - plane.normal.as_dvec3().dot(self.pose.position)) as f32;
        let (low, high) = (-self.reach(-plane.normal) - level, self.reach(plane.normal) - level);
        if low > 0.0 { low } else { high.min(0.0) }
    }

    /// How far the shape reaches from its own origin along a unit direction.
    fn reach(&self, direction: Vec3) -> f32 {
        let furthest = Cell::new(f32::MIN);
        let goes_further = |bounds: &Aabb| {
            bounds.center().dot(direction) + bounds.half_extents().dot(direction.abs()) > furthest.get()
        };
        self.search(self.pose.position, &goes_further, &mut |piece| {
            furthest.set(furthest.get().max(piece.support(direction).dot(direction)));
        });
        furthest.get()
    }

    fn is_convex(&self) -> bool {
        self.shape.geometry().single_piece().is_some()
    }

    fn part(&self, piece: &Piece) -> SubShape {
        SubShape { child: piece.child, triangle: self.shape.triangle_of_piece(piece.id) }
    }
}

/// Two shapes, and a point near the smaller from which floats are precise enough.
struct Couple<'a> {
    a: &'a Placed<'a>,
    b: &'a Placed<'a>,
    origin: DVec3,
}

type PairVisitor<'a> = &'a mut dyn FnMut(&Piece, &Piece);

impl<'a> Couple<'a> {
    fn new(a: &'a Placed<'a>, b: &'a Placed<'a>) -> Self {
        let size = |placed: &Placed| placed.shape.local_aabb().half_extents().max_element();
        Self { a, b, origin: if size(a) <= size(b) { a.pose.position } else { b.pose.position } }
    }

    fn contact(&self, a: &Piece, b: &Piece, closest: &Closest) -> Contact {
        Contact {
            point_a: self.origin + closest.point_a.as_dvec3(),
            point_b: self.origin + closest.point_b.as_dvec3(),
            normal: closest.normal,
            distance: closest.distance,
            part_a: self.a.part(a),
            part_b: self.b.part(b),
        }
    }

    /// Visits the pairs of pieces whose bounds are within `reach`, which the visitor may lessen. Below zero it stops.
    fn visit_within(&self, reach: &Cell<f32>, visit: PairVisitor) {
        let is_near = |a: &Aabb, b: &Aabb| (a.min - b.max).max(b.min - a.max).max(Vec3::ZERO).length() <= reach.get();
        let all_of_b = self.b.bounds_from(self.origin);
        self.a.search(self.origin, &|bounds| is_near(bounds, &all_of_b), &mut |a| {
            let near_a = a.aabb();
            self.b.search(self.origin, &|bounds| is_near(bounds, &near_a), &mut |b| visit(&a, &b));
        });
    }

    /// Visits the pairs of pieces that may be within `margin`, counting the ground beneath a height field.
    fn visit_touching(&self, margin: f32, visit: PairVisitor) {
        let is_swapped = self.a.shape.has_ground();
        let (outer, inner) = if is_swapped { (self.b, self.a) } else { (self.a, self.b) };
        let region = inner.shape.filled_aabb_in(&inner.pose.frame_from(self.origin)).grown(margin);
        outer.shape.visit_pieces(&outer.pose, self.origin, &region, |first| {
            inner.shape.visit_pieces(&inner.pose, self.origin, &first.aabb().grown(margin), |second| {
                if is_swapped { visit(&second, &first) } else { visit(&first, &second) }
            });
        });
    }

    /// The way out for a piece of either shape that lies wholly inside the other's surface.
    fn buried(&self) -> Option<Contact> {
        if let Some((a, b, closest)) = way_out(self.a, self.b, self.origin) {
            return Some(self.contact(&a, &b, &closest));
        }
        way_out(self.b, self.a, self.origin).map(|(b, a, closest)| self.contact(&a, &b, &closest.reversed()))
    }
}

/// A piece of `inner` that lies in `outer`, the nearest piece of the surface around it, and the move that takes it out.
fn way_out<'a>(inner: &Placed<'a>, outer: &Placed<'a>, origin: DVec3) -> Option<(Piece<'a>, Piece<'a>, Closest)> {
    if !outer.shape.has_hollow_surface() {
        return None;
    }
    let (filled, found) = (outer.shape.filled_aabb_in(&outer.pose.frame_from(origin)), Cell::new(None));
    inner.search(origin, &|bounds| found.get().is_none() && bounds.overlaps(&filled), &mut |piece| {
        if !matches!(piece.convex, Convex::Plane(_)) {
            let point = origin + piece.support(Vec3::Z).midpoint(piece.support(Vec3::NEG_Z)).as_dvec3();
            found.set(outer.shape.contains_point(&outer.pose, point).then_some(piece));
        }
    });
    let (piece, reach, mut nearest) = (found.get()?, Cell::new(f32::INFINITY), None);
    let around = piece.aabb();
    outer.search(origin, &|bounds| bounds.overlaps(&around.grown(reach.get())), &mut |surface| {
        let closest = closest_points(&piece, &surface);
        if closest.distance < reach.get() {
            reach.set(closest.distance.max(0.0));
            nearest = Some((surface, closest));
        }
    });
    let (surface, closest) = nearest?;
    let hindmost = piece.support(-closest.normal);
    Some((piece, surface, Closest::new(hindmost, -closest.normal, (hindmost - closest.point_b).dot(closest.normal))))
}

impl Shape {
    /// Whether it has an inside that none of its pieces fills.
    fn has_hollow_surface(&self) -> bool {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.is_solid(),
            Geometry::Compound(compound) => compound.has_triangles(),
            other => matches!(other, Geometry::HeightField(_)),
        }
    }
}

/// Whether a box meets another within some fraction of its motion.
fn sweeps_into(moving: &Aabb, motion: Vec3, max_fraction: f32, target: &Aabb) -> bool {
    const PADDING_M: f32 = 1.0e-4;
    let per_metre = motion.abs().max(Vec3::splat(1.0e-20)).copysign(motion).recip();
    let (low, high) =
        ((target.min - moving.max - PADDING_M) * per_metre, (target.max - moving.min + PADDING_M) * per_metre);
    low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(max_fraction)
}
