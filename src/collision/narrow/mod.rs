//! The narrow phase: contacts, distances and sweeps between two convex pieces.

mod boxes;
mod distance;
mod epa;
mod gjk;
mod lip;
mod manifold;
mod pair;
mod point;
mod polygon;
mod reduce;
mod ridge;
mod solid;
mod surface;
mod sweep;

pub(crate) use distance::cast_core;
pub use distance::{CastHit, Closest, cast_piece, closest_points};
pub(crate) use lip::Skid;
pub use manifold::{AxisCache, ContactPoint, Manifold};
pub(crate) use point::{surface_of, surface_of_cuboid, surface_of_triangle};
pub(crate) use reduce::keep_widest;
pub(crate) use sweep::{Sweep, Turns};

use glam::Vec3;

use super::triangle::Backing;
use super::{Convex, Piece, Plane};
use crate::math::{Aabb, Frame};
use pair::{Pair, Scale};
use polygon::Polygon;
use solid::{BoxSolid, CapsuleSolid, Solid, with_solid};

/// The points where two pieces are no more than `margin` apart.
///
/// With no points, the manifold still gives an axis and a lower bound of the gap along it. A triangle leaves to its
/// neighbours the contacts that are theirs: it then gives no points, and a distance within the margin.
#[inline]
pub fn collide(a: &Piece, b: &Piece, margin: f32, cache: &mut AxisCache) -> Manifold {
    use Convex::{Capsule, Cuboid, Sphere, Triangle};
    match (&a.convex, &b.convex) {
        (&Sphere { radius }, Triangle(triangle)) => {
            surface::sphere_on_triangle(a.frame.translation, radius, triangle, b, margin)
        }
        (&Sphere { radius }, _) => sphere_on(a, radius, b, margin),
        (&Cuboid { half_extents }, &Cuboid { half_extents: other }) => {
            let (a, b) =
                (BoxSolid { frame: &a.frame, half_extents }, BoxSolid { frame: &b.frame, half_extents: other });
            boxes::collide_boxes(&a, &b, margin, cache)
        }
        (&Capsule { radius, half_height }, &Capsule { radius: other, half_height: other_half }) => capsules(
            &CapsuleSolid::new(&a.frame, radius, half_height),
            &CapsuleSolid::new(&b.frame, other, other_half),
            margin,
        ),
        (Triangle(_), Triangle(_) | Convex::Plane(_)) => solids(a, b, margin, cache),
        (Triangle(triangle), _) => {
            let mut manifold = reversed(a, &cropped(b, triangle.transformed(&a.frame).vertices, margin), margin, cache);
            // A wide floor's own normal is the better one: the least tilt would put its far side above its near.
            if let Some(outward) = face_along(b, -manifold.normal).filter(|_| !manifold.points().is_empty()) {
                (manifold.normal, manifold.on_face_of_b) = (-outward, true);
            }
            manifold
        }
        (_, Sphere { .. }) => reversed(a, b, margin, cache),
        _ => solids(a, b, margin, cache),
    }
}

/// As [`collide`] for a pair with no past, sparing no time to find the very best axis.
pub(super) fn collide_afresh(a: &Piece, b: &Piece, margin: f32) -> Manifold {
    if matches!(a.convex, Convex::Triangle(_)) && !matches!(b.convex, Convex::Triangle(_)) {
        return collide_afresh(b, a, margin).reversed();
    }
    let closest = closest_points(a, b);
    collide(a, b, margin, &mut AxisCache::new(closest.normal, manifold::AxisSource::Other, closest.distance))
}

fn reversed(a: &Piece, b: &Piece, margin: f32, cache: &mut AxisCache) -> Manifold {
    collide(b, a, margin, cache).reversed()
}

/// As much of a box as lies near some corners. A surface tells its own sides by the other piece's centre, and that of a
/// wide floor says nothing of where the floor is.
fn cropped<'a>(piece: &Piece<'a>, corners: [Vec3; 3], margin: f32) -> Piece<'a> {
    let Convex::Cuboid { half_extents: half } = piece.convex else { return *piece };
    let near = Aabb::of_points(corners.map(|corner| piece.frame.local_point(corner)));
    let room = near.min.distance(near.max) + margin;
    let kept = Aabb { min: near.min.clamp(-half, half), max: near.max.clamp(-half, half) }.grown(room);
    let kept = kept.intersection(&Aabb::around(Vec3::ZERO, half));
    let frame = Frame { translation: piece.frame.point(kept.center()), ..piece.frame };
    Piece { convex: Convex::Cuboid { half_extents: kept.half_extents() }, frame, ..*piece }
}

/// The normal of a piece's flat face that looks along a unit direction, if it has one.
fn face_along(piece: &Piece, direction: Vec3) -> Option<Vec3> {
    const SAME_COSINE: f32 = 0.999_999;
    with_solid!(piece, |solid| solid.face(direction).map(|face| face.plane), |plane| Some(plane))
        .map(|plane| plane.normal)
        .filter(|normal| normal.dot(direction) > SAME_COSINE)
}

#[inline]
fn sphere_on(a: &Piece, radius: f32, b: &Piece, margin: f32) -> Manifold {
    let surface = surface_of(b, a.frame.translation);
    let position = a.frame.translation - surface.normal * radius;
    Manifold::single(-surface.normal, position, surface.distance - radius, margin).on_face(surface.on_face)
}

fn capsules(a: &CapsuleSolid, b: &CapsuleSolid, margin: f32) -> Manifold {
    let (along_a, along_b) = a.0.nearest_to(&b.0);
    let on_a = a.0.center + a.0.axis * along_a;
    let (mut normal, distance) = (b.0.center + b.0.axis * along_b - on_a).normalize_and_length();
    if distance < 1.0e-6 {
        normal = a.0.axis.cross(b.0.axis).try_normalize().unwrap_or_else(|| a.0.axis.any_orthonormal_vector());
    }
    let witness = Manifold::single(normal, on_a + normal * a.radius(), distance - a.radius() - b.radius(), margin);
    if a.0.axis.dot(b.0.axis).abs() < pair::ALIGNED_COSINE {
        return witness;
    }
    Pair::new(a, b, margin).along_lines(&witness).unwrap_or(witness)
}

fn solids(a: &Piece, b: &Piece, margin: f32, cache: &mut AxisCache) -> Manifold {
    with_solid!(
        a,
        |first| match &b.convex {
            // An open triangle has no inside by which to tell its side of a surface.
            Convex::Triangle(triangle) if !matches!(a.convex, Convex::Triangle(own) if own.backing == Backing::Open) => {
                surface::solid_on_triangle(first, triangle, b, margin, cache)
            }
            _ => with_solid!(
                b,
                |second| Pair::new(first, second, margin).trusting(cache.depth()).collide(cache),
                |plane| on_plane(first, &plane, margin)
            ),
        },
        |plane| with_solid!(b, |second| on_plane(second, &plane, margin).reversed(), |other| {
            let closest = distance::between_planes(&plane, &other);
            Manifold::single(closest.normal, closest.point_a, closest.distance, margin)
        })
    )
}

fn on_plane(solid: &impl Solid, plane: &Plane, margin: f32) -> Manifold {
    let mut polygon = Polygon::new();
    solid.feature(-plane.normal, &mut polygon);
    polygon.against(plane, solid.radius(), margin, Scale::of(solid.bulk(), 0.0).tolerance())
}
