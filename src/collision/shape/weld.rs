//! Turning a soup of triangles into a surface whose triangles know their neighbours.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::Aabb;

/// Stands for the far corner of a neighbour that does not exist.
pub(super) const NO_WING: u32 = u32::MAX;
/// Vertices closer along every axis than this share of the mesh's size are one.
const WELD_SHARE: f32 = 1.0e-6;
/// The width of a cell of the welding grid, in welding distances. Wide cells rarely need their neighbours searched.
const CELL_WIDTH: f32 = 16.0;

/// The used vertices with no two at one place, and the triangles renumbered to suit.
pub(super) fn weld(vertices: &[Vec3], triangles: &[[u32; 3]]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let bounds = Aabb::of_points(triangles.as_flattened().iter().map(|&index| vertices[index as usize]));
    let reach = ((bounds.max - bounds.min) * WELD_SHARE).max(Vec3::splat(1.0e-12));
    let cell_of = |point: Vec3| ((point - bounds.min) / (reach * CELL_WIDTH) + 0.37).floor().as_ivec3();
    let mut welded: Vec<Vec3> = Vec::new();
    // Each cell holds its latest vertex, and each vertex the one before it in its cell.
    let (mut latest, mut earlier) = (FxHashMap::<IVec3, u32>::default(), Vec::<Option<u32>>::new());
    let mut place = |point: Vec3| {
        let (low, high) = (cell_of(point - reach), cell_of(point + reach));
        let cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z))));
        let twin = cells
            .flat_map(|cell| std::iter::successors(latest.get(&cell).copied(), |&at| earlier[at as usize]).take(16))
            .find(|&at| (welded[at as usize] - point).abs().cmple(reach).all());
        twin.unwrap_or_else(|| {
            earlier.push(latest.insert(cell_of(point), welded.len() as u32));
            welded.push(point);
            welded.len() as u32 - 1
        })
    };
    let mut numbers = vec![None; vertices.len()];
    let mut renumber = |index: u32| *numbers[index as usize].get_or_insert_with(|| place(vertices[index as usize]));
    let triangles = triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
    (welded, triangles)
}

/// How the triangles of a welded mesh join up.
pub(super) struct Topology {
    /// The triangles that have an area and repeat no other.
    pub live: Vec<u32>,
    /// For each edge of each triangle, the far corner of its one neighbour.
    pub wings: Vec<[u32; 3]>,
    /// Whether every edge is run along as often one way as the other, so that the mesh encloses a volume.
    pub is_closed: bool,
}

impl Topology {
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let mut seen = FxHashSet::default();
        let mut is_live = |&index: &u32| {
            let mut corners = triangles[index as usize];
            corners.sort_unstable();
            has_area(corners.map(|corner| vertices[corner as usize])) && seen.insert(corners)
        };
        let live: Vec<u32> = (0..triangles.len() as u32).filter(&mut is_live).collect();
        let mut wings = vec![[NO_WING; 3]; triangles.len()];
        for uses in sorted_edges(triangles, live.iter().copied()).chunk_by(|a, b| a.ends == b.ends) {
            if let [a, b] = uses {
                for (this, other) in [(a, b), (b, a)] {
                    let far_corner = triangles[other.triangle as usize][(usize::from(other.edge) + 2) % 3];
                    wings[this.triangle as usize][usize::from(this.edge)] = far_corner;
                }
            }
        }
        let all = sorted_edges(triangles, 0..triangles.len() as u32);
        let is_balanced = |uses: &[EdgeUse]| 2 * uses.iter().filter(|one| one.is_forward).count() == uses.len();
        let is_closed = all.chunk_by(|a, b| a.ends == b.ends).all(is_balanced);
        Self { live, wings, is_closed }
    }
}

fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length() > (1.0e-6 * longest_squared).max(1.0e-16)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EdgeUse {
    ends: u64,
    triangle: u32,
    edge: u8,
    is_forward: bool,
}

fn sorted_edges(triangles: &[[u32; 3]], chosen: impl ExactSizeIterator<Item = u32>) -> Vec<EdgeUse> {
    let mut uses = Vec::with_capacity(3 * chosen.len());
    for triangle in chosen {
        let [a, b, c] = triangles[triangle as usize];
        for (edge, from, to) in [(0, a, b), (1, b, c), (2, c, a)].into_iter().filter(|(_, from, to)| from != to) {
            let ends = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
            uses.push(EdgeUse { ends, triangle, edge, is_forward: from < to });
        }
    }
    uses.sort_unstable_by_key(|one| one.ends);
    uses
}

/// For each vertex, the lowest-numbered vertex that triangles join it to.
pub(super) fn connected_parts(vertex_count: usize, triangles: &[[u32; 3]]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents: Vec<u32> = (0..vertex_count as u32).collect();
    for triangle in triangles {
        let roots = triangle.map(|corner| root(&mut parents, corner));
        roots.iter().for_each(|&one| parents[one as usize] = roots[0].min(roots[1]).min(roots[2]));
    }
    (0..vertex_count as u32).map(|vertex| root(&mut parents, vertex)).collect()
}

/// The area that it would take to close the holes of a mesh. Cracks, where edges meet without sharing ends, take none.
pub(super) fn hole_area(vertices: &[Vec3], triangles: &[[u32; 3]]) -> f32 {
    let mut rims = Vec::new();
    for uses in sorted_edges(triangles, 0..triangles.len() as u32).chunk_by(|a, b| a.ends == b.ends) {
        let (low, high) = ((uses[0].ends >> 32) as u32, uses[0].ends as u32);
        let surplus = 2 * uses.iter().filter(|one| one.is_forward).count() as isize - uses.len() as isize;
        let rim = if surplus > 0 { [low, high, high] } else { [high, low, low] };
        rims.extend(std::iter::repeat_n(rim, surplus.unsigned_abs()));
    }
    let (holes, mut areas) = (connected_parts(vertices.len(), &rims), vec![Vec3::ZERO; vertices.len()]);
    for [from, to, _] in rims {
        areas[holes[from as usize] as usize] += 0.5 * vertices[from as usize].cross(vertices[to as usize]);
    }
    areas.iter().map(|area| area.length()).sum()
}
