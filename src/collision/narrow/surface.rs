//! A solid against one triangle of a surface, which must not let its edges be felt where the surface goes on.

use glam::Vec3;

use super::manifold::AxisSource;
use super::pair::{ALIGNED_COSINE, Pair, Scale};
use super::polygon::Polygon;
use super::solid::Solid;
use super::{AxisCache, Manifold};
use crate::collision::triangle::{Backing, FLAT_BEND, nearest_on_segment};
use crate::collision::{Piece, Plane, Triangle};

/// Over a flat ridge a round thing's centre may be above neither triangle, so each reaches this share of the radius on.
const RIDGE_SLACK: f32 = 0.055;
/// A body whose centre is this little under the plane of any ground near it is pushed out by that ground.
const GROUND_SKIN_M: f32 = 0.05;
/// A contact on the face that is deeper than this share of the body's size may be a graze from the side.
const SHALLOW_SHARE: f32 = 0.02;

/// Away from sharp edges a graze is unlikely, so there a small body is trusted to the depth that a large one is.
const SMOOTH_SHALLOW_M: f32 = 0.01;
/// Under a valley a sunken corner is beneath neither triangle, so each reaches this share of the body's size on.
const VALLEY_SLACK: f32 = 0.005;
/// Across an edge that bends less than this (8 degrees), the faces on either side can carry a flat-sided body.
const GENTLE_BEND: f32 = 0.0097;
/// A bend as slight as this may be nothing but rounding.
const ROUNDING_BEND: f32 = 1.0e-12;

/// Which way a triangle pushes a body.
enum Side {
    Front,
    /// The centre is a little behind the plane, but not behind the triangle itself.
    Sunk,
    /// The centre is in the solid behind the triangle.
    Buried,
    /// The centre is behind the plane of a closed mesh's triangle, but the body may reach round to an edge.
    Behind,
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
        Backing::Solid(_) => Side::Behind,
        Backing::Ground => Side::Declined,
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
    let beside = match side {
        Side::Declined | Side::Sunk | Side::Behind => return declined(),
        Side::Front => triangle.nearest_beside(local),
        Side::Buried => None,
    };
    let Some(nearest) = beside else { return touch(triangle.normal, separation).on_face(true) };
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
    let (inside, size) = a.inside();
    let side = face_toward(&mut triangle, inside, size, b.frame.rotation.z_axis);
    let plane = Plane::through(triangle.vertices[0], triangle.normal);
    let separation = -a.reach(-plane.normal) - plane.offset - a.radius();
    let pair = Pair { a, b: &triangle, margin, scale: Scale::of(a.bulk().max(size), 0.0) };
    let meeting = Meeting { pair: pair.trusting(cache.depth()), plane, separation };
    match side {
        Side::Front if separation <= margin => meeting.in_front(cache),
        Side::Buried => meeting.on_face(false).unwrap_or_else(|| meeting.at_deepest()),
        // A thin plate that has sunk flat into the ground needs all of the ground under it.
        Side::Sunk if separation > -2.0 * GROUND_SKIN_M => {
            let is_flat =
                a.face(-plane.normal).is_some_and(|face| face.plane.normal.dot(plane.normal) < -ALIGNED_COSINE);
            meeting.on_face(true).filter(|_| is_flat).unwrap_or_else(|| meeting.declined())
        }
        Side::Behind if a.reach(plane.normal) + a.radius() > plane.offset => meeting.round_edges(cache),
        _ => meeting.declined(),
    }
}

/// A solid and a triangle that has been turned to face it.
struct Meeting<'a, A> {
    pair: Pair<'a, A, Triangle>,
    plane: Plane,
    /// The room between the solid and the triangle's plane.
    separation: f32,
}

