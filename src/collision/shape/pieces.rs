//! Taking a placed shape apart into convex pieces.

use std::ops::ControlFlow;

use glam::{DVec3, Mat3, Vec3};

use super::probe::{Probe, Sieve};
use super::tangent::{Finding, Passage};
use super::{Geometry, Shape};
use crate::collision::effort::{CHILD_STEPS, add_steps};
use crate::collision::{Convex, Piece};
use crate::math::{Aabb, Frame, Pose};

type Visitor<'a, 'v> = &'v mut dyn FnMut(Piece<'a>) -> ControlFlow<()>;

/// Which pieces a visit is for.
struct Wanted<'a> {
    region: Aabb,
    /// Of a piece that moves through the region.
    passage: Option<Passage<'a>>,
}

impl Geometry {
    #[inline]
    pub(super) fn as_convex(&self) -> Option<Convex<'_>> {
        Some(match *self {
            Self::Sphere { radius } => Convex::Sphere { radius },
            Self::Cuboid { half_extents } => Convex::Cuboid { half_extents },
            Self::Capsule { radius, half_height } => Convex::Capsule { radius, half_height },
            Self::Cylinder { radius, half_height } => Convex::Cylinder { radius, half_height },
            Self::Plane(plane) => Convex::Plane(plane),
            Self::Hull(ref hull) => Convex::Hull(hull),
            _ => return None,
        })
    }

    /// The one piece of a convex shape, in the shape's frame.
    pub(in crate::collision) fn single_piece(&self) -> Option<Piece<'_>> {
        match *self {
            Self::Aabb(bounds) => {
                let frame = Frame { translation: bounds.center(), ..Frame::IDENTITY };
                Some(Piece::new(Convex::Cuboid { half_extents: bounds.half_extents() }, frame))
            }
            Self::Ray { start, end } => {
                let axis = (end - start).normalize_or(Vec3::Z);
                let (x, y) = axis.any_orthonormal_pair();
                let frame = Frame { rotation: Mat3::from_cols(x, y, axis), translation: start.midpoint(end) };
                Some(Piece::new(Convex::Capsule { radius: 0.0, half_height: 0.5 * start.distance(end) }, frame))
            }
            _ => self.as_convex().map(|convex| Piece::new(convex, Frame::IDENTITY)),
        }
    }
}

