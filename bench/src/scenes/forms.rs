//! Shapes, in terms that every engine has.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

pub type Placement = (Vec3, Quat);

#[derive(Clone, Debug)]
pub enum Form {
    /// By its half extents.
    Box(Vec3),
    Ball(f32),
    /// Along y, by its radius and half its segment.
    Capsule(f32, f32),
    Hull(Vec<Vec3>),
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
    /// A height field of [`hill_height`], at whole x and z up to this far from the origin.
    Hills(usize),
    /// Of convex forms.
    Compound(Vec<(Form, Placement)>),
}

pub fn hill_height(x: f32, z: f32) -> f32 {
    2.0 * (0.2 * x).sin() * (0.2 * z).cos()
}

impl Form {
    /// A mesh about the origin, of this many square cells along x and z.
    pub fn ground(cells: [usize; 2], cell: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        Self::surface(cells, |u, v| {
            let (x, z) = ((u - 0.5) * cells[0] as f32 * cell, (v - 0.5) * cells[1] as f32 * cell);
            vec3(x, height(x, z), z)
        })
    }

    /// A ring that stands upright, about z.
    pub fn torus(cells: usize, radius: f32, thickness: f32) -> Self {
        Self::surface([cells; 2], |u, v| {
            let (round, across) = (TAU * v.fract(), TAU * u.fract());
            (vec3(round.cos(), round.sin(), 0.0) * (radius + thickness * across.cos())).with_z(thickness * across.sin())
        })
    }

    /// The hull of points that are spread evenly over a sphere.
    pub fn rock(points: usize, radius: f32) -> Self {
        let point = |n: usize| {
            let (y, angle) = (1.0 - (2 * n + 1) as f32 / points as f32, 2.4 * n as f32);
            (vec3(angle.cos(), 0.0, angle.sin()) * (1.0 - y * y).sqrt()).with_y(y) * radius
        };
        Self::Hull((0..points).map(point).collect())
    }

    /// A regular prism along y, between two heights.
    pub fn prism(sides: usize, radius: f32, heights: [f32; 2]) -> Self {
        let angles = (0..sides).map(|side| TAU * side as f32 / sides as f32);
        Self::Hull(
            angles.flat_map(|angle| heights.map(|y| vec3(radius * angle.cos(), y, radius * angle.sin()))).collect(),
        )
    }

    /// `point` is given two parameters from 0 to 1.
    fn surface([columns, rows]: [usize; 2], point: impl Fn(f32, f32) -> Vec3) -> Self {
        let grid = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        let vertices = grid.map(|(column, row)| point(column as f32 / columns as f32, row as f32 / rows as f32));
        let side = columns as u32 + 1;
        let corners = (0..rows as u32).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
        let triangles = corners.flat_map(|i| [[i, i + side, i + 1], [i + 1, i + side, i + side + 1]]);
        Self::Mesh(vertices.collect(), triangles.collect())
    }
}