impl<A: Solid> Meeting<'_, A> {
    #[inline(always)]
    fn declined(&self) -> Manifold {
        Manifold::apart(-self.plane.normal, self.separation).on_face(true)
    }

    #[inline(always)]
    fn shallow(&self) -> f32 {
        SHALLOW_SHARE * self.pair.scale.size
    }

    #[inline(always)]
    fn in_front(&self, cache: &mut AxisCache) -> Manifold {
        let Pair { a, b: triangle, margin, scale } = self.pair;
        let mut start = (-self.plane.normal, self.separation);
        let was_off_face = cache.source == AxisSource::Other;
        let mut is_parted_by = |axis: Vec3| {
            let room = self.pair.separation(axis);
            start = if room > start.1 { (axis, room) } else { start };
            room > margin
        };
        let toward = || triangle.nearest_beside(a.center()).and_then(|nearest| (nearest - a.center()).try_normalize());
        if was_off_face && is_parted_by(cache.axis)
            || cache.source != AxisSource::FaceOfB && toward().is_some_and(is_parted_by)
        {
            *cache = AxisCache::new(start.0, AxisSource::Other, 0.0);
            return Manifold::apart(start.0, start.1);
        }
        let least_sharp = if a.shaft().is_some() { FLAT_BEND } else { GENTLE_BEND };
        let is_smooth = triangle.bends.iter().all(|&bend| bend <= least_sharp);
        let on_face = self.on_face(is_smooth);
        let is_enough = on_face.as_ref().map_or_else(
            || is_smooth && !self.is_run_through(),
            |found| {
                if is_smooth {
                    found.distance > -self.shallow().max(SMOOTH_SHALLOW_M.min(0.2 * scale.size))
                } else {
                    found.distance > -self.shallow()
                        && !was_off_face
                        && found.distance <= self.separation + scale.tolerance()
                }
            },
        );
        if is_enough {
            *cache = AxisCache::new(-self.plane.normal, AxisSource::FaceOfB, 0.0);
            let Some(found) = on_face else {
                // A solid that is off to one side may soon be clear of the triangle, and worth testing for that.
                cache.source =
                    if triangle.covers(a.center(), triangle.normal) { cache.source } else { AxisSource::Nothing };
                return self.declined();
            };
            return found;
        }
        self.with_edges(if is_smooth { self.on_face(false) } else { on_face }, start, cache)
    }

    /// The true contact if the surface has its normal, or else the one on the face if that is not far deeper.
    #[inline(never)]
    fn with_edges(&self, on_face: Option<Manifold>, (axis, room): (Vec3, f32), cache: &mut AxisCache) -> Manifold {
        let exact = self.pair.collide_from(axis, room, cache);
        cache.source = AxisSource::Other;
        let Some(deepest) = exact.points().iter().min_by(|a, b| a.separation.total_cmp(&b.separation)) else {
            return exact;
        };
        let is_as_near = |found: &Manifold| found.distance <= exact.distance + 2.0 * self.pair.scale.tolerance();
        if let Some(found) = on_face.filter(is_as_near).filter(|found| found.normal.dot(exact.normal) > ALIGNED_COSINE)
        {
            *cache = AxisCache::new(found.normal, AxisSource::FaceOfB, found.distance);
            return found;
        }
        let on_triangle = deepest.position + exact.normal * deepest.separation;
        let at_corners = self.pair.a.radius() > 0.0 || self.separation < -self.shallow();
        let may_push_this_way =
            self.pair.b.backing == Backing::Open && exact.distance > 0.0 || exact.normal.dot(self.plane.normal) < 0.0;
        let is_square_on = may_push_this_way && exact.normal.cross(self.plane.normal).length_squared() < 1.0e-5;
        if is_square_on || self.pair.b.yields(-exact.normal, on_triangle, at_corners) {
            return exact;
        }
        let least = 2.0 * exact.distance.min(0.0) - self.shallow();
        let on_face = on_face.filter(|found| found.distance >= least);
        if on_face.is_none() && exact.distance < -self.shallow() && self.is_run_through() {
            return self.at_deepest();
        }
        on_face.unwrap_or_else(|| self.declined())
    }

    /// The contact at a sharp edge or a corner, for a solid that lies across the plane. The centre of a large one may
    /// be behind every face that meets there.
    #[inline(never)]
    fn round_edges(&self, cache: &mut AxisCache) -> Manifold {
        let (triangle, center) = (self.pair.b, self.pair.a.inside().0);
        let is_unclaimed = |edge: usize| triangle.is_sharp(edge) && !triangle.neighbour_faces(edge, center);
        if !(0..3).any(is_unclaimed) {
            return self.declined();
        }
        let exact = self.pair.collide(cache);
        let Some(deepest) = exact.points().iter().min_by(|a, b| a.separation.total_cmp(&b.separation)) else {
            return exact;
        };
        let on_triangle = deepest.position + exact.normal * deepest.separation;
        let is_here = |edge: usize| {
            let nearest = nearest_on_segment(triangle.vertices[edge], triangle.edge(edge), on_triangle);
            nearest.distance(on_triangle) <= self.shallow()
        };
        let is_claimed = (0..3).any(|edge| triangle.is_sharp(edge) && !is_unclaimed(edge) && is_here(edge));
        let is_of_edge = -exact.normal.dot(self.plane.normal) < ALIGNED_COSINE;
        if is_of_edge && !is_claimed && triangle.yields(-exact.normal, on_triangle, true) {
            exact
        } else {
            self.declined()
        }
    }

    /// Whether the way from the solid's centre to its deepest point leads through the triangle. That is no graze from
    /// the side, and the triangle over that point may be too far from the solid to answer for it.
    #[inline]
    fn is_run_through(&self) -> bool {
        let Pair { a, b: triangle, scale, .. } = self.pair;
        if self.separation + a.radius() >= -self.shallow() {
            return false;
        }
        let (center, deepest) = (a.inside().0, a.support(-self.plane.normal));
        let (above, below) = (self.plane.distance(center), self.plane.distance(deepest));
        let crossing = center.lerp(deepest, above / (above - below));
        (0..3).all(|edge| {
            let outward = triangle.edge(edge).cross(triangle.normal);
            outward.dot(crossing - triangle.vertices[edge]) <= scale.tolerance() * outward.length()
        })
    }

    /// The solid's deepest point against the triangle's plane.
    fn at_deepest(&self) -> Manifold {
        let (a, down) = (self.pair.a, -self.plane.normal);
        Manifold::single(down, a.support(down) + down * a.radius(), self.separation, self.pair.margin).on_face(true)
    }

    /// The points of the solid that lie over the triangle and within the margin.
    ///
    /// Where the surface is flat or gently hollow, a solid touches it with its own corners. If `is_sparing`, the points
    /// at which the solid merely crosses such edges are left out.
    #[inline(always)]
    fn on_face(&self, is_sparing: bool) -> Option<Manifold> {
        let Pair { a, b: triangle, margin, scale } = self.pair;
        let mut polygon = Polygon::new();
        a.feature(-self.plane.normal, &mut polygon);
        let slack = a.shaft().filter(|_| polygon.points().len() <= 2).map_or(0.0, |shaft| RIDGE_SLACK * shaft.radius);
        let has_ridge = triangle.bends.iter().any(|&bend| bend > ROUNDING_BEND);
        let idle_bends = -GENTLE_BEND..if has_ridge { -ROUNDING_BEND } else { 2.0 * ROUNDING_BEND };
        let is_idle = triangle.bends.map(|bend| is_sparing && idle_bends.contains(&bend));
        let side = |edge: usize, slack: f32| {
            let outward = triangle.edge(edge).cross(triangle.normal);
            let slack = if slack > 0.0 && !triangle.is_sharp(edge) { slack * outward.length() } else { 0.0 };
            Plane { normal: outward, offset: outward.dot(triangle.vertices[edge]) + slack }
        };
        for side in (0..3).filter(|&edge| !is_idle[edge]).map(|edge| side(edge, slack)) {
            polygon.clip(side.normal, side.offset);
        }
        for edge in (0..3).filter(|&edge| is_idle[edge]) {
            polygon.retain_behind(&side(edge, slack + VALLEY_SLACK * scale.size));
        }
        (polygon.lowest(&self.plane) - a.radius() <= margin)
            .then(|| polygon.against(&self.plane, a.radius(), margin, scale.tolerance()))
    }
}

impl Triangle {
    /// Whether a point is in front of the neighbour across a sharp edge.
    fn neighbour_faces(&self, edge: usize, point: Vec3) -> bool {
        let (out, cosine) = (self.edge(edge).normalize().cross(self.normal), 1.0 - self.bends[edge]);
        (self.normal * cosine + out * (1.0 - cosine * cosine).max(0.0).sqrt()).dot(point - self.vertices[edge]) >= 0.0
    }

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
