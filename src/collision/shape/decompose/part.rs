//! The share of a surface that lies in one convex cell, and how far it is from being convex.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::cut::{Crease, best_plane, cut_creases, cut_facets};
use crate::collision::shape::hull::quickhull::quickhull;
use crate::collision::{MAX_HULL_VERTICES, Mesh, Plane};

/// Planes are chosen by looking at about this many triangles and creases, however many there are.
const SAMPLE_SIZE: usize = 1200;
/// Points this close, as a share of the mesh's size, are one.
const MERGE_DISTANCE: f32 = 1.0e-5;
/// The same for a part with very many triangles.
const COARSE_MERGE_DISTANCE: f32 = 4.0e-3;

/// Which side of a mesh's triangles is empty.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sidedness {
    Outward,
    Inward,
    /// Both.
    Shell,
}

/// A triangle, or a piece cut from one.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [Vec3; 3],
    /// Toward the empty side.
    pub normal: Vec3,
}

impl Facet {
    pub fn area(&self) -> f32 {
        0.5 * (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0]).length()
    }

    pub fn center(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }
}

/// The space between a surface and its hull.
#[derive(Clone, Copy, Default)]
pub(super) struct Hollow {
    /// The longest way from a facet along its normal to the hull.
    pub depth: f32,
    /// Those ways summed over the area.
    pub volume: f32,
    /// The plane of the facet with the longest way.
    pub floor: Option<Plane>,
}

pub(super) struct Part {
    facets: Vec<Facet>,
    creases: Vec<Crease>,
    is_shell: bool,
    pub hollow: Hollow,
}

impl Part {
    pub fn of_mesh(mesh: &Mesh, vertices: &[Vec3], ids: &[u32], sidedness: Sidedness) -> Self {
        let (mut facets, mut creases) = (Vec::with_capacity(ids.len()), Vec::new());
        let (facing, is_shell) =
            (if sidedness == Sidedness::Inward { -1.0 } else { 1.0 }, sidedness == Sidedness::Shell);
        for &id in ids {
            let corners = mesh.triangles()[id as usize].map(|at| vertices[at as usize]);
            let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else {
                continue;
            };
            facets.push(Facet { corners, normal: normal * facing });
            for (edge, wing) in mesh.wings(id).into_iter().enumerate() {
                let Some(wing) = wing.map(|at| vertices[at as usize] - corners[edge]) else { continue };
                let ends = [corners[edge], corners[(edge + 1) % 3]];
                if is_shell || wing.dot(normal) * facing > 0.0 {
                    creases.extend(Crease::new(ends, normal, wing.cross(ends[1] - ends[0])));
                }
            }
        }
        if facets.is_empty() {
            facets.push(Facet {
                corners: mesh.triangles()[ids[0] as usize].map(|at| vertices[at as usize]),
                normal: Vec3::Z,
            });
        }
        Self::new(facets, sample(&creases, Crease::weight), is_shell)
    }

    fn new(facets: Vec<Facet>, creases: Vec<Crease>, is_shell: bool) -> Self {
        Self { hollow: measure_hollow(&sample(&facets, Facet::area), is_shell), facets, creases, is_shell }
    }

    /// Cuts the part in two, keeps one half and gives the other. If nothing can cut it, it counts as convex.
    pub fn split(&mut self) -> Option<Self> {
        let plane = best_plane(&sample(&self.facets, Facet::area), &self.creases, self.hollow.floor, self.is_shell);
        let halves =
            plane.map(|plane| (cut_facets(&self.facets, &plane, self.is_shell), cut_creases(&self.creases, &plane)));
        let Some(([behind, ahead], [creases_behind, creases_ahead])) =
            halves.filter(|(sides, _)| !sides.iter().any(Vec::is_empty))
        else {
            self.hollow = Hollow::default();
            return None;
        };
        *self = Self::new(behind, creases_behind, self.is_shell);
        Some(Self::new(ahead, creases_ahead, self.is_shell))
    }

