//! Stretching shapes.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::{Child, Geometry, Shape};
use crate::error::check_range;
use crate::math::{Aabb, Pose};
use crate::{Error, Result};

/// The sides of the prism that stands in for a cylinder once it is no longer round.
const CYLINDER_SIDES: usize = 32;
/// The rings of latitude in half of the hull that stands in for a stretched ball, and the points on each.
const BALL_RINGS: [usize; 5] = [1, 8, 12, 16, 20];

impl Shape {
    /// The shape stretched along its own axes by positive factors.
    ///
    /// A mesh shares its triangles and tree with the original. A round shape that would not stay round becomes a hull,
    /// as does a box that a compound holds at a slant.
    pub fn scaled(&self, scale: Vec3) -> Result<Self> {
        scale.to_array().into_iter().try_for_each(|factor| check_range("a scale", factor, 1.0e-9, 1.0e9))?;
        let is_round = nearly_equal(scale.x, scale.y);
        let is_uniform = is_round && nearly_equal(scale.x, scale.z);
        match *self.geometry() {
            _ if scale == Vec3::ONE => Ok(self.clone()),
            Geometry::Sphere { radius } if is_uniform => Self::sphere(radius * scale.x),
            Geometry::Capsule { radius, half_height } if is_uniform => {
                Self::capsule(radius * scale.x, half_height * scale.z)
            }
            Geometry::Cylinder { radius, half_height } if is_round => {
                Self::cylinder(radius * scale.x, half_height * scale.z)
            }
            Geometry::Cuboid { half_extents } => Self::cuboid(half_extents * scale),
            Geometry::Aabb(bounds) => Self::aligned_box(Aabb::new(bounds.min * scale, bounds.max * scale)),
            Geometry::Mesh(ref mesh) => Ok(Self::new(Geometry::Mesh(mesh.scaled(scale)?))),
            Geometry::HeightField(ref field) => {
                let heights: Vec<f32> = field.heights().iter().map(|height| height * scale.z).collect();
                Self::height_field(field.columns(), field.rows(), field.cell_size() * scale.xy(), &heights)
            }
            Geometry::Compound(_) => self.map_children(|child| child.scaled(scale)),
            _ => self.deformed(&Mat3::from_diagonal(scale)),
        }
    }

    /// The shape under any linear map that keeps its handedness.
    fn deformed(&self, map: &Mat3) -> Result<Self> {
        let mapped = |points: &mut dyn Iterator<Item = Vec3>| points.map(|point| *map * point).collect::<Vec<_>>();
        let hull_of = |points: &mut dyn Iterator<Item = Vec3>| Self::convex_hull(&mapped(points));
        match *self.geometry() {
            Geometry::Sphere { radius } => hull_of(&mut capsule_points(radius, 0.0)),
            Geometry::Capsule { radius, half_height } => hull_of(&mut capsule_points(radius, half_height)),
            Geometry::Cylinder { radius, half_height } => hull_of(
                &mut ring(CYLINDER_SIDES).flat_map(|at| [-1.0, 1.0].map(|end| (at * radius).extend(end * half_height))),
            ),
            Geometry::Cuboid { .. } | Geometry::Aabb(_) => hull_of(&mut corners(self.local_aabb())),
            Geometry::Hull(ref hull) => hull_of(&mut hull.vertices().iter().copied()),
            Geometry::Plane(plane) => Self::plane(map.inverse().transpose() * plane.normal, plane.offset),
            Geometry::Ray { start, end } => Self::ray(*map * start, *map * end),
            Geometry::Mesh(ref mesh) => Self::mesh(&mapped(&mut mesh.vertices()), mesh.triangles()),
            Geometry::HeightField(_) => Err(Error::invalid("a height field can be scaled only along its own axes")),
            Geometry::Compound(_) => self.map_children(|child| child.deformed(map)),
        }
    }

    pub(super) fn map_children(&self, change: impl Fn(&Child) -> Result<(Self, Pose)>) -> Result<Self> {
        Self::compound(&self.children().iter().map(change).collect::<Result<Vec<_>>>()?)
    }
}

impl Child {
    fn scaled(&self, scale: Vec3) -> Result<(Shape, Pose)> {
        let rotation = Mat3::from_quat(self.pose.rotation);
        let local = rotation.transpose() * Mat3::from_diagonal(scale) * rotation;
        let factors = Vec3::new(local.x_axis.x, local.y_axis.y, local.z_axis.z);
        if !local.abs_diff_eq(Mat3::from_diagonal(factors), 1.0e-5 * scale.max_element()) {
            return self.deformed(&Mat3::from_diagonal(scale));
        }
        Ok((self.shape.scaled(factors)?, Pose::new(self.pose.position * scale.as_dvec3(), self.pose.rotation)))
    }

    fn deformed(&self, map: &Mat3) -> Result<(Shape, Pose)> {
        let position: DVec3 = map.as_dmat3() * self.pose.position;
        Ok((self.shape.deformed(&(*map * Mat3::from_quat(self.pose.rotation)))?, Pose { position, ..Pose::IDENTITY }))
    }
}

fn nearly_equal(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1.0e-5 * a.max(b)
}

fn corners(bounds: Aabb) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| {
        Vec3::select(glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), bounds.max, bounds.min)
    })
}

fn ring(count: usize) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| TAU * index as f32 / count as f32).map(|at| Vec2::new(libm::cosf(at), libm::sinf(at)))
}

fn capsule_points(radius: f32, half_height: f32) -> impl Iterator<Item = Vec3> {
    BALL_RINGS.into_iter().enumerate().flat_map(move |(index, count)| {
        let from_pole = 0.5 * PI * index as f32 / (BALL_RINGS.len() - 1) as f32;
        let (across, up) = (radius * libm::sinf(from_pole), radius * libm::cosf(from_pole).max(0.0) + half_height);
        ring(count).flat_map(move |at| [(at * across).extend(up), (at * across).extend(-up)])
    })
}
