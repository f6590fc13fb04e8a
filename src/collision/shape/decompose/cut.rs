//! Choosing a plane to cut a part by, and cutting.

use glam::Vec3;

use super::cell::Cell;
use super::hollow::{Hollow, Span};
use super::part::{Facet, hull_volume};
use crate::collision::Plane;

/// Points this close to a plane, as a share of the mesh's size, lie in it.
const IN_PLANE: f32 = 2.0e-4;
/// How many spans offer planes through their middles.
const SPANS_TRIED: usize = 12;
/// How many creases of each kind offer their planes.
const CREASES_TRIED: usize = 2;

/// What a cut is judged by, besides the share of the hull's volume that it leaves.
pub(super) struct Weights {
    /// How unevenly it cuts, since a ring's hull is no smaller for its first cut.
    pub unevenness: f32,
    /// The share of the creases that it does away with.
    pub creases: f32,
    /// The share of the hollow that it opens, since a cut through a round hole meets few creases.
    pub opening: f32,
}

/// An edge at which the surface is not convex.
#[derive(Clone, Copy)]
pub(super) struct Crease {
    ends: [Vec3; 2],
    /// The normals of the faces on either side.
    normals: [Vec3; 2],
}

impl Crease {
    /// A crease, unless the faces are as good as flat.
    pub fn new(ends: [Vec3; 2], normal: Vec3, beyond: Vec3) -> Option<Self> {
        let beyond = beyond.try_normalize()?;
        (normal.distance(beyond) > 2.0e-3).then_some(Self { ends, normals: [normal, beyond] })
    }

    /// Its length times, roughly, its angle.
    pub fn weight(&self) -> f32 {
        self.ends[0].distance(self.ends[1]) * self.normals[0].distance(self.normals[1])
    }

    fn bisector(&self) -> Plane {
        Plane::through(self.ends[0], (self.normals[0] - self.normals[1]).normalize())
    }

    fn lies_in(&self, plane: &Plane) -> bool {
        self.ends.iter().all(|&end| height(plane, end) == 0.0)
    }
}

pub(super) fn height(plane: &Plane, point: Vec3) -> f32 {
    Some(plane.distance(point)).filter(|height| height.abs() > IN_PLANE).unwrap_or(0.0)
}

