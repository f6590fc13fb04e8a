//! The box in which a mesh is measured, so that turning or stretching it changes little.

use glam::{DMat3, DVec3, Mat3, Vec3};

use crate::collision::Mesh;
use crate::math::{Aabb, diagonalize};

/// A flat mesh is measured as if its thin side were this share of its longest.
const LEAST_ASPECT: f32 = 0.05;
/// The mesh's own axes are kept, unless its principal axes give a box of under this share of the volume.
const TIGHTER_SHARE: f32 = 0.8;

/// A box around a mesh, which is mapped to the unit cube about the origin.
pub(super) struct Fit {
    axes: Mat3,
    center: Vec3,
    size: Vec3,
}

impl Fit {
    pub fn around(mesh: &Mesh) -> Self {
        let [own, principal] = [Mat3::IDENTITY, principal_axes(mesh)].map(|axes| {
            let bounds = Aabb::of_points(mesh.vertices().map(|vertex| axes.transpose() * vertex));
            let size = 2.0 * bounds.half_extents();
            Self { axes, center: bounds.center(), size: size.max(Vec3::splat(LEAST_ASPECT * size.max_element())) }
        });
        if (principal.size / own.size).element_product() < TIGHTER_SHARE { principal } else { own }
    }

    pub fn to_cube(&self, point: Vec3) -> Vec3 {
        (self.axes.transpose() * point - self.center) / self.size
    }

    pub fn to_mesh(&self, point: Vec3) -> Vec3 {
        self.axes * (point * self.size + self.center)
    }
}

/// The eigenvectors of the surface's covariance (Gottschalk's oriented boxes).
fn principal_axes(mesh: &Mesh) -> Mat3 {
    let vertices: Vec<DVec3> = mesh.vertices().map(|vertex| (vertex - mesh.bounds().center()).as_dvec3()).collect();
    let square = |point: DVec3| DMat3::from_cols(point * point.x, point * point.y, point * point.z);
    let (mut total, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for [a, b, c] in mesh.triangles().iter().map(|corners| corners.map(|at| vertices[at as usize])) {
        let area = (b - a).cross(c - a).length();
        total += area;
        first += (a + b + c) * (area / 3.0);
        second += (square(a + b + c) + square(a) + square(b) + square(c)) * (area / 12.0);
    }
    Mat3::from_quat(diagonalize((second / total - square(first / total)).as_mat3()).1)
}
