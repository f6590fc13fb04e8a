//! From a cloud of points to flat polygonal faces.

use glam::{DVec2, DVec3, Vec3};

use super::quickhull::{quickhull, spanning_points};
use crate::collision::MAX_HULL_VERTICES;
use crate::collision::shape::mass::Moments;
use crate::math::Aabb;

/// How thick a flat cloud is made, unless it is so large that floats need more.
const THICKENED_M: f64 = 1.0e-3;
/// Points are in one plane if they are this close to it, as a share of the largest coordinate.
const COPLANAR_SHARE: f64 = 1.0e-6;

/// A face while the hull is being built.
pub(super) struct Outline {
    pub normal: DVec3,
    /// Indices into the cloud, anticlockwise from outside.
    pub corners: Vec<u32>,
}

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

    /// Merges triangles into faces. The largest go first, so that slivers, whose normals mean little, are swallowed.
    pub fn faces(&self) -> Vec<Outline> {
        let area_of = |triangle| {
            let [a, b, c] = self.place(triangle);
            (b - a).cross(c - a)
        };
        let mut waiting: Vec<(DVec3, [u32; 3])> = self.triangles.iter().map(|one| (area_of(one), *one)).collect();
        waiting.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
        let (corners, mut faces) = (self.corners(), Vec::new());
        while let Some((area, triangle)) = waiting.pop() {
            let Some(normal) = area.try_normalize() else { continue };
            let level = normal.dot(self.points[triangle[0] as usize]);
            let is_level = |&corner: &u32| (normal.dot(self.points[corner as usize]) - level).abs() <= self.tolerance;
            let members: Vec<u32> = corners.iter().copied().filter(is_level).collect();
            if members.len() <= 3 {
                faces.push(Outline { normal, corners: triangle.into() });
                continue;
            }
            waiting.retain(|(_, other)| !other.iter().all(is_level));
            faces.extend(Some(self.outline(normal, &members)).filter(|face| face.corners.len() >= 3));
        }
        faces
    }

    /// The convex polygon around points of one plane, by the monotone chain.
    fn outline(&self, normal: DVec3, members: &[u32]) -> Outline {
        let (right, up) = normal.any_orthonormal_pair();
        let flatten = |&corner: &u32| {
            (DVec2::new(right.dot(self.points[corner as usize]), up.dot(self.points[corner as usize])), corner)
        };
        let mut sorted: Vec<(DVec2, u32)> = members.iter().map(flatten).collect();
        sorted.sort_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.0.y.total_cmp(&b.0.y)));
        let mut ring: Vec<(DVec2, u32)> = Vec::new();
        for _ in 0..2 {
            let start = ring.len();
            for &next in &sorted {
                while matches!(ring[start..], [.., (a, _), (b, _)] if (b - a).perp_dot(next.0 - a) <= 0.0) {
                    ring.pop();
                }
                ring.push(next);
            }
            ring.pop();
            sorted.reverse();
        }
        // Corners that only rounding lifts off a straight edge are not corners.
        let mut index = 0;
        while index < ring.len() && ring.len() > 3 {
            let [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()].0);
            if (b - a).perp_dot(c - a) <= self.tolerance * a.distance(c) && (b - a).dot(c - b) >= 0.0 {
                ring.remove(index);
            } else {
                index += 1;
            }
        }
        Outline { normal, corners: ring.into_iter().map(|(_, corner)| corner).collect() }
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
