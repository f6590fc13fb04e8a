//! A solid against one triangle of a surface, which must not let its edges be felt where the surface goes on.

use glam::Vec3;

use super::manifold::AxisSource;
use super::pair::{ALIGNED_COSINE, Pair};
use super::polygon::Polygon;
use super::solid::Solid;
use super::{AxisCache, Manifold};
use crate::collision::triangle::Backing;
use crate::collision::{Piece, Plane, Triangle};

/// Over a flat ridge a round thing's centre may be above neither triangle, so each reaches this share of the radius on.
const RIDGE_SLACK: f32 = 0.055;
/// A body whose centre is this little under the plane of any ground near it is pushed out by that ground.
const GROUND_SKIN_M: f32 = 0.05;
/// A contact on the face that is deeper than this share of the body's size may be a graze from the side.
const SHALLOW_SHARE: f32 = 0.03;

/// Which way a triangle pushes a body.
enum Side {
    Front,
    /// The centre is a little behind the plane, but not behind the triangle itself.
    Sunk,
    /// The centre is in the solid behind the triangle.
    Buried,
    Declined,
}

/// Turns a two-sided triangle to face a body's centre, and says how it pushes. `up` is the ground's.
#[inline(always)]
fn face_toward(triangle: &mut Triangle, center: Vec3, size: f32, up: Vec3) -> Side {
    let depth = triangle.normal.dot(triangle.vertices[0] - center);
    match triangle.backing {
        _ if depth <= 0.0 => Side::Front,
        Backing::Open => {
            *triangle = triangle.flipped();
            Side::Front
        }
        Backing::Ground if triangle.covers(center, up) => Side::Buried,
        Backing::Ground if depth < GROUND_SKIN_M => Side::Sunk,
        Backing::Solid(thickness) if depth < thickness.min(0.4 * size) && triangle.covers(center, triangle.normal) => {
            Side::Buried
        }
        _ => Side::Declined,
    }
}

/// A sphere against a triangle, in the triangle's frame.
#[inline]
pub(super) fn sphere_on_triangle(center: Vec3, radius: f32, triangle: &Triangle, b: &Piece, margin: f32) -> Manifold {
    let (mut triangle, local) = (*triangle, b.frame.local_point(center));
    let side = face_toward(&mut triangle, local, radius, Vec3::Z);
    let separation = triangle.normal.dot(local - triangle.vertices[0]) - radius;
    let touch = |outward: Vec3, separation: f32| {
        let normal = -(b.frame.rotation * outward);
        Manifold::single(normal, center + normal * radius, separation, margin)
    };
    let declined = || Manifold::apart(-(b.frame.rotation * triangle.normal), separation);
    match side {
        Side::Declined | Side::Sunk => return declined(),
        Side::Front if separation <= margin && !triangle.covers(local, triangle.normal) => {}
        _ => return touch(triangle.normal, separation).on_face(true),
    }
    let nearest = triangle.nearest_on_edges(local);
    let (outward, distance) = (local - nearest).normalize_and_length();
    if distance > 0.0 && (distance - radius > margin || triangle.yields(outward, nearest, true)) {
        touch(outward, distance - radius)
    } else if distance == 0.0 || outward.dot(triangle.normal) > 1.0 - 0.5 * RIDGE_SLACK * RIDGE_SLACK {
        touch(triangle.normal, separation).on_face(true)
    } else {
        declined()
    }
}