/// The plane whose two sides have the least hull between them.
pub(super) fn best_plane(
    facets: &[Facet],
    creases: &[Crease],
    hollow: &Hollow,
    is_shell: bool,
    weights: &Weights,
    cut_cell: impl Fn(&Plane) -> [Cell; 2],
) -> Option<Plane> {
    let area_of = |facets: &[Facet]| facets.iter().map(Facet::area).sum::<f32>();
    let (area, volume) = (area_of(facets), hull_volume(facets, &[]).max(1.0e-9));
    let all_creases = creases.iter().map(Crease::weight).sum::<f32>().max(1.0e-9);
    let cost_of = |plane: Plane| {
        let sides = cut_facets(facets, &plane, is_shell);
        let unevenness = (area_of(&sides[0]) - area_of(&sides[1])).abs() / area;
        let undone =
            creases.iter().filter(|crease| crease.lies_in(&plane)).map(Crease::weight).sum::<f32>() / all_creases;
        let hulls = || {
            let cells = cut_cell(&plane);
            [0, 1].map(|side| hull_volume(&sides[side], &cells[side].inner_corners)).iter().sum::<f32>() / volume
        };
        let reward = weights.creases * undone + weights.opening * opened(hollow, &plane);
        (unevenness < 0.999).then(|| (hulls() + weights.unevenness * unevenness - reward, plane))
    };
    let middle = facets.iter().map(|facet| facet.center() * facet.area()).sum::<Vec3>() / area;
    let costs = candidates(creases, middle, hollow.floor.into_iter().chain(most_opening(facets, hollow)))
        .into_iter()
        .filter_map(cost_of);
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

/// The share of a hollow that a cut would take out of the hulls, as its spans tell.
fn opened(hollow: &Hollow, plane: &Plane) -> f32 {
    hollow.spans.iter().map(|span| span.cut_off_by(plane)).sum::<f32>() / hollow.volume.max(f32::MIN_POSITIVE)
}

/// The best plane through the middle of a span, of those that are square to an axis or lie along the largest facet.
fn most_opening(facets: &[Facet], hollow: &Hollow) -> Option<Plane> {
    let largest = facets.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?;
    let spans = hollow.spans.iter().step_by((hollow.spans.len() / SPANS_TRIED) | 1);
    let planes = spans.flat_map(|&Span { ends: [near, far], .. }| {
        Vec3::AXES.into_iter().chain([largest.normal]).map(move |normal| Plane::through(near.midpoint(far), normal))
    });
    planes.map(|plane| (opened(hollow, &plane), plane)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

fn candidates(creases: &[Crease], middle: Vec3, others: impl Iterator<Item = Plane>) -> Vec<Plane> {
    let mut planes: Vec<Plane> = Vec::new();
    let mut offer = |plane: Plane| {
        let is_same = |other: &Plane| {
            let cosine = other.normal.dot(plane.normal);
            cosine.abs() > 0.9995 && (other.offset - plane.offset * cosine.signum()).abs() < 1.0e-3
        };
        let is_new = !planes.iter().any(is_same);
        planes.extend(is_new.then_some(plane));
        is_new
    };
    let mut creases = creases.to_vec();
    creases.sort_by(|a, b| a.bisector().distance(middle).abs().total_cmp(&b.bisector().distance(middle).abs()));
    creases.iter().filter(|crease| offer(crease.bisector())).take(CREASES_TRIED).for_each(drop);
    creases.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let mut offer_all = |crease: &&Crease| {
        let faces = crease.normals.map(|normal| offer(Plane::through(crease.ends[0], normal)));
        offer(crease.bisector()) || faces.contains(&true)
    };
    creases.iter().filter(&mut offer_all).take(CREASES_TRIED).for_each(drop);
    // The rim of a round floor is many short creases, each of them sharp.
    let sharpest =
        creases.iter().min_by(|a, b| a.normals[0].dot(a.normals[1]).total_cmp(&b.normals[0].dot(b.normals[1])));
    sharpest.as_ref().map(offer_all);
    for plane in others.chain(Vec3::AXES.map(|axis| Plane::through(middle, axis))) {
        offer(plane);
    }
    planes
}

/// The facets behind a plane, and those ahead of it.
pub(super) fn cut_facets(facets: &[Facet], plane: &Plane, is_shell: bool) -> [Vec<Facet>; 2] {
    let (mut sides, mut in_plane) = ([Vec::new(), Vec::new()], Vec::new());
    for facet in facets {
        let heights = facet.corners.map(|corner| height(plane, corner));
        match (heights.iter().any(|&at| at < 0.0), heights.iter().any(|&at| at > 0.0)) {
            (false, false) => in_plane.push(*facet),
            (true, true) => {
                keep_behind(facet, heights, &mut sides[0]);
                keep_behind(facet, heights.map(|at| -at), &mut sides[1]);
            }
            (_, is_ahead) => sides[usize::from(is_ahead)].push(*facet),
        }
    }
    // A facet in the plane goes with the solid behind it. A shell has none, and its wall is best off alone.
    let emptier = usize::from(sides[1].len() < sides[0].len());
    for facet in in_plane {
        sides[if is_shell { emptier } else { usize::from(facet.normal.dot(plane.normal) < 0.0) }].push(facet);
    }
    sides
}

fn keep_behind(facet: &Facet, heights: [f32; 3], side: &mut Vec<Facet>) {
    let (mut outline, mut count) = ([Vec3::ZERO; 4], 0);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let crossing = (heights[from] * heights[to] < 0.0)
            .then(|| facet.corners[from].lerp(facet.corners[to], heights[from] / (heights[from] - heights[to])));
        for point in (heights[from] <= 0.0).then_some(facet.corners[from]).into_iter().chain(crossing) {
            outline[count] = point;
            count += 1;
        }
    }
    side.extend((2..count).map(|last| Facet { corners: [outline[0], outline[last - 1], outline[last]], ..*facet }));
}

/// The creases behind a plane, and those ahead of it. Those in it are no more.
pub(super) fn cut_creases(creases: &[Crease], plane: &Plane) -> [Vec<Crease>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for crease in creases.iter().filter(|crease| !crease.lies_in(plane)) {
        let ([from, to], [a, b]) = (crease.ends, crease.ends.map(|end| height(plane, end)));
        if a * b < 0.0 {
            let crossing = from.lerp(to, a / (a - b));
            sides[usize::from(a > 0.0)].push(Crease { ends: [from, crossing], ..*crease });
            sides[usize::from(b > 0.0)].push(Crease { ends: [crossing, to], ..*crease });
        } else {
            sides[usize::from(a + b > 0.0)].push(*crease);
        }
    }
    sides
}
