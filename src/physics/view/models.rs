//! Shapes as the page draws them. Each geometry is stored once, however many shapes scale it.

use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::rounded;
use crate::collision::{Geometry, HeightField, Shape};

/// Larger terrain is drawn from every second sample, or every third, and so on.
const MOST_SAMPLES_A_SIDE: usize = 513;
const PLANE_SIZE_M: f32 = 1000.0;
const RAY_WIDTH_M: f32 = 0.01;

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase", tag = "type")]
enum Drawing {
    /// These three reach from -1 to 1.
    Box,
    Sphere,
    Cylinder,
    Triangles {
        vertices: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
    },
    Terrain {
        xs: Vec<f32>,
        ys: Vec<f32>,
        heights: Vec<f32>,
    },
}

const BOX: usize = 0;
const SPHERE: usize = 1;
const CYLINDER: usize = 2;

#[derive(Debug, Serialize)]
struct Model {
    description: String,
    /// Drawings, each with its matrix.
    parts: Vec<(usize, [f32; 16])>,
}

#[derive(Debug, Serialize)]
pub(super) struct Models {
    drawings: Vec<Drawing>,
    list: Vec<Model>,
    /// Both by address. The shapes are kept alive, so that no other can take an address.
    #[serde(skip)]
    of_shape: FxHashMap<usize, (usize, Shape)>,
    #[serde(skip)]
    of_data: FxHashMap<usize, usize>,
}

impl Default for Models {
    fn default() -> Self {
        let drawings = vec![Drawing::Box, Drawing::Sphere, Drawing::Cylinder];
        Self { drawings, list: Vec::new(), of_shape: FxHashMap::default(), of_data: FxHashMap::default() }
    }
}

impl Models {
    pub fn number(&mut self, shape: &Shape) -> usize {
        let address = std::ptr::from_ref(shape.geometry()).addr();
        if let Some(&(number, _)) = self.of_shape.get(&address) {
            return number;
        }
        let mut parts = Vec::new();
        self.add_parts(shape, Mat4::IDENTITY, &mut parts);
        self.list.push(Model { description: describe(shape), parts });
        self.of_shape.insert(address, (self.list.len() - 1, shape.clone()));
        self.list.len() - 1
    }

    fn drawing<T>(&mut self, data: &[T], draw: impl FnOnce() -> Drawing) -> usize {
        *self.of_data.entry(data.as_ptr().addr()).or_insert_with(|| {
            self.drawings.push(draw());
            self.drawings.len() - 1
        })
    }

    fn add_parts(&mut self, shape: &Shape, place: Mat4, parts: &mut Vec<(usize, [f32; 16])>) {
        let mut add = |drawing: usize, scale: Vec3, up: Vec3, at: Vec3| {
            let local = Mat4::from_scale_rotation_translation(scale, glam::Quat::from_rotation_arc(Vec3::Z, up), at);
            parts.push((drawing, rounded((place * local).to_cols_array(), 1.0e5)));
        };
        let points = |points: &[Vec3]| points.iter().map(|&point| rounded(point.into(), 1.0e5)).collect();
        match *shape.geometry() {
            Geometry::Sphere { radius } => add(SPHERE, Vec3::splat(radius), Vec3::Z, Vec3::ZERO),
            Geometry::Cuboid { half_extents } => add(BOX, half_extents, Vec3::Z, Vec3::ZERO),
            Geometry::Aabb(bounds) => add(BOX, bounds.half_extents(), Vec3::Z, bounds.center()),
            Geometry::Cylinder { radius, half_height } => {
                add(CYLINDER, Vec3::splat(radius).with_z(half_height), Vec3::Z, Vec3::ZERO)
            }
            Geometry::Capsule { radius, half_height } => {
                add(CYLINDER, Vec3::splat(radius).with_z(half_height), Vec3::Z, Vec3::ZERO);
                [-half_height, half_height]
                    .into_iter()
                    .for_each(|z| add(SPHERE, Vec3::splat(radius), Vec3::Z, Vec3::Z * z));
            }
            Geometry::Plane(plane) => {
                add(BOX, Vec3::splat(PLANE_SIZE_M).with_z(1.0), plane.normal, plane.normal * (plane.offset - 1.0))
            }
            Geometry::Ray { start, end } => {
                let size = Vec3::splat(RAY_WIDTH_M).with_z(0.5 * start.distance(end));
                add(CYLINDER, size, (end - start).normalize_or(Vec3::Z), start.midpoint(end));
            }
            Geometry::Hull(ref hull) => {
                let faces = (0..hull.planes().len()).map(|face| hull.face(face));
                let fans =
                    faces.flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]].map(u32::from)));
                let drawing = self.drawing(hull.vertices(), || Drawing::Triangles {
                    vertices: points(hull.vertices()),
                    triangles: fans.collect(),
                });
                add(drawing, Vec3::ONE, Vec3::Z, Vec3::ZERO);
            }
            Geometry::Mesh(ref mesh) => {
                let draw = || Drawing::Triangles {
                    vertices: points(mesh.unscaled_vertices()),
                    triangles: mesh.triangles().to_vec(),
                };
                add(self.drawing(mesh.triangles(), draw), mesh.scale(), Vec3::Z, Vec3::ZERO);
            }
            Geometry::HeightField(ref field) => {
                add(self.drawing(field.heights(), || terrain(field)), Vec3::ONE, Vec3::Z, Vec3::ZERO)
            }
            Geometry::Compound(_) => {
                for child in shape.children() {
                    let local = Mat4::from_rotation_translation(child.pose.rotation, child.pose.position.as_vec3());
                    self.add_parts(&child.shape, place * local, parts);
                }
            }
        }
    }
}

fn terrain(field: &HeightField) -> Drawing {
    let [columns, rows] = [field.columns(), field.rows()].map(|count| {
        let stride = (count - 1).div_ceil(MOST_SAMPLES_A_SIDE - 1).max(1);
        (0..count - 1).step_by(stride).chain([count - 1]).collect::<Vec<_>>()
    });
    let places = rows.iter().flat_map(|row| columns.iter().map(move |column| row * field.columns() + column));
    let spaced = |indices: &[usize], size: f32| indices.iter().map(|&index| index as f32 * size).collect();
    Drawing::Terrain {
        xs: spaced(&columns, field.cell_size().x),
        ys: spaced(&rows, field.cell_size().y),
        heights: places.map(|place| rounded([field.heights()[place]], 1.0e3)[0]).collect(),
    }
}

fn describe(shape: &Shape) -> String {
    let kind = match shape.geometry() {
        Geometry::Sphere { .. } => "sphere".into(),
        Geometry::Cuboid { .. } | Geometry::Aabb(_) => "box".into(),
        Geometry::Cylinder { .. } => "cylinder".into(),
        Geometry::Capsule { .. } => "capsule".into(),
        Geometry::Plane(_) => return "plane".into(),
        Geometry::Ray { .. } => "ray".into(),
        Geometry::Hull(hull) => format!("hull of {} points", hull.vertices().len()),
        Geometry::Mesh(mesh) => format!("mesh of {} triangles", mesh.triangles().len()),
        Geometry::HeightField(_) => "height field".into(),
        Geometry::Compound(_) => format!("compound of {}", shape.children().len()),
    };
    let size = 2.0 * shape.local_aabb().half_extents();
    format!("{kind}, {:.2} × {:.2} × {:.2} m", size.x, size.y, size.z)
}
