//! Any two solids: find the axis of least overlap, then clip the features that meet across it.
//!
//! A face is the answer if the other solid's deepest point lies over it, and that settles most resting pairs at once.
//! Otherwise the solids are drawn just apart along the last axis, where GJK improves on it. Only deep overlap needs EPA.

use glam::Vec3;

use super::epa::shallowest_axis;
use super::gjk::{Gap, gap};
use super::manifold::AxisSource;
use super::polygon::Polygon;
use super::ridge::gap_between;
use super::solid::{Face, Shaft, Solid};
use super::{AxisCache, Manifold};
use crate::collision::triangle::nearest_on_segment;

/// A face or a line within this cosine (2.5 degrees) of the contact's own direction takes part in it.
pub(super) const ALIGNED_COSINE: f32 = 0.999;
const ALIGNED_SINE: f32 = 0.045;
/// Faces within this cosine (4 degrees) lie flat enough for either to give the normal, wherever they touch.
const FLAT_COSINE: f32 = 0.9975;
/// A face is taken for the answer if no other axis can be better by more than this many tolerances.
const SLIGHT_TOLERANCES: f32 = 1.9;
/// Points whose own normals are within this cosine (14 degrees) of the contact's can be part of it.
const SHARED_COSINE: f32 = 0.97;
/// How often the solids are drawn apart along a better axis in one call.
const MAX_DESCENTS: usize = 4;
/// EPA's budget when a contact is all that is wanted.
const CONTACT_EPA_STEPS: usize = 40;

/// Lengths that suit the size of a pair.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The smaller solid's bulk, up to half a metre.
    pub size: f32,
    /// Beyond this depth, which is a little more than last time's, a way out that is best locally may not be best of all.
    pub deep: f32,
}

impl Scale {
    #[inline(always)]
    pub fn of(a: f32, b: f32) -> Self {
        let (thinner, thicker) = if a < b { (a, b) } else { (b, a) };
        let size = if thinner > 0.0 { thinner } else { thicker }.clamp(0.002, 0.5);
        Self { size, deep: 0.02 * size }
    }

    /// Depths that differ by less than this are a tie.
    #[inline(always)]
    pub fn tolerance(&self) -> f32 {
        1.0e-3 * self.size
    }
}

/// How far a point is outside a solid's core, which is negative within it.
fn height_over(solid: &impl Solid, point: Vec3) -> f32 {
    let outward = solid.axis_toward(point);
    outward.dot(point) - solid.reach(outward)
}

/// Two solids and how closely to look at them.
pub(super) struct Pair<'a, A: ?Sized, B: ?Sized> {
    pub a: &'a A,
    pub b: &'a B,
    pub margin: f32,
    pub scale: Scale,
}

impl<'a, A: Solid, B: Solid> Pair<'a, A, B> {
    #[inline(always)]
    pub fn new(a: &'a A, b: &'a B, margin: f32) -> Self {
        Self { a, b, margin, scale: Scale::of(a.bulk(), b.bulk()) }
    }

    /// The pair, trusting the way out that was found last time for as deep as it then was.
    #[inline(always)]
    pub fn trusting(mut self, depth: f32) -> Self {
        self.scale.deep += depth;
        self
    }

