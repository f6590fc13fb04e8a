//! Searches over a hull's vertices, faces and edges, eight at a time.

use glam::Vec3;

use super::Hull;
use crate::collision::Plane;
use crate::collision::triangle::nearest_on_segment;
use crate::math::simd::{Baseline, LANES, Lanes, Row, WideVec3};
use crate::math::{Aabb, Frame};

/// A hull's parts in rows of eight. The last row is filled up with copies of the last part.
#[derive(Debug)]
pub(super) struct Packed {
    vertices: Box<[WideVec3<Row>]>,
    /// Normals and offsets.
    planes: Box<[(WideVec3<Row>, Row)]>,
    edges: Box<[Edges]>,
}

/// Starts, spans, and the reciprocals of the squared lengths.
type Edges = (WideVec3<Row>, WideVec3<Row>, Row);

impl Packed {
    pub fn new(vertices: &[Vec3], planes: &[Plane], edges: &[[u8; 2]]) -> Self {
        let start = |edge: &[u8; 2]| vertices[usize::from(edge[0])];
        let span = |edge: &[u8; 2]| vertices[usize::from(edge[1])] - start(edge);
        let scale = |edge: &[u8; 2]| span(edge).length_squared().max(f32::MIN_POSITIVE).recip();
        Self {
            vertices: vertices.chunks(LANES).map(|some| rows(some, |vertex| *vertex)).collect(),
            planes: planes
                .chunks(LANES)
                .map(|some| (rows(some, |one| one.normal), row(some, |one| one.offset)))
                .collect(),
            edges: edges.chunks(LANES).map(|some| (rows(some, start), rows(some, span), row(some, scale))).collect(),
        }
    }
}

fn row<T>(items: &[T], value: impl Fn(&T) -> f32) -> Row {
    Row(std::array::from_fn(|lane| value(&items[lane.min(items.len() - 1)])))
}

fn rows<T>(items: &[T], value: impl Fn(&T) -> Vec3) -> WideVec3<Row> {
    let [x, y, z] = [0, 1, 2].map(|axis| row(items, |item| value(item)[axis]));
    WideVec3 { x, y, z }
}

#[inline(always)]
fn highest(lanes: Baseline) -> f32 {
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let row = lanes.row().0;
    let half: [f32; 4] = std::array::from_fn(|lane| higher(row[lane], row[lane + 4]));
    higher(higher(half[0], half[2]), higher(half[1], half[3]))
}

/// The index and value of the highest score. A padding lane never wins, since the lane that it copies comes first.
#[inline(always)]
fn best_of(scores: impl Iterator<Item = Baseline>) -> (usize, f32) {
    let (mut best, mut best_rows, mut row) = (Baseline::splat(f32::MIN), Baseline::zero(), Baseline::zero());
    for score in scores {
        best_rows = best_rows.max(best.lt(score) & row);
        best = score.max(best);
        row = row + Baseline::splat(LANES as f32);
    }
    let top = highest(best);
    let lane = Baseline::splat(top).le(best).bits().trailing_zeros() as usize % LANES;
    (best_rows.row().0[lane] as i32 as usize + lane, top)
}

impl Hull {
    /// The index of a vertex that lies furthest along `direction`.
    #[inline(always)]
    pub(in crate::collision) fn support_index(&self, direction: Vec3) -> usize {
        let direction = WideVec3::<Baseline>::splat(direction);
        best_of(self.packed.vertices.iter().map(|vertices| vertices.load().dot(direction))).0
    }

    #[inline(always)]
    pub(in crate::collision) fn support(&self, direction: Vec3) -> Vec3 {
        self.vertices[self.support_index(direction)]
    }

    /// How far the hull reaches along `direction`.
    #[inline(always)]
    pub(in crate::collision) fn reach(&self, direction: Vec3) -> f32 {
        let direction = WideVec3::<Baseline>::splat(direction);
        let levels = self.packed.vertices.iter().map(|vertices| vertices.load().dot(direction));
        highest(levels.fold(Baseline::splat(f32::MIN), Baseline::max))
    }

    /// The face that a point is furthest in front of, and how far.
    #[inline]
    pub(in crate::collision) fn face_toward(&self, point: Vec3) -> (usize, f32) {
        let point = WideVec3::<Baseline>::splat(point);
        best_of(self.packed.planes.iter().map(|(normals, offsets)| normals.load().dot(point) - Baseline::load(offsets)))
    }

    /// The nearest point on any edge.
    #[inline]
    pub(in crate::collision) fn nearest_on_edges(&self, point: Vec3) -> Vec3 {
        let wide = WideVec3::<Baseline>::splat(point);
        let (edge, _) = best_of(self.packed.edges.iter().map(|(starts, spans, scales)| {
            let (reach, spans) = (wide - starts.load(), spans.load());
            let share = (reach.dot(spans) * Baseline::load(scales)).max(Baseline::zero()).min(Baseline::splat(1.0));
            let gap = reach - spans * share;
            -gap.dot(gap)
        }));
        let [from, to] = self.edges[edge].map(|end| self.vertices[usize::from(end)]);
        nearest_on_segment(from, to - from, point)
    }

    pub(in crate::collision) fn aabb_in(&self, frame: &Frame) -> Aabb {
        let axes = frame.rotation.transpose();
        let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| {
            let (axis, mut low, mut high) =
                (WideVec3::<Baseline>::splat(axis), Baseline::splat(f32::MAX), Baseline::splat(f32::MIN));
            for vertices in &self.packed.vertices {
                let levels = vertices.load().dot(axis);
                (low, high) = (low.min(levels), high.max(levels));
            }
            (-highest(-low), highest(high))
        });
        Aabb::new(Vec3::new(x.0, y.0, z.0) + frame.translation, Vec3::new(x.1, y.1, z.1) + frame.translation)
    }
}
