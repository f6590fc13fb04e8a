//! Meshes of known form.

use std::f32::consts::TAU;

use heft::collision::Shape;
use heft::glam::{Vec2, Vec3};

/// Vertices and triangles.
#[derive(Clone, Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// A sheet of quadrilaterals, whose front is the side from which its two directions turn anticlockwise.
    pub fn sheet(columns: usize, rows: usize, at: impl Fn(usize, usize) -> Vec3) -> Self {
        let vertices = (0..=rows).flat_map(|y| (0..=columns).map(move |x| (x, y))).map(|(x, y)| at(x, y)).collect();
        let (width, corners) =
            (columns as u32 + 1, (0..rows as u32).flat_map(|y| (0..columns as u32).map(move |x| (x, y))));
        let corners = corners.map(|(x, y)| y * width + x);
        let triangles =
            corners.flat_map(|at| [[at, at + 1, at + width + 1], [at, at + width + 1, at + width]]).collect();
        Self { vertices, triangles }
    }

    /// An outline of radii and heights, anticlockwise, turned about Z.
    pub fn lathe(sides: usize, outline: &[Vec2]) -> Self {
        Self::sheet(sides, outline.len() - 1, |side, at| {
            (Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32) * outline[at].x).extend(outline[at].y)
        })
    }

    /// A pipe one metre long and across.
    pub fn pipe(sides: usize, hollow: f32) -> Self {
        let inner = 0.5 * hollow;
        Self::lathe(sides, &[(inner, -0.5), (0.5, -0.5), (0.5, 0.5), (inner, 0.5), (inner, -0.5)].map(Vec2::from))
    }

    /// A ring one metre across.
    pub fn torus(sides: usize, thickness: f32) -> Self {
        let at = |side: usize| {
            Vec2::X * (0.5 - thickness) + Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32) * thickness
        };
        Self::lathe(sides, &(0..=sides).map(at).collect::<Vec<_>>())
    }

    /// A prism one metre long, from an anticlockwise outline all of which can be seen from its first corner.
    pub fn prism(outline: &[Vec2]) -> Self {
        let count = outline.len();
        Self::sheet(count, 3, |at, level| {
            outline[if level % 3 == 0 { 0 } else { at % count }].extend((level / 2) as f32 - 0.5)
        })
    }

    pub fn cube() -> Self {
        Self::prism(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(Vec2::from))
    }

    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|corners| corners.swap(0, 1));
        self
    }

    pub fn shape(&self) -> Shape {
        Shape::mesh(&self.vertices, &self.triangles).unwrap()
    }
}
