//! The space between a part's surface and its hull.

use glam::Vec3;

use super::cut::height;
use super::part::{Facet, distinct_corners};
use crate::collision::shape::hull::quickhull::quickhull;
use crate::collision::{MAX_HULL_VERTICES, Plane};

/// A hull may stand this far off the surface, as a share of the mesh's size along each axis,
const ALLOWED_DEPTH: f32 = 0.035;
/// and may fill this share of the way across a hole or a slot.
const ALLOWED_NARROWING: f32 = 0.25;
/// The hull that measures a hollow is right to this share of the mesh's size.
const LEAST_DEPTH: f32 = 1.0e-3;

/// The share of a step from a point after which it meets the mesh, if it does.
pub(super) type Sight<'a> = &'a dyn Fn(Vec3, Vec3) -> Option<f32>;

/// A line through empty space in the hull, from a facet along its normal.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub ends: [Vec3; 2],
    pub weight: f32,
}

impl Span {
    /// The weight of what a cut would take off its far end.
    pub fn cut_off_by(&self, plane: &Plane) -> f32 {
        let [near, far] = self.ends.map(|end| plane.distance(end));
        if height(plane, self.ends[0]) == 0.0 {
            // A facet that lies in the cut becomes a face of its hull.
            let is_square = (far - near).abs() > 0.9999 * self.ends[0].distance(self.ends[1]);
            return if is_square { self.weight } else { 0.0 };
        }
        if near * far < 0.0 { self.weight * far / (far - near) } else { 0.0 }
    }
}

#[derive(Default)]
pub(super) struct Hollow {
    pub spans: Vec<Span>,
    /// The lengths of the spans, summed over the area.
    pub volume: f32,
    /// The plane of the facet that lies deepest in the hull.
    pub floor: Option<Plane>,
    /// The hull stands too far off the surface, or narrows a hole too much.
    pub is_excessive: bool,
    /// The hull reaches right across a hole.
    pub is_plugged: bool,
}

impl Hollow {
    /// `facets` are a sample of a surface, whose whole area is `area`.
    pub fn measure(facets: &[Facet], area: f32, inner_corners: &[Vec3], is_shell: bool, sight: Sight) -> Self {
        let (points, mut hollow, mut deepest) = (distinct_corners(facets, inner_corners), Self::default(), 0.0);
        let plane_of = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(|at| points[at as usize]);
            let (normal, area) = (b - a).cross(c - a).normalize_and_length();
            // A sliver's normal is mere rounding.
            (area > 1.0e-5 * (a.distance(b) + a.distance(c))).then(|| Plane::through(a.as_vec3(), normal.as_vec3()))
        };
        let Some(hull) = quickhull(&points, MAX_HULL_VERTICES, f64::from(LEAST_DEPTH)) else { return hollow };
        let planes: Vec<Plane> = hull.into_iter().filter_map(plane_of).collect();
        let scale = area / facets.iter().map(Facet::area).sum::<f32>();
        for facet in facets.iter().filter(|facet| facet.area() > 1.0e-9) {
            let center = facet.center();
            let way_out = |direction: Vec3| {
                let ahead = planes.iter().map(|plane| (-plane.distance(center), plane.normal.dot(direction)));
                let ways = ahead.filter(|&(_, speed)| speed > 1.0e-2).map(|(room, speed)| room / speed);
                (ways.fold(2.0, f32::min), direction)
            };
            let front = way_out(facet.normal);
            let back = is_shell.then(|| way_out(-facet.normal));
            let (depth, direction) = back.filter(|back| back.0 > front.0).unwrap_or(front);
            // A facet that lies on the hull can still look along it.
            let is_on_hull = || planes.iter().any(|plane| plane.distance(center) > -0.1 * LEAST_DEPTH);
            if depth <= LEAST_DEPTH || !is_shell && is_on_hull() {
                continue;
            }
            let reach = depth / ALLOWED_NARROWING;
            let across = sight(center + direction * (0.1 * LEAST_DEPTH), direction * reach).map(|share| share * reach);
            let length = across.unwrap_or(depth).min(depth);
            hollow.is_excessive |= depth > ALLOWED_DEPTH || across.is_some() && !is_shell;
            hollow.is_plugged |= length < depth;
            let weight = length * facet.area() * scale;
            hollow.spans.push(Span { ends: [center, center + direction * length], weight });
            hollow.volume += weight;
            if depth > deepest {
                (deepest, hollow.floor) = (depth, Some(Plane::through(center, facet.normal)));
            }
        }
        hollow
    }
}
