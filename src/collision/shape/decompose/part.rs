//! The share of a surface that lies in one convex cell, and how far it is from being convex.

use std::cell::OnceCell;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::cell::Cell;
use super::cut::{Crease, Weights, best_plane, cut_creases, cut_facets};
use super::hollow::{Hollow, Sight};
use crate::collision::shape::hull::quickhull::quickhull;
use crate::collision::{MAX_HULL_VERTICES, Mesh, Plane};

/// Planes are chosen by looking at about this many triangles and creases, however many there are.
const SAMPLE_SIZE: usize = 1200;
/// Points this close, as a share of the mesh's size, are one.
const MERGE_DISTANCE: f32 = 1.0e-5;
/// The same for a part with very many triangles.
const COARSE_MERGE_DISTANCE: f32 = 4.0e-3;

/// A hull gets the fewest of these numbers of corners that keep this share of its volume. Fewer collide more quickly.
const CORNER_COUNTS: [usize; 3] = [48, 80, MAX_HULL_VERTICES];
const KEPT_VOLUME: f32 = 0.97;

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

/// The hull that stands for a part.
pub(super) struct Wrapping {
    pub corners: Vec<Vec3>,
    pub volume: f32,
}

pub(super) struct Part {
    facets: Vec<Facet>,
    creases: Vec<Crease>,
    cell: Cell,
    is_shell: bool,
    pub hollow: Hollow,
    wrapping: OnceCell<Wrapping>,
}

impl Part {
    pub fn of_mesh(mesh: &Mesh, vertices: &[Vec3], ids: &[u32], sidedness: Sidedness, sight: Sight) -> Self {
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
        Self::new(facets, sample(&creases, Crease::weight), Cell::default(), is_shell, sight)
    }

    fn new(facets: Vec<Facet>, creases: Vec<Crease>, cell: Cell, is_shell: bool, sight: Sight) -> Self {
        let area: f32 = facets.iter().map(Facet::area).sum();
        // Half of the sample goes by number, or it would miss the walls of small holes.
        let seen = sample(&facets, |facet| facet.area() + area / facets.len() as f32);
        let hollow = Hollow::measure(&seen, area, &cell.inner_corners, is_shell, sight);
        Self { facets, creases, cell, is_shell, hollow, wrapping: OnceCell::new() }
    }

    /// Cuts the part in two, keeps one half and gives the other. If nothing can cut it, it counts as convex.
    pub fn split(&mut self, weights: &Weights, sight: Sight) -> Option<Self> {
        let cut_cell = |plane: &Plane| self.cell.cut(plane, if self.is_shell { &[] } else { &self.facets });
        let seen = sample(&self.facets, Facet::area);
        let plane = best_plane(&seen, &self.creases, &self.hollow, self.is_shell, weights, cut_cell);
        let halves = plane.map(|plane| (plane, cut_facets(&self.facets, &plane, self.is_shell)));
        let Some((plane, [behind, ahead])) = halves.filter(|(_, sides)| !sides.iter().any(Vec::is_empty)) else {
            self.hollow = Hollow::default();
            return None;
        };
        let [creases_behind, creases_ahead] = cut_creases(&self.creases, &plane);
        let [cell_behind, cell_ahead] = cut_cell(&plane);
        *self = Self::new(behind, creases_behind, cell_behind, self.is_shell, sight);
        Some(Self::new(ahead, creases_ahead, cell_ahead, self.is_shell, sight))
    }

    /// The hull of the part's most telling points, at most `most` of them, unless it is flat.
    pub fn wrapped_by(&self, most: usize) -> Wrapping {
        let points = distinct_corners(&self.facets, &self.cell.inner_corners);
        let hull = quickhull(&points, most, 1.0e-4).map(|triangles| (volume(&points, &triangles), triangles));
        let (volume, mut kept) = match hull {
            Some((volume, triangles)) if volume > 1.0e-6 => (volume, triangles.into_flattened()),
            _ => (0.0, (0..points.len() as u32).collect()),
        };
        kept.sort_unstable();
        kept.dedup();
        Wrapping { corners: kept.into_iter().map(|index| points[index as usize].as_vec3()).collect(), volume }
    }

    /// A hull with few corners, and nearly the volume of the part's own.
    pub fn wrapping(&self) -> &Wrapping {
        self.wrapping.get_or_init(|| {
            let [fewest, more, most] = CORNER_COUNTS;
            let coarse = self.wrapped_by(fewest);
            if coarse.corners.len() < fewest {
                return coarse;
            }
            let fine = self.wrapped_by(most);
            let is_enough = |hull: &Wrapping| hull.volume >= KEPT_VOLUME * fine.volume;
            Some(coarse).filter(is_enough).or_else(|| Some(self.wrapped_by(more)).filter(is_enough)).unwrap_or(fine)
        })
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

pub(super) fn distinct_corners(facets: &[Facet], inner_corners: &[Vec3]) -> Vec<DVec3> {
    let cell = if facets.len() > 16 * SAMPLE_SIZE { COARSE_MERGE_DISTANCE } else { MERGE_DISTANCE };
    let mut seen = FxHashSet::with_capacity_and_hasher(facets.len().min(SAMPLE_SIZE), Default::default());
    let corners = facets.iter().flat_map(|facet| facet.corners).chain(inner_corners.iter().copied());
    corners.filter(|&corner| seen.insert(((corner + 1.0) / cell).as_ivec3())).map(|corner| corner.as_dvec3()).collect()
}

fn volume(points: &[DVec3], triangles: &[[u32; 3]]) -> f32 {
    let cones = triangles.iter().map(|corners| corners.map(|at| points[at as usize] - points[0]));
    (cones.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0) as f32
}

/// Roughly the volume of a part's hull.
pub(super) fn hull_volume(facets: &[Facet], inner_corners: &[Vec3]) -> f32 {
    let points = distinct_corners(facets, inner_corners);
    quickhull(&points, 48, 2.0e-3).map_or(0.0, |triangles| volume(&points, &triangles))
}
