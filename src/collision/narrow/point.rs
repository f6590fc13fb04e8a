//! The nearest surface to a point, in closed form. A sphere is such a point, tested in the other piece's own frame.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::solid::within;
use crate::collision::{Convex, Hull, Piece, Triangle};

/// Where the surface is, as seen from a point.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    /// The unit direction out of the solid.
    pub normal: Vec3,
    /// How far along the normal the point lies from the surface. It is negative inside.
    pub distance: f32,
    pub on_face: bool,
}

impl Surface {
    #[inline(always)]
    fn face(normal: Vec3, distance: f32) -> Self {
        Self { normal, distance, on_face: true }
    }

    /// The surface whose nearest point lies `away` behind the point.
    #[inline(always)]
    fn behind(away: Vec3, fallback: Vec3) -> Self {
        let distance = away.length();
        Self { normal: if distance > 1.0e-12 { away * distance.recip() } else { fallback }, distance, on_face: false }
    }
}

/// The surface of a piece nearest to a point of the common frame.
#[inline(always)]
pub(crate) fn surface_of(piece: &Piece, point: Vec3) -> Surface {
    let local = || piece.frame.local_point(point);
    let rounded = |away: Vec3, radius: f32, fallback: Vec3| {
        let core = Surface::behind(away, fallback);
        Surface { distance: core.distance - radius, ..core }
    };
    let surface = match piece.convex {
        Convex::Sphere { radius } => return rounded(point - piece.frame.translation, radius, Vec3::Z),
        Convex::Capsule { radius, half_height } => {
            let local = local();
            rounded(local.with_z(local.z - within(local.z, half_height)), radius, Vec3::X)
        }
        Convex::Cuboid { half_extents } => surface_of_cuboid(half_extents, local()),
        Convex::Cylinder { radius, half_height } => surface_of_cylinder(radius, half_height, local()),
        Convex::Hull(hull) => surface_of_hull(hull, local()),
        Convex::Triangle(ref triangle) => surface_of_triangle(triangle, local()),
        Convex::Plane(plane) => Surface::face(plane.normal, plane.distance(local())),
    };
    Surface { normal: piece.frame.rotation * surface.normal, ..surface }
}

#[inline(always)]
pub(crate) fn surface_of_cuboid(half_extents: Vec3, point: Vec3) -> Surface {
    let beyond = point.abs() - half_extents;
    if beyond.cmpgt(Vec3::ZERO).bitmask().count_ones() > 1 {
        return Surface::behind(beyond.max(Vec3::ZERO).copysign(point), Vec3::Z.copysign(point));
    }
    let axis = beyond.max_position();
    Surface::face(Vec3::AXES[axis].copysign(point), beyond[axis])
}

#[inline(always)]
pub(super) fn surface_of_cylinder(radius: f32, half_height: f32, point: Vec3) -> Surface {
    let from_axis = point.xy().length();
    let spoke = if from_axis > 1.0e-12 { point.xy() / from_axis } else { Vec2::X };
    let (past_side, past_cap) = (from_axis - radius, point.z.abs() - half_height);
    if past_side > 0.0 && past_cap > 0.0 {
        Surface::behind((spoke * past_side).extend(past_cap.copysign(point.z)), spoke.extend(0.0))
    } else if past_side > past_cap {
        Surface { normal: spoke.extend(0.0), distance: past_side, on_face: false }
    } else {
        Surface::face(Vec3::Z.copysign(point), past_cap)
    }
}

#[inline]
fn surface_of_hull(hull: &Hull, point: Vec3) -> Surface {
    let (face, distance) = hull.face_toward(point);
    let normal = hull.planes()[face].normal;
    if distance <= 0.0 || hull.face_covers(face, point) {
        return Surface::face(normal, distance);
    }
    Surface::behind(point - hull.nearest_on_edges(point), normal)
}

#[inline]
pub(crate) fn surface_of_triangle(triangle: &Triangle, point: Vec3) -> Surface {
    let height = triangle.normal.dot(point - triangle.vertices[0]);
    let normal = triangle.normal * 1.0f32.copysign(height);
    triangle
        .nearest_beside(point)
        .map_or(Surface::face(normal, height.abs()), |edge| Surface::behind(point - edge, normal))
}