/// Any other solid against a triangle.
pub(super) fn solid_on_triangle<A: Solid>(
    a: &A,
    triangle: &Triangle,
    b: &Piece,
    margin: f32,
    cache: &mut AxisCache,
) -> Manifold {
    let mut triangle = triangle.transformed(&b.frame);
    let side = face_toward(&mut triangle, a.center(), a.size(), b.frame.rotation.z_axis);
    let plane = Plane::through(triangle.vertices[0], triangle.normal);
    let separation = -a.reach(-plane.normal) - plane.offset - a.radius();
    let declined = Manifold::apart(-plane.normal, separation).on_face(true);
    if separation > margin || matches!(side, Side::Declined) {
        return declined;
    }
    let pair = Pair::new(a, &triangle, margin).trusting(cache.depth());
    let was_off_face = cache.source != AxisSource::Nothing && matches!(side, Side::Front);
    if was_off_face
        && let room = pair.separation(cache.axis)
        && room > margin
    {
        return Manifold::apart(cache.axis, room);
    }
    let on_face = clip_to_face(&pair, &plane).unwrap_or(declined);
    let (is_touching, shallow) = (!on_face.points().is_empty(), SHALLOW_SHARE * pair.scale.size);
    if matches!(side, Side::Buried) {
        let deepest = a.support(-plane.normal) - plane.normal * a.radius();
        return if is_touching {
            on_face
        } else {
            Manifold::single(-plane.normal, deepest, separation, margin).on_face(true)
        };
    } else if matches!(side, Side::Sunk) && is_touching && a.size() < GROUND_SKIN_M && separation > -2.0 * GROUND_SKIN_M
    {
        // A thin plate that has sunk flat into the ground needs all of the ground under it.
        let is_flat = a.face(-plane.normal).is_some_and(|face| face.plane.normal.dot(plane.normal) < -ALIGNED_COSINE);
        return if is_flat { on_face } else { declined };
    }
    let is_proven = is_touching && !was_off_face && on_face.distance <= separation + pair.scale.tolerance();
    let is_smooth = !(0..3).any(|edge| triangle.is_sharp(edge));
    if (is_proven || is_smooth) && (!is_touching || on_face.distance > -shallow) {
        *cache = AxisCache::default();
        return on_face;
    }

    let room = if was_off_face { pair.separation(cache.axis) } else { f32::MIN };
    let (axis, room) = if room > separation { (cache.axis, room) } else { (-plane.normal, separation) };
    let exact = pair.collide_from(axis, room, cache);
    let Some(deepest) = exact.points().iter().min_by(|a, b| a.separation.total_cmp(&b.separation)) else {
        return exact;
    };
    let is_as_near = is_touching && on_face.distance <= exact.distance + 2.0 * pair.scale.tolerance();
    if is_as_near && -exact.normal.dot(plane.normal) > ALIGNED_COSINE {
        *cache = AxisCache::new(on_face.normal, AxisSource::Nothing, on_face.distance);
        return on_face;
    }
    let on_triangle = deepest.position + exact.normal * deepest.separation;
    if triangle.yields(-exact.normal, on_triangle, a.radius() > 0.0 || separation < -shallow) {
        exact
    } else if is_touching && on_face.distance >= 2.0 * exact.distance.min(0.0) - shallow {
        on_face
    } else {
        declined
    }
}

/// The points of the solid that lie over the triangle and within the margin.
#[inline(always)]
fn clip_to_face<A: Solid>(pair: &Pair<A, Triangle>, plane: &Plane) -> Option<Manifold> {
    let (triangle, mut polygon) = (pair.b, Polygon::new());
    pair.a.feature(-plane.normal, &mut polygon);
    let slack = pair.a.shaft().filter(|_| polygon.points().len() <= 2).map(|shaft| RIDGE_SLACK * shaft.radius);
    for edge in 0..3 {
        let outward = triangle.edge(edge).cross(triangle.normal);
        let slack = slack.filter(|_| !triangle.is_sharp(edge)).map_or(0.0, |slack| slack * outward.length());
        polygon.clip(outward, outward.dot(triangle.vertices[edge]) + slack);
    }
    let manifold = polygon.against(plane, pair.a.radius(), pair.margin, pair.scale.tolerance());
    (!manifold.points().is_empty()).then_some(manifold)
}

impl Triangle {
    /// Whether the surface really has the normal `outward` at a point on this triangle's outline.
    ///
    /// Where a sharp edge meets a smooth one, the surface may have a corner or run straight on. Only if `at_corners`
    /// is it taken for a corner.
    fn yields(&self, outward: Vec3, point: Vec3, at_corners: bool) -> bool {
        /// The sine of how far a normal may stray from those that an edge has.
        const STRAY_SINE: f32 = 0.03;
        let up = outward.dot(self.normal);
        let highest = self.support(outward).dot(outward).min(point.dot(outward));
        let mut is_yielded = false;
        for edge in (0..3).filter(|&edge| self.is_sharp(edge)) {
            let (along, length) = self.edge(edge).normalize_and_length();
            let (start, out) = (self.vertices[edge].dot(outward), outward.dot(along.cross(self.normal)));
            let is_here = start.max(start + length * along.dot(outward)) >= highest - 1.0e-3 * length;
            if !is_here || out <= 0.0 {
                continue;
            }
            let cosine = 1.0 - self.bends[edge];
            if out * cosine - up * (1.0 - cosine * cosine).max(0.0).sqrt() > STRAY_SINE {
                return false;
            }
            let beside = if along.dot(outward) > 0.0 { (edge + 1) % 3 } else { (edge + 2) % 3 };
            is_yielded |= at_corners || along.dot(outward).abs() < STRAY_SINE || self.is_sharp(beside);
        }
        is_yielded
    }
}