impl Shape {
    /// How many numbers its pieces take up.
    pub fn piece_count(&self) -> u32 {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.triangles().len() as u32,
            Geometry::HeightField(field) => field.triangle_count(),
            Geometry::Compound(compound) => compound.piece_count(),
            _ => 1,
        }
    }

    /// Calls `visit` with the pieces whose bounds meet `region`, always in the same order. The region and the pieces
    /// are in world axes, measured from `origin`.
    #[inline]
    #[doc(hidden)]
    pub fn visit_pieces<'a>(&'a self, pose: &Pose, origin: DVec3, region: &Aabb, mut visit: impl FnMut(Piece<'a>)) {
        let _ = self.try_visit_pieces(pose, origin, region, &mut |piece| {
            visit(piece);
            ControlFlow::Continue(())
        });
    }

    /// As [`Shape::visit_pieces`], but stops when `visit` says so.
    #[doc(hidden)]
    pub fn try_visit_pieces<'a>(
        &'a self,
        pose: &Pose,
        origin: DVec3,
        region: &Aabb,
        visit: Visitor<'a, '_>,
    ) -> ControlFlow<()> {
        self.visit_wanted(pose, origin, &Wanted { region: *region, passage: None }, visit)
    }

    /// As [`Shape::visit_pieces`] for the pieces that `visitor` may come within `margin` of as it shifts by `motion`.
    /// It passes over most of the triangles that are merely in the same box, and gives smooth ground as the plane of
    /// one triangle, under that triangle's number.
    #[inline]
    #[doc(hidden)]
    pub fn visit_pieces_near<'a>(
        &'a self,
        pose: &Pose,
        origin: DVec3,
        visitor: &Piece,
        motion: Vec3,
        margin: f32,
        mut visit: impl FnMut(Piece<'a>),
    ) {
        let _ = self.try_visit_pieces_near(pose, origin, visitor, motion, margin, &mut |piece| {
            visit(piece);
            ControlFlow::Continue(())
        });
    }

    /// As [`Shape::visit_pieces_near`], but stops when `visit` says so.
    #[inline]
    pub(crate) fn try_visit_pieces_near<'a>(
        &'a self,
        pose: &Pose,
        origin: DVec3,
        visitor: &Piece,
        motion: Vec3,
        margin: f32,
        visit: Visitor<'a, '_>,
    ) -> ControlFlow<()> {
        let wanted = Wanted {
            region: visitor.aabb().swept(motion).grown(margin),
            passage: Some(Passage { piece: visitor, motion, margin }),
        };
        self.visit_wanted(pose, origin, &wanted, visit)
    }

    fn visit_wanted<'a>(
        &'a self,
        pose: &Pose,
        origin: DVec3,
        wanted: &Wanted,
        visit: Visitor<'a, '_>,
    ) -> ControlFlow<()> {
        let (frame, region) = (pose.frame_from(origin), &wanted.region);
        let probe = || wanted.passage.as_ref().and_then(|passage| Probe::new(passage, &frame));
        match self.geometry() {
            Geometry::Mesh(mesh) => {
                let local = local_region(&frame, region);
                let mut visit = |id| visit(Piece { convex: Convex::Triangle(mesh.triangle(id)), frame, id, child: 0 });
                let Some(probe) = probe() else {
                    let bounds = |id| Aabb::of_points(mesh.corners(id).map(|corner| frame.point(corner)));
                    return mesh.overlapping(&local, |id| {
                        if bounds(id).overlaps(region) { visit(id) } else { ControlFlow::Continue(()) }
                    });
                };
                let mut sieve = Sieve::new(&probe, mesh.is_solid(), visit);
                mesh.overlapping(&local, |id| sieve.add(id, mesh.corners(id)))?;
                sieve.flush()
            }
            Geometry::HeightField(field) => {
                let (local, offset) = (local_region(&frame, region), pose.position - origin);
                match wanted.passage.as_ref().map(|passage| passage.over(field, &frame, offset, &local)) {
                    Some(Finding::Nothing) => return ControlFlow::Continue(()),
                    Some(Finding::Plane(plane)) => return visit(plane),
                    Some(Finding::Triangles) | None => {}
                }
                let mut visit = |(x, y, half)| visit(field.piece(x, y, half, &frame.rotation, offset));
                let Some(probe) = probe() else { return field.overlapping(&local, |x, y, half| visit((x, y, half))) };
                let mut sieve = Sieve::new(&probe, true, visit);
                field.overlapping(&local, |x, y, half| sieve.add((x, y, half), field.corners(x, y, half)))?;
                sieve.flush()
            }
            Geometry::Compound(compound) => compound.tree().overlapping(&local_region(&frame, region), |index| {
                add_steps(CHILD_STEPS);
                let (child, first) = (&compound.children()[index as usize], compound.first_piece(index));
                child.shape.visit_wanted(&pose.compose(&child.pose), origin, wanted, &mut |piece| {
                    visit(Piece { id: first + piece.id, child: index, ..piece })
                })
            }),
            _ => {
                let piece = self.convex_piece(frame);
                if piece.aabb().overlaps(region) { visit(piece) } else { ControlFlow::Continue(()) }
            }
        }
    }

    /// The piece that [`Shape::visit_pieces`] gives under `id`.
    ///
    /// # Panics
    /// May panic if `id` is not below [`Shape::piece_count`].
    #[inline]
    #[doc(hidden)]
    pub fn piece(&self, id: u32, pose: &Pose, origin: DVec3) -> Piece<'_> {
        let frame = pose.frame_from(origin);
        match self.geometry() {
            Geometry::Mesh(mesh) => Piece { convex: Convex::Triangle(mesh.triangle(id)), frame, id, child: 0 },
            Geometry::HeightField(field) => {
                let (x, y, half) = field.locate(id);
                field.piece(x, y, half, &frame.rotation, pose.position - origin)
            }
            Geometry::Compound(compound) => {
                let index = compound.child_of_piece(id);
                let child = &compound.children()[index as usize];
                let piece = child.shape.piece(id - compound.first_piece(index), &pose.compose(&child.pose), origin);
                Piece { id, child: index, ..piece }
            }
            _ => self.convex_piece(frame),
        }
    }

    /// The top-level child that a piece belongs to, or zero.
    pub(crate) fn child_of_piece(&self, id: u32) -> u32 {
        let Geometry::Compound(compound) = self.geometry() else { return 0 };
        compound.child_of_piece(id.min(compound.piece_count() - 1))
    }

    /// The number that a piece has within its own mesh or height field, or zero if it is not a triangle.
    #[doc(hidden)]
    pub fn triangle_of_piece(&self, id: u32) -> u32 {
        let Geometry::Compound(compound) = self.geometry() else { return id };
        let index = compound.child_of_piece(id);
        compound.children()[index as usize].shape.triangle_of_piece(id - compound.first_piece(index))
    }

    #[inline]
    fn convex_piece(&self, frame: Frame) -> Piece<'_> {
        if let Some(convex) = self.as_convex() {
            return Piece::new(convex, frame);
        }
        let piece = self.geometry().single_piece().expect("only convex shapes come here");
        Piece::new(piece.convex, frame.compose(&piece.frame))
    }
}

/// The bounds of `region` as seen from `frame`, grown by what rounding may have lost.
#[inline]
fn local_region(frame: &Frame, region: &Aabb) -> Aabb {
    const FAR_M: f32 = 1.0e12;
    let region = region.intersection(&Aabb::around(Vec3::ZERO, Vec3::splat(FAR_M)));
    let (center, half_extents) = if frame.rotation == Mat3::IDENTITY {
        (region.center() - frame.translation, region.half_extents())
    } else {
        (frame.local_point(region.center()), frame.rotation.transpose().abs() * region.half_extents())
    };
    Aabb::around(center, half_extents + (center.abs() + half_extents) * (2.0 * f32::EPSILON))
}
