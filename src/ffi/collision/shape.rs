//! Making shapes. Each constructor gives a new handle, which `heft_shape_destroy` gives up.

use glam::{Mat3, Vec2, Vec3};
use libc::size_t;

use crate::Result;
use crate::collision::{
    MAX_COMPOUND_CHILDREN, MAX_HEIGHT_FIELD_SIDE, MAX_HULL_POINTS, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES,
    MassProperties, Shape,
};
use crate::error::{check_count, check_range};
use crate::ffi::pointer::{In, Out};
use crate::ffi::shape_handle::HeftShape;
use crate::ffi::status::{HeftStatus, guard};
use crate::ffi::value::{HeftAabb, HeftPose, HeftVec3};

/// A shape within a compound.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HeftChild {
    pub shape: HeftShape,
    /// Where it lies in the compound's frame.
    pub pose: HeftPose,
}

/// How the mass of a solid is spread.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftMassProperties {
    /// Kilograms.
    pub mass: f32,
    /// The centre of mass.
    pub center: HeftVec3,
    /// The first column of the inertia tensor about the centre of mass, in the shape's axes.
    pub inertia_x: HeftVec3,
    /// The second column.
    pub inertia_y: HeftVec3,
    /// The third column.
    pub inertia_z: HeftVec3,
}

impl From<MassProperties> for HeftMassProperties {
    fn from(MassProperties { mass, center, inertia }: MassProperties) -> Self {
        let [inertia_x, inertia_y, inertia_z] = [0, 1, 2].map(|axis| inertia.col(axis).into());
        Self { mass, center: center.into(), inertia_x, inertia_y, inertia_z }
    }
}

impl From<HeftMassProperties> for MassProperties {
    fn from(value: HeftMassProperties) -> Self {
        let inertia = Mat3::from_cols(value.inertia_x.into(), value.inertia_y.into(), value.inertia_z.into());
        Self { mass: value.mass, center: value.center.into(), inertia }
    }
}

pub(super) fn create(shape: Out<HeftShape>, make: impl FnOnce() -> Result<Shape>) -> HeftStatus {
    guard(|| shape.put("shape", || HeftShape::new(make()?)))
}

fn read_points(name: &str, points: In<HeftVec3>, count: usize, limit: usize) -> Result<Vec<Vec3>> {
    Ok(points.slice(name, count, limit)?.iter().map(|&point| point.into()).collect())
}

/// A ball about the origin.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_sphere(radius: f32, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::sphere(radius))
}

/// A box about the origin.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_box(half_extents: HeftVec3, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::cuboid(half_extents.into()))
}

/// All points within `radius` of the segment from `-half_height` to `half_height` along Z.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_capsule(radius: f32, half_height: f32, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::capsule(radius, half_height))
}

/// A true cylinder about the origin, along Z.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_cylinder(radius: f32, half_height: f32, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::cylinder(radius, half_height))
}

/// All points where `a x + b y + c z <= d`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_plane(a: f32, b: f32, c: f32, d: f32, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::plane(Vec3::new(a, b, c), d))
}

/// A box given by its corners, which `heft_shape_transformed` keeps along the axes.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_aligned_box(bounds: HeftAabb, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::aligned_box(bounds.into()))
}

/// A finite segment with no thickness.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_ray(start: HeftVec3, end: HeftVec3, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::ray(start.into(), end.into()))
}

/// The convex hull of any points. A flat cloud is thickened to 1 mm, and one with many corners is simplified.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_convex_hull(points: In<HeftVec3>, count: size_t, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Shape::convex_hull(&read_points("points", points, count, MAX_HULL_POINTS)?))
}

/// A surface of triangles, with three of `indices` for each. Triangles with no area are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_mesh(
    vertices: In<HeftVec3>,
    vertex_count: size_t,
    indices: In<u32>,
    triangle_count: size_t,
    shape: Out<HeftShape>,
) -> HeftStatus {
    create(shape, || {
        check_count("triangles in a mesh", triangle_count, MAX_MESH_TRIANGLES)?;
        let (triangles, _) = indices.slice("indices", 3 * triangle_count, usize::MAX)?.as_chunks();
        Shape::mesh(&read_points("vertices", vertices, vertex_count, MAX_MESH_VERTICES)?, triangles)
    })
}

/// Ground whose sample `heights[y * columns + x]` lies at `(x * cell_x, y * cell_y)`. Each cell is split along the
/// diagonal from `(x, y)` to `(x + 1, y + 1)`, and all beneath the surface is solid.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_height_field(
    heights: In<f32>,
    columns: size_t,
    rows: size_t,
    cell_x: f32,
    cell_y: f32,
    shape: Out<HeftShape>,
) -> HeftStatus {
    create(shape, || {
        check_count("samples along a height field", columns.max(rows), MAX_HEIGHT_FIELD_SIDE)?;
        let heights = heights.slice("heights", columns * rows, usize::MAX)?;
        Shape::height_field(columns, rows, Vec2::new(cell_x, cell_y), heights)
    })
}

/// A height field without the cells that are not zero in `holes`, which has one byte for each cell, row by row.
///
/// The result is a mesh with the same numbers for its triangles. So it is not solid underneath, and a cave may lie there.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_with_holes(
    field: HeftShape,
    holes: In<u8>,
    count: size_t,
    shape: Out<HeftShape>,
) -> HeftStatus {
    create(shape, || {
        let holes: Vec<_> = holes.slice("holes", count, usize::MAX)?.iter().map(|&hole| hole != 0).collect();
        field.get()?.with_holes(&holes)
    })
}

/// Several shapes as one. They may be compounds themselves, and their handles may be given up afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_compound(children: In<HeftChild>, count: size_t, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || {
        let children = children.slice("children", count, MAX_COMPOUND_CHILDREN)?.iter();
        Shape::compound(&children.map(|child| Ok((child.shape.get()?, child.pose.into()))).collect::<Result<Vec<_>>>()?)
    })
}

/// A shape stretched along its own axes by positive factors. A mesh shares its triangles with the original, and a
/// round shape that would not stay round becomes a hull.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_scaled(original: HeftShape, scale: HeftVec3, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || original.get()?.scaled(scale.into()))
}

/// A shape that lies in its own frame where the original lies at `pose`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_transformed(original: HeftShape, pose: HeftPose, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || original.get()?.transformed(&pose.into()))
}

/// The exact mass, centre and inertia at a density in kg/m³. At a density of 1 the mass is the volume. Planes, rays,
/// height fields and open meshes have none.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_mass_properties(
    shape: HeftShape,
    density: f32,
    properties: Out<HeftMassProperties>,
) -> HeftStatus {
    guard(|| {
        check_range("density", density, 0.0, 1.0e12)?;
        properties.put("properties", || Ok(shape.get()?.mass_properties(density).into()))
    })
}

/// A shape with each mesh replaced by a few hulls, so that it can be a moving body. A convex mesh becomes one hull.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_decomposed(original: HeftShape, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || original.get()?.decomposed())
}
