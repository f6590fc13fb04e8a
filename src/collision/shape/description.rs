//! Shapes as plain data, from which they are rebuilt bit for bit and with the usual checks.

use std::borrow::Cow;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Geometry, Mesh, Shape};
use crate::Error;
use crate::Result;
use crate::collision::Plane;
use crate::math::{Aabb, Pose};

/// One shape of a list in which children come before their compound, so that reading it needs no recursion.
#[derive(Serialize, Deserialize)]
enum Description<'a> {
    Sphere(f32),
    Cuboid(Vec3),
    Capsule(f32, f32),
    Cylinder(f32, f32),
    Plane(Plane),
    Aabb(Aabb),
    Ray(Vec3, Vec3),
    Hull(Cow<'a, [Vec3]>),
    Mesh {
        vertices: Cow<'a, [Vec3]>,
        triangles: Cow<'a, [[u32; 3]]>,
        scale: Vec3,
    },
    HeightField {
        columns: usize,
        rows: usize,
        cell_size: Vec2,
        heights: Cow<'a, [f32]>,
    },
    /// Takes as many of the latest shapes as it has poses.
    Compound(Vec<Pose>),
}

fn describe<'a>(shape: &'a Shape, list: &mut Vec<Description<'a>>) {
    shape.children().iter().for_each(|child| describe(&child.shape, list));
    list.push(match *shape.geometry() {
        Geometry::Sphere { radius } => Description::Sphere(radius),
        Geometry::Cuboid { half_extents } => Description::Cuboid(half_extents),
        Geometry::Capsule { radius, half_height } => Description::Capsule(radius, half_height),
        Geometry::Cylinder { radius, half_height } => Description::Cylinder(radius, half_height),
        Geometry::Plane(plane) => Description::Plane(plane),
        Geometry::Aabb(bounds) => Description::Aabb(bounds),
        Geometry::Ray { start, end } => Description::Ray(start, end),
        Geometry::Hull(ref hull) => Description::Hull(hull.source().into()),
        Geometry::Mesh(ref mesh) => Description::Mesh {
            vertices: mesh.unscaled_vertices().into(),
            triangles: mesh.triangles().into(),
            scale: mesh.scale(),
        },
        Geometry::HeightField(ref field) => Description::HeightField {
            columns: field.columns(),
            rows: field.rows(),
            cell_size: field.cell_size(),
            heights: field.heights().into(),
        },
        Geometry::Compound(_) => Description::Compound(shape.children().iter().map(|child| child.pose).collect()),
    });
}

fn rebuild(list: Vec<Description>) -> Result<Shape> {
    let mut built: Vec<Shape> = Vec::new();
    for description in list {
        let shape = match description {
            Description::Sphere(radius) => Shape::sphere(radius),
            Description::Cuboid(half_extents) => Shape::cuboid(half_extents),
            Description::Capsule(radius, half_height) => Shape::capsule(radius, half_height),
            Description::Cylinder(radius, half_height) => Shape::cylinder(radius, half_height),
            Description::Plane(plane) => Shape::plane(plane.normal, plane.offset),
            Description::Aabb(bounds) => Shape::aligned_box(bounds),
            Description::Ray(start, end) => Shape::ray(start, end),
            Description::Hull(points) => Shape::convex_hull(&points),
            Description::Mesh { vertices, triangles, scale } => {
                Mesh::restored(&vertices, &triangles, scale).map(|mesh| Shape::new(Geometry::Mesh(mesh)))
            }
            Description::HeightField { columns, rows, cell_size, heights } => {
                Shape::height_field(columns, rows, cell_size, &heights)
            }
            Description::Compound(poses) => {
                let first = built.len().checked_sub(poses.len());
                let first = first.ok_or_else(|| Error::invalid("a compound has more poses than children"))?;
                Shape::compound(&built.drain(first..).zip(poses).collect::<Vec<_>>())
            }
        };
        built.push(shape?);
    }
    built.pop().filter(|_| built.is_empty()).ok_or_else(|| Error::invalid("a description must hold exactly one shape"))
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut list = Vec::new();
        describe(self, &mut list);
        list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        rebuild(Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
