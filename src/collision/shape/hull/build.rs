//! From a cloud of points to a surface with some thickness.

use glam::{DVec3, Vec3};

use super::faces::{Outline, merge_faces};
use super::quickhull::{quickhull, spanning_points};
use crate::collision::MAX_HULL_VERTICES;
use crate::collision::shape::mass::Moments;
use crate::math::Aabb;

/// How thick a flat cloud is made, unless it is so large that floats need more.
const THICKENED_M: f64 = 1.0e-3;
/// Points are in one plane if they are this close to it, as a share of the largest coordinate.
const COPLANAR_SHARE: f64 = 1.0e-6;

/// A cloud with some thickness, and the triangles of its hull.
pub(super) struct Wrapped {
    pub points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    tolerance: f64,
}

impl Wrapped {
    pub fn new(cloud: &[Vec3]) -> Option<Self> {
        let bounds = Aabb::of_points(cloud.iter().copied());
        let tolerance = (COPLANAR_SHARE * f64::from(bounds.max.max(-bounds.min).max_element())).max(1.0e-7);
        let mut points: Vec<DVec3> = cloud.iter().map(|point| point.as_dvec3()).collect();
        thicken(&mut points, 8.0 * tolerance);
        let triangles = quickhull(&points, MAX_HULL_VERTICES, tolerance)?;
        Some(Self { points, triangles, tolerance })
    }

    /// The points that the triangles use.
    pub fn corners(&self) -> Vec<u32> {
        let mut corners = self.triangles.as_flattened().to_vec();
        corners.sort_unstable();
        corners.dedup();
        corners
    }

    pub fn moments(&self) -> Moments {
        Moments::enclosed_by(
            self.triangles.iter().map(|triangle| self.place(triangle)),
            self.place(&self.triangles[0])[0],
        )
    }

    fn place(&self, triangle: &[u32; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    pub fn faces(&self) -> Vec<Outline> {
        merge_faces(&self.points, &self.triangles, self.tolerance)
    }
}

/// Spreads a point, a line or a sheet along each direction in which it is thinner than `least`.
fn thicken(points: &mut Vec<DVec3>, least: f64) {
    let [a, b, c, d] = spanning_points(points).map(|index| points[index]);
    let along = if a.distance(b) > least { (b - a).normalize() } else { DVec3::X };
    let aside = (c - a).reject_from_normalized(along);
    let across = if aside.length() > least { aside.normalize() } else { along.any_orthonormal_vector() };
    let normal = along.cross(across);
    let spans = [(along, b), (across, c), (normal, d)];
    let Some(first_thin) = spans.iter().position(|(axis, point)| axis.dot(point - a).abs() <= least) else { return };
    match first_thin {
        0 => *points = vec![a],
        1 => *points = vec![a, b],
        _ => {}
    }
    for (axis, _) in &spans[first_thin..] {
        let step = axis * (0.5 * THICKENED_M).max(2.0 * least);
        *points = points.iter().flat_map(|&point| [point - step, point + step]).collect();
    }
}
