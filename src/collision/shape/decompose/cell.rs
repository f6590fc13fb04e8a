//! The convex region that a part was cut to.

use glam::{Mat3, Vec3};

use super::cut::height;
use super::part::Facet;
use crate::collision::Plane;

/// As a share of the mesh's size.
const INSET: f32 = 4.0e-4;
/// The weights of a facet's corners.
const OFF_CENTER: Vec3 = Vec3::new(0.2713, 0.3319, 0.3968);

/// The cuts around a part. Where three meet within the solid, it has a corner that lies on none of its facets.
#[derive(Clone, Default)]
pub(super) struct Cell {
    /// Facing outward.
    walls: Vec<Plane>,
    pub inner_corners: Vec<Vec3>,
}

impl Cell {
    /// The cells behind a plane and ahead of it. `facets` are all those of the solid in this one.
    pub fn cut(&self, plane: &Plane, facets: &[Facet]) -> [Self; 2] {
        [*plane, Plane { normal: -plane.normal, offset: -plane.offset }].map(|wall| {
            let pairs = self.walls.iter().enumerate().flat_map(|(at, a)| self.walls[..at].iter().map(move |b| [a, b]));
            let new = pairs.filter_map(|[a, b]| {
                let corner = meeting_point([a, b, &wall], 0.0)?;
                let is_in_cell = self.walls.iter().all(|other| height(other, corner) <= 0.0);
                // Cuts often meet right on the surface, so the test is made a little way into the cell.
                (is_in_cell && is_inside(meeting_point([a, b, &wall], INSET)?, facets)).then_some(corner)
            });
            let kept = self.inner_corners.iter().copied().filter(|&corner| height(&wall, corner) < 0.0);
            Self { walls: [&self.walls[..], &[wall]].concat(), inner_corners: kept.chain(new).collect() }
        })
    }
}

/// The point that lies `depth` behind three planes, if that is within the mesh's unit cube.
fn meeting_point(planes: [&Plane; 3], depth: f32) -> Option<Vec3> {
    let normals = Mat3::from_cols(planes[0].normal, planes[1].normal, planes[2].normal).transpose();
    let offsets = Vec3::from(planes.map(|plane| plane.offset - depth));
    let point = (normals.determinant().abs() > 1.0e-3).then(|| normals.inverse() * offsets);
    point.filter(|point| point.abs().max_element() < 0.5 + INSET)
}

/// Whether a point sees the back of the surface. The line of sight ends on a facet, so it stays within the cell.
fn is_inside(point: Vec3, facets: &[Facet]) -> bool {
    let depth = |facet: &Facet| facet.normal.dot(facet.corners[0] - point);
    let in_view = facets.iter().map(|facet| (depth(facet).abs() * facet.area(), facet));
    let Some((_, target)) = in_view.max_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
    // Off its centre, or in a regular mesh the line would graze edges.
    let sight =
        (Mat3::from_cols(target.corners[0], target.corners[1], target.corners[2]) * OFF_CENTER - point).as_dvec3();
    let crossing = |facet: &Facet| {
        let [a, b, c] = facet.corners.map(|corner| (corner - point).as_dvec3());
        let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(sight));
        let total: f64 = weights.iter().sum();
        let fraction = a.dot(b.cross(c)) / total;
        (fraction > 0.0 && weights.iter().all(|weight| weight / total >= -1.0e-4)).then_some((fraction, depth(facet)))
    };
    facets.iter().filter_map(crossing).min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(_, depth)| depth > 0.0)
}
