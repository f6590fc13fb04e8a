//! Mass, centre of mass and inertia.

use std::f32::consts::PI;

use glam::{DMat3, DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Geometry, Shape};
use crate::math::Frame;

/// How the mass of a solid is spread.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MassProperties {
    /// Kilograms.
    pub mass: f32,
    /// The centre of mass.
    pub center: Vec3,
    /// The inertia tensor about the centre of mass, in the shape's axes.
    pub inertia: Mat3,
}

impl Default for MassProperties {
    fn default() -> Self {
        Self::ZERO
    }
}

impl MassProperties {
    /// No mass at all.
    pub const ZERO: Self = Self { mass: 0.0, center: Vec3::ZERO, inertia: Mat3::ZERO };

    /// The same solid once it is placed by `frame`.
    pub fn transformed(&self, frame: &Frame) -> Self {
        let inertia = frame.rotation * self.inertia * frame.rotation.transpose();
        Self { mass: self.mass, center: frame.point(self.center), inertia }
    }

    /// Several solids taken as one.
    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut total = Moments::ZERO;
        for part in parts {
            let (mass, center, inertia) = (f64::from(part.mass), part.center.as_dvec3(), part.inertia.as_dmat3());
            total.mass += mass;
            total.first += center * mass;
            total.second += identity_times(0.5 * trace(inertia)) - inertia + outer(center) * mass;
        }
        total.properties()
    }

    fn centered(mass: f32, inertia_per_mass: Vec3) -> Self {
        Self { mass, center: Vec3::ZERO, inertia: Mat3::from_diagonal(inertia_per_mass * mass) }
    }

    fn cuboid(half_extents: Vec3) -> Self {
        let squares = half_extents * half_extents;
        let sums = Vec3::new(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
        Self::centered(8.0 * half_extents.element_product(), sums / 3.0)
    }

    fn sphere(radius: f32) -> Self {
        Self::centered(4.0 / 3.0 * PI * radius * radius * radius, Vec3::splat(0.4 * radius * radius))
    }

    fn cylinder(radius: f32, half_height: f32) -> Self {
        let across = radius * radius / 4.0 + half_height * half_height / 3.0;
        Self::centered(2.0 * PI * radius * radius * half_height, Vec3::new(across, across, radius * radius / 2.0))
    }

    fn capsule(radius: f32, half_height: f32) -> Self {
        let (shaft, ends) = (Self::cylinder(radius, half_height), Self::sphere(radius));
        let shift = ends.mass * half_height * (half_height + 0.75 * radius);
        let inertia = shaft.inertia + ends.inertia + Mat3::from_diagonal(Vec3::new(shift, shift, 0.0));
        Self { mass: shaft.mass + ends.mass, center: Vec3::ZERO, inertia }
    }
}

/// The integrals of 1, x and x xᵀ over a solid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub mass: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    pub const ZERO: Self = Self { mass: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// The moments of what a closed surface encloses, at unit density. They are negative if it is inside out.
    pub fn enclosed_by(triangles: impl IntoIterator<Item = [DVec3; 3]>, near: DVec3) -> Self {
        let mut total = Self::ZERO;
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner - near);
            let (volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            total.mass += volume;
            total.first += sum * (volume / 4.0);
            total.second += (outer(a) + outer(b) + outer(c) + outer(sum)) * (volume / 20.0);
        }
        let first = total.first + near * total.mass;
        let second = total.second + outer(total.first + near) - outer(total.first) + outer(near) * (total.mass - 1.0);
        Self { mass: total.mass, first, second }
    }

    /// The moments of the solid once it is stretched, and turned right side out.
    pub fn scaled(&self, scale: DVec3) -> Self {
        let (growth, stretch) = (scale.element_product().abs().copysign(self.mass), DMat3::from_diagonal(scale));
        let second = stretch * self.second * stretch * growth;
        Self { mass: self.mass * growth, first: self.first * scale * growth, second }
    }

    pub fn properties(&self) -> MassProperties {
        if self.mass <= 0.0 {
            return MassProperties::ZERO;
        }
        let center = self.first / self.mass;
        let spread = self.second - outer(center) * self.mass;
        let inertia = (identity_times(trace(spread)) - spread).as_mat3();
        MassProperties { mass: self.mass as f32, center: center.as_vec3(), inertia }
    }
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

fn identity_times(factor: f64) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(factor))
}

impl Shape {
    /// The exact mass, centre and inertia at a density in kg/m³. Planes, rays, height fields and open meshes have none.
    /// Where children of a compound overlap, each counts in full.
    pub fn mass_properties(&self, density: f32) -> MassProperties {
        let unit = match self.geometry() {
            Geometry::Sphere { radius } => MassProperties::sphere(*radius),
            Geometry::Capsule { radius, half_height } => MassProperties::capsule(*radius, *half_height),
            Geometry::Cuboid { half_extents } => MassProperties::cuboid(*half_extents),
            Geometry::Cylinder { radius, half_height } => MassProperties::cylinder(*radius, *half_height),
            Geometry::Aabb(aabb) => {
                MassProperties { center: aabb.center(), ..MassProperties::cuboid(aabb.half_extents()) }
            }
            Geometry::Hull(hull) => hull.unit_mass(),
            Geometry::Mesh(mesh) => mesh.unit_mass(),
            Geometry::Compound(compound) => compound.unit_mass(),
            Geometry::Plane(_) | Geometry::Ray { .. } | Geometry::HeightField(_) => MassProperties::ZERO,
        };
        MassProperties { mass: unit.mass * density, center: unit.center, inertia: unit.inertia * density }
    }

    /// The volume in m³.
    pub fn volume(&self) -> f32 {
        self.mass_properties(1.0).mass
    }
}