    #[inline(always)]
    pub fn swapped(&self) -> Pair<'a, B, A> {
        Pair { a: self.b, b: self.a, margin: self.margin, scale: self.scale }
    }

    #[inline(always)]
    fn radii(&self) -> f32 {
        self.a.radius() + self.b.radius()
    }

    /// The room between the surfaces along a unit axis.
    #[inline(always)]
    pub fn separation(&self, axis: Vec3) -> f32 {
        -self.b.reach(-axis) - self.a.reach(axis) - self.radii()
    }

    pub fn collide(&self, cache: &mut AxisCache) -> Manifold {
        let AxisCache { mut axis, source, .. } = *cache;
        if matches!(source, AxisSource::FaceOfA | AxisSource::FaceOfB)
            && let Some(manifold) = self.on_cached_face(cache)
        {
            return manifold;
        }
        let mut separation = if source == AxisSource::Nothing { f32::MIN } else { self.separation(axis) };
        if source == AxisSource::Nothing || separation < -self.scale.size - self.scale.deep {
            for guess in [-self.b.axis_toward(self.a.center()), self.a.axis_toward(self.b.center())] {
                let room = self.separation(guess);
                (axis, separation) = if room > separation { (guess, room) } else { (axis, separation) };
            }
        }
        self.collide_from(axis, separation, cache)
    }

    /// The contact, given a first axis and the separation along it.
    pub fn collide_from(&self, axis: Vec3, separation: f32, cache: &mut AxisCache) -> Manifold {
        *cache = AxisCache::new(axis, AxisSource::Other, 0.0);
        if separation > self.margin {
            return Manifold::apart(axis, separation);
        }
        let gap = self.least_overlap(axis, separation + self.radii());
        let separation = gap.distance - self.radii();
        *cache = AxisCache::new(gap.normal, AxisSource::Other, separation);
        if separation > self.margin {
            return Manifold::apart(gap.normal, separation);
        }
        let witness = Manifold::single(gap.normal, gap.on_a + gap.normal * self.a.radius(), separation, self.margin);
        self.across_faces(&gap, cache).or_else(|| self.along_lines(&witness)).unwrap_or(witness)
    }

    #[inline(always)]
    fn on_cached_face(&self, cache: &mut AxisCache) -> Option<Manifold> {
        const LEVEL_COSINE: f32 = 0.9999;
        let is_on_b = cache.source == AxisSource::FaceOfB;
        let face_of_b =
            self.b.face(-cache.axis).filter(|face| is_on_b || -face.plane.normal.dot(cache.axis) > LEVEL_COSINE);
        if let Some(manifold) = face_of_b.and_then(|face| self.proven_on(&face)) {
            *cache = AxisCache::new(manifold.normal, AxisSource::FaceOfB, manifold.distance);
            return Some(manifold);
        }
        let face_of_a =
            self.a.face(cache.axis).filter(|face| !is_on_b || face.plane.normal.dot(cache.axis) > ALIGNED_COSINE);
        let manifold = self.swapped().proven_on(&face_of_a?)?.reversed();
        *cache = AxisCache::new(manifold.normal, AxisSource::FaceOfA, manifold.distance);
        Some(manifold)
    }

    /// The answer that a face of `b` gives, if no other axis can do better.
    #[inline]
    pub fn proven_on(&self, face: &Face) -> Option<Manifold> {
        let mut polygon = Polygon::new();
        let is_flat = self.a.feature(-face.plane.normal, &mut polygon) > FLAT_COSINE;
        let separation = polygon.lowest(&face.plane) - self.a.radius();
        if separation > self.margin {
            let exact = -self.a.reach(-face.plane.normal) - face.plane.offset - self.a.radius();
            return Some(Manifold::apart(-face.plane.normal, exact).on_face(true));
        } else if separation < -self.scale.deep && !is_flat {
            return None;
        }
        self.b.clip(face, &mut polygon);
        // A curved outline is cut short by its polygon, and so may touch where the polygon does not.
        let is_faithful = is_flat && self.a.shaft().is_none();
        let lowest = polygon.lowest(&face.plane) - self.a.radius();
        let highest =
            self.margin.min(separation + self.scale.tolerance() * if is_faithful { SLIGHT_TOLERANCES } else { 1.0 });
        let is_proven = (-self.scale.deep..=highest).contains(&lowest)
            && (lowest >= -SLIGHT_TOLERANCES * self.scale.tolerance()
                || self.has_no_shorter_way(&polygon, face, lowest));
        is_proven.then(|| polygon.against(&face.plane, self.a.radius(), self.margin, self.scale.tolerance()))
    }

    /// Whether some point where `a` meets a face lies as deep within the whole of the other solid as `lowest` is under
    /// that face. No shorter move than the depth of such a point can part them.
    #[inline(never)]
    fn has_no_shorter_way(&self, polygon: &Polygon, face: &Face, lowest: f32) -> bool {
        let level = lowest + SLIGHT_TOLERANCES * self.scale.tolerance() + self.radii();
        let is_as_deep = |&point: &Vec3| {
            let on_face = point - face.plane.normal * face.plane.distance(point);
            height_over(self.b, point) <= level || height_over(self.a, on_face) <= level
        };
        let points = polygon.points();
        is_as_deep(&(points.iter().sum::<Vec3>() / points.len() as f32)) || points.iter().any(is_as_deep)
    }

    /// The contact on a face of either solid, if it comes as close as `separation`, the best along any axis.
    pub fn clipped_to(&self, face: &Face, is_on_b: bool, separation: f32) -> Option<Manifold> {
        if !is_on_b {
            return self.swapped().clipped_to(face, true, separation).map(Manifold::reversed);
        }
        let (mut polygon, tolerance) = (Polygon::new(), self.scale.tolerance());
        self.a.feature(-face.plane.normal, &mut polygon);
        self.b.clip(face, &mut polygon);
        let manifold = polygon.against(&face.plane, self.a.radius(), self.margin, tolerance);
        (manifold.distance <= separation + 2.0 * tolerance && !manifold.points().is_empty()).then_some(manifold)
    }

    /// The gap between the cores, which is negative if they overlap.
    fn least_overlap(&self, axis: Vec3, room: f32) -> Gap {
        let (precision, enough) = (0.1 * self.scale.tolerance(), self.margin + self.radii());
        let deep = self.radii() - self.scale.deep;
        if room > deep - self.scale.size {
            let near = self
                .follow_ridges(axis, precision)
                .filter(|found| found.distance >= room - 2.0 * precision)
                .unwrap_or_else(|| self.descend(axis, room, precision, MAX_DESCENTS));
            if near.distance >= deep.min(0.0) && self.is_shortest(&near) {
                return near;
            }
        }
        gap(self.a, self.b, Vec3::ZERO, axis, precision, enough).unwrap_or_else(|| {
            let axis = shallowest_axis(self.a, self.b, axis, self.scale.tolerance(), CONTACT_EPA_STEPS);
            self.descend(axis, self.separation(axis) + self.radii(), precision, 2)
        })
    }

    /// Whether a way out that is best locally needs no second look. Past a sharp edge there may be a shorter one.
    #[inline]
    fn is_shortest(&self, way: &Gap) -> bool {
        let slight = SLIGHT_TOLERANCES * self.scale.tolerance();
        let no_better = |axis: Vec3| self.separation(axis) + self.radii() <= way.distance + slight;
        let middle = way.on_a + way.span * 0.5;
        way.distance >= -slight || no_better(self.a.axis_toward(middle)) && no_better(-self.b.axis_toward(middle))
    }

    /// The gap between the cores, if the edges or curves that lie furthest along an axis are still the nearest.
    #[inline]
    fn follow_ridges(&self, axis: Vec3, precision: f32) -> Option<Gap> {
        let found = gap_between(self.a.ridge(axis), self.b.ridge(-axis), axis, self.scale.tolerance())?;
        let on_a = found.on_a - found.normal * self.a.radius();
        let is_nearest = (self.separation(found.normal) - found.distance).abs() <= 2.0 * precision;
        is_nearest.then_some(Gap { distance: found.distance + self.radii(), on_a, ..found })
    }

    /// Improves an axis by drawing the cores apart along it and measuring the gap, which can only lessen the overlap.
    pub fn descend(&self, axis: Vec3, room: f32, precision: f32, rounds: usize) -> Gap {
        let clearance = 0.02 * self.scale.size;
        let mut best = Gap { normal: axis, distance: room, on_a: Vec3::NAN, span: axis * room };
        for _ in 0..rounds {
            let lift = (clearance - best.distance).max(0.0);
            let shift = best.normal * lift;
            let enough = self.margin + self.radii() + lift;
            let Some(found) = gap(self.a, self.b, shift, best.normal, precision, enough) else { break };
            let is_settled = lift == 0.0 || lift * (1.0 - found.normal.dot(best.normal)) < 0.01 * precision;
            best = Gap { distance: found.distance - shift.dot(found.normal), span: found.span - shift, ..found };
            if is_settled || found.distance > enough {
                break;
            }
        }
        if best.on_a.is_nan() { Gap { on_a: self.a.support(best.normal), ..best } } else { best }
    }

    /// The contact on a face that lies across the gap, if there is one.
    #[inline]
    fn across_faces(&self, gap: &Gap, cache: &mut AxisCache) -> Option<Manifold> {
        let facing = |face: Option<Face>, direction: Vec3| face.map_or(0.0, |face| face.plane.normal.dot(direction));
        let (face_of_a, face_of_b) = (self.a.face(gap.normal), self.b.face(-gap.normal));
        let (on_a, on_b) = (facing(face_of_a, gap.normal), facing(face_of_b, -gap.normal));
        let (manifold, source) = if on_b > ALIGNED_COSINE && on_b > on_a - 1.0e-4 {
            (self.around_witness(&face_of_b?, gap.on_a, gap.distance)?, AxisSource::FaceOfB)
        } else if on_a > ALIGNED_COSINE {
            let witness = gap.on_a + gap.normal * gap.distance;
            (self.swapped().around_witness(&face_of_a?, witness, gap.distance)?.reversed(), AxisSource::FaceOfA)
        } else {
            return None;
        };
        // If edges gave the axis, they are quicker to follow than the face is to fail.
        if manifold.normal.dot(gap.normal) > 1.0 - 1.0e-6 {
            *cache = AxisCache::new(manifold.normal, source, manifold.distance);
        }
        Some(manifold)
    }

    /// The contact on a face of `b`, made to include the nearest point of `a`'s core, which is `room` from `b`'s.
    #[inline]
    fn around_witness(&self, face: &Face, witness: Vec3, room: f32) -> Option<Manifold> {
        let (mut polygon, tolerance) = (Polygon::new(), self.scale.tolerance());
        self.a.feature(-face.plane.normal, &mut polygon);
        self.b.clip(face, &mut polygon);
        if polygon.points().is_empty() {
            return None;
        } else if polygon.lowest(&face.plane) > room + tolerance {
            // A round surface that is nearest to an edge has a normal of its own, as has a point far off the face.
            if self.a.radius() > 0.0 || (face.plane.distance(witness) - room).abs() > tolerance {
                return None;
            }
            polygon.push(witness);
        }
        let manifold = polygon.against(&face.plane, self.a.radius(), self.margin, tolerance);
        (!manifold.points().is_empty()).then_some(manifold)
    }

    /// Two points where a shaft lies along another, or along an edge.
    #[inline]
    pub fn along_lines(&self, witness: &Manifold) -> Option<Manifold> {
        let is_level = |shaft: &Shaft| shaft.axis.dot(witness.normal).abs() < ALIGNED_SINE;
        match self.b.shaft() {
            Some(shaft) => self.along_shaft(&Some(shaft).filter(is_level)?, witness),
            None => {
                Some(self.swapped().along_shaft(&self.a.shaft().filter(is_level)?, &witness.reversed())?.reversed())
            }
        }
    }

    fn along_shaft(&self, shaft: &Shaft, witness: &Manifold) -> Option<Manifold> {
        let nearest = *witness.points().first()?;
        let on_core = nearest.position - witness.normal * self.a.radius();
        let mut polygon = Polygon::new();
        self.a.feature(witness.normal, &mut polygon);
        let (from, to) = polygon.edges().find(|&(from, to)| {
            let span = to - from;
            span.dot(shaft.axis).abs() > ALIGNED_COSINE * span.length()
                && nearest_on_segment(from, span, on_core).distance(on_core) < 0.05 * self.scale.size
        })?;
        polygon.set([from, to]);
        let middle = shaft.axis.dot(shaft.center);
        polygon.clip(shaft.axis, shaft.half_height + middle);
        polygon.clip(-shaft.axis, shaft.half_height - middle);
        let mut manifold = Manifold::apart(witness.normal, nearest.separation);
        let mut has_nearest = false;
        for &end in polygon.points() {
            let (toward, distance) = (shaft.center - end).reject_from_normalized(shaft.axis).normalize_and_length();
            let separation = distance - shaft.radius - self.a.radius();
            // An end that has strayed round to the side of the shaft does not share the normal.
            if separation <= self.margin && distance > 0.0 && toward.dot(witness.normal) > SHARED_COSINE {
                manifold.push(end + toward * self.a.radius(), separation.max(nearest.separation));
                has_nearest |= separation <= nearest.separation + self.scale.tolerance();
            }
        }
        if !has_nearest {
            manifold.push(nearest.position, nearest.separation);
        }
        Some(manifold)
    }
}
