//! Meshes of known form.

use std::f32::consts::TAU;

use heft::collision::Shape;
use heft::glam::{IVec3, Vec2, Vec3};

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

    /// The surface of the unit cells, in a block of some size, that `is_filled`.
    pub fn cells(size: IVec3, is_filled: impl Fn(IVec3) -> bool) -> Self {
        let is_filled = |cell: IVec3| cell.cmpge(IVec3::ZERO).all() && cell.cmplt(size).all() && is_filled(cell);
        let all = (0..size.element_product()).map(|at| IVec3::new(at, at / size.x, at / size.x / size.y) % size);
        let mut soup = Self::default();
        for cell in all.filter(|&cell| is_filled(cell)) {
            for axis in 0..3 {
                let [out, right, up] = [0, 1, 2].map(|step| IVec3::AXES[(axis + step) % 3]);
                for (beyond, corner, right, up) in [(cell + out, cell + out, right, up), (cell - out, cell, up, right)]
                {
                    if !is_filled(beyond) {
                        soup.add(Self::sheet(1, 1, |x, y| (corner + right * x as i32 + up * y as i32).as_vec3()));
                    }
                }
            }
        }
        soup
    }

    /// A plate of unit squares, one metre thick, each with a hole of `4 * quarter` sides in its middle.
    pub fn perforated(columns: usize, rows: usize, quarter: usize, radius: f32) -> Self {
        let mut soup = Self::default();
        for cell in (0..columns * rows).map(|at| Vec2::new((at % columns) as f32, (at / columns) as f32)) {
            let toward =
                |side: usize| Vec2::from_angle(TAU * ((side % (4 * quarter)) as f32 / quarter as f32 + 0.5) / 4.0);
            let rim = |side: usize| cell + (toward(side) / toward(side).abs().max_element() * 512.0).round() / 1024.0;
            let at = |side: usize, level: usize| {
                (if level.is_multiple_of(3) { rim(side) } else { cell + toward(side) * radius })
                    .extend(0.5 - (level / 2) as f32)
            };
            soup.add(Self::sheet(4 * quarter, 3, at));
            for side in 0..4 * quarter {
                let beyond = cell + (rim(side).midpoint(rim(side + 1)) - cell) * 1.01 + 0.5;
                if beyond.min_element() < 0.0 || beyond.x > columns as f32 || beyond.y > rows as f32 {
                    soup.add(Self::sheet(1, 1, |x, y| rim(side + x).extend(y as f32 - 0.5)));
                }
            }
        }
        soup
    }

    pub fn add(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
        self.vertices.extend(other.vertices);
    }

    pub fn mapped(&self, place: impl Fn(Vec3) -> Vec3) -> Self {
        Self { vertices: self.vertices.iter().map(|&vertex| place(vertex)).collect(), ..self.clone() }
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