    /// The points that matter most to the part's hull.
    pub fn corners(&self, most: usize) -> Vec<Vec3> {
        let points = distinct_corners(&self.facets);
        let mut kept: Vec<u32> = match quickhull(&points, most.min(MAX_HULL_VERTICES), 1.0e-4) {
            Some(triangles) if volume(&points, &triangles) > 1.0e-6 => triangles.into_flattened(),
            _ => (0..points.len() as u32).collect(),
        };
        kept.sort_unstable();
        kept.dedup();
        kept.into_iter().map(|index| points[index as usize].as_vec3()).collect()
    }
}

/// All the items if they are few, or else some at even steps of their summed weight, so that none that is large is missed.
fn sample<T: Copy>(items: &[T], weight: impl Fn(&T) -> f32) -> Vec<T> {
    if items.len() <= SAMPLE_SIZE {
        return items.to_vec();
    }
    let step = items.iter().map(|item| f64::from(weight(item))).sum::<f64>() / SAMPLE_SIZE as f64;
    let (mut owed, mut jitter) = (0.0, 0.0);
    let is_due = |item: &&T| {
        owed -= f64::from(weight(item));
        let is_due = owed < 0.0;
        if is_due {
            // Uneven steps, or the sample of a regular grid would fall in stripes.
            jitter = (jitter + 0.618_034) % 1.0;
            owed = step * (0.5 + jitter);
        }
        is_due
    };
    items.iter().filter(is_due).copied().collect()
}

fn distinct_corners(facets: &[Facet]) -> Vec<DVec3> {
    let cell = if facets.len() > 16 * SAMPLE_SIZE { COARSE_MERGE_DISTANCE } else { MERGE_DISTANCE };
    let mut seen = FxHashSet::with_capacity_and_hasher(facets.len().min(SAMPLE_SIZE), Default::default());
    let corners = facets.iter().flat_map(|facet| facet.corners);
    corners.filter(|&corner| seen.insert(((corner + 1.0) / cell).as_ivec3())).map(|corner| corner.as_dvec3()).collect()
}

fn volume(points: &[DVec3], triangles: &[[u32; 3]]) -> f32 {
    let cones = triangles.iter().map(|corners| corners.map(|at| points[at as usize] - points[0]));
    (cones.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0) as f32
}

/// Roughly the volume of the facets' hull.
pub(super) fn hull_volume(facets: &[Facet]) -> f32 {
    let points = distinct_corners(facets);
    quickhull(&points, 48, 2.0e-3).map_or(0.0, |triangles| volume(&points, &triangles))
}

fn measure_hollow(facets: &[Facet], is_shell: bool) -> Hollow {
    let (points, mut hollow) = (distinct_corners(facets), Hollow::default());
    let plane_of = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|at| points[at as usize]);
        Some(Plane::through(a.as_vec3(), (b - a).cross(c - a).try_normalize()?.as_vec3()))
    };
    let Some(hull) = quickhull(&points, MAX_HULL_VERTICES, 1.0e-3) else { return hollow };
    let planes: Vec<Plane> = hull.into_iter().filter_map(plane_of).collect();
    for facet in facets.iter().filter(|facet| facet.area() > 1.0e-9) {
        let center = facet.center();
        let way_out = |direction: Vec3| {
            let ahead = planes.iter().map(|plane| (-plane.distance(center), plane.normal.dot(direction)));
            ahead.filter(|&(_, speed)| speed > 1.0e-2).map(|(room, speed)| room / speed).fold(2.0, f32::min).max(0.0)
        };
        let depth = if is_shell { way_out(facet.normal).max(way_out(-facet.normal)) } else { way_out(facet.normal) };
        hollow.volume += depth * facet.area();
        if depth > hollow.depth {
            (hollow.depth, hollow.floor) = (depth, Some(Plane::through(center, facet.normal)));
        }
    }
    hollow
}
