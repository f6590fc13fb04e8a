//! Shapes as flat convex polygons, for drawing them and for integrals over their surfaces.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Vec2, Vec3};

use super::{Geometry, Shape};
use crate::collision::{Convex, Piece};
use crate::math::{Frame, Pose};

/// A round surface has this many faces around, and half as many from pole to pole.
const SEGMENTS: usize = 16;
/// A plane is shown this far to each side of its point nearest the origin.
const PLANE_REACH_M: f32 = 100.0;

impl Piece<'_> {
    /// Visits the corners of each face, anticlockwise from outside.
    pub(crate) fn visit_faces(&self, visit: &mut impl FnMut(&[Vec3])) {
        let mut corners = Vec::new();
        let mut face = |local: &mut dyn Iterator<Item = Vec3>| {
            corners.clear();
            corners.extend(local.map(|corner| self.frame.point(corner)));
            visit(&corners);
        };
        let quad = |middle: Vec3, x: Vec3, y: Vec3| [-x - y, x - y, x + y, y - x].map(|corner| middle + corner);
        let mut lathe = |profile: &[Vec2]| {
            for (ends, segment) in profile.windows(2).flat_map(|ends| (0..SEGMENTS).map(move |segment| (ends, segment)))
            {
                let corner = |(end, step): (usize, usize)| {
                    let (sin, cos) = libm::sincosf(TAU * ((segment + step) % SEGMENTS) as f32 / SEGMENTS as f32);
                    Vec3::new(ends[end].x * cos, ends[end].x * sin, ends[end].y)
                };
                face(&mut [(0, 0), (0, 1), (1, 1), (1, 0)].into_iter().map(corner));
            }
        };
        let rounded = |radius: f32, half_height: f32| -> Vec<Vec2> {
            let point = |ring: usize, z: f32| {
                let (sin, cos) = libm::sincosf(TAU * ring as f32 / SEGMENTS as f32 - FRAC_PI_2);
                Vec2::new(radius * cos.max(0.0), radius * sin + z)
            };
            let lower = (0..=SEGMENTS / 4).map(|ring| point(ring, -half_height));
            let first_upper = SEGMENTS / 4 + usize::from(half_height == 0.0);
            lower.chain((first_upper..=SEGMENTS / 2).map(|ring| point(ring, half_height))).collect()
        };
        match self.convex {
            Convex::Sphere { radius } => lathe(&rounded(radius, 0.0)),
            Convex::Capsule { radius, half_height } => lathe(&rounded(radius, half_height)),
            Convex::Cylinder { radius, half_height: z } => {
                lathe(&[(0.0, -z), (radius, -z), (radius, z), (0.0, z)].map(Vec2::from));
            }
            Convex::Cuboid { half_extents } => {
                for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                    let [z, x, y] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * half_extents);
                    face(&mut quad(z * sign, x * sign, y).into_iter());
                }
            }
            Convex::Hull(hull) => (0..hull.planes().len())
                .for_each(|index| face(&mut hull.face(index).iter().map(|&corner| hull.vertices()[corner as usize]))),
            Convex::Triangle(triangle) => face(&mut triangle.vertices.into_iter()),
            Convex::Plane(plane) => {
                let (x, y) = plane.normal.any_orthonormal_pair();
                face(&mut quad(plane.normal * plane.offset, x * PLANE_REACH_M, y * PLANE_REACH_M).into_iter());
            }
        }
    }
}

impl Shape {
    /// Visits the triangles around all that has a volume. A round shape is widened by what their corners cut off.
    pub(crate) fn visit_closed_surface(&self, frame: &Frame, visit: &mut impl FnMut([Vec3; 3])) {
        let fan = |piece: Piece<'_>, visit: &mut dyn FnMut([Vec3; 3])| {
            piece.visit_faces(&mut |face| face[1..].windows(2).for_each(|edge| visit([face[0], edge[0], edge[1]])));
        };
        match self.geometry() {
            Geometry::Compound(_) => {
                let mut visit: &mut dyn FnMut([Vec3; 3]) = visit;
                self.visit_parts(frame, &mut |part, frame| part.visit_closed_surface(frame, &mut visit));
            }
            Geometry::Mesh(mesh) if mesh.is_solid() => (0..mesh.triangles().len() as u32)
                .for_each(|id| visit(mesh.corners(id).map(|corner| frame.point(corner)))),
            Geometry::Mesh(_) | Geometry::HeightField(_) | Geometry::Plane(_) | Geometry::Ray { .. } => {}
            _ => {
                let (piece, mut sixfold) = (self.piece(0, &Pose::IDENTITY, DVec3::ZERO), 0.0);
                let (mut scale, frame) = (Vec3::ONE, frame.compose(&piece.frame));
                let piece = Piece { frame: Frame::IDENTITY, ..piece };
                if piece.convex.is_round() {
                    fan(piece, &mut |[a, b, c]| sixfold += a.dot(b.cross(c)));
                    let factor = (6.0 * self.mass_properties(1.0).mass / sixfold).max(1.0);
                    scale = match piece.convex {
                        Convex::Sphere { .. } => Vec3::splat(libm::cbrtf(factor)),
                        _ => Vec2::splat(factor.sqrt()).extend(1.0),
                    };
                }
                fan(piece, &mut |triangle| visit(triangle.map(|corner| frame.point(corner * scale))));
            }
        }
    }

    /// How many triangles [`Self::visit_closed_surface`] visits.
    pub(crate) fn facet_count(&self) -> usize {
        match self.geometry() {
            Geometry::Compound(_) => self.children().iter().map(|child| child.shape.facet_count()).sum(),
            Geometry::Mesh(mesh) if mesh.is_solid() => mesh.triangles().len(),
            Geometry::Mesh(_) | Geometry::HeightField(_) | Geometry::Plane(_) | Geometry::Ray { .. } => 0,
            Geometry::Sphere { .. } => SEGMENTS * SEGMENTS,
            &Geometry::Capsule { half_height, .. } => SEGMENTS * (SEGMENTS + 2 * usize::from(half_height != 0.0)),
            Geometry::Cylinder { .. } => 6 * SEGMENTS,
            Geometry::Cuboid { .. } | Geometry::Aabb(_) => 12,
            Geometry::Hull(hull) => (0..hull.planes().len()).map(|index| hull.face(index).len() - 2).sum(),
        }
    }

    /// The area that it turns toward a unit direction in its own frame. Parts that hide each other all count.
    pub(crate) fn facing_area(&self, direction: Vec3) -> f32 {
        let mut twice = 0.0;
        self.visit_closed_surface(&Frame::IDENTITY, &mut |[a, b, c]| {
            twice += (b - a).cross(c - a).dot(direction).max(0.0)
        });
        0.5 * twice
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_facets_that_are_counted_are_those_that_are_visited() -> crate::Result<()> {
        let pyramid = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z];
        let mut shapes =
            vec![Shape::sphere(1.0)?, Shape::capsule(1.0, 1.0)?, Shape::cylinder(1.0, 1.0)?, Shape::cuboid(Vec3::ONE)?];
        shapes.push(Shape::convex_hull(&pyramid)?);
        shapes.push(Shape::compound(&shapes.iter().map(|shape| (shape.clone(), Pose::IDENTITY)).collect::<Vec<_>>())?);
        for shape in shapes {
            let mut visited = 0;
            shape.visit_closed_surface(&Frame::IDENTITY, &mut |_| visited += 1);
            assert_eq!(shape.facet_count(), visited, "{shape:?}");
        }
        Ok(())
    }
}
