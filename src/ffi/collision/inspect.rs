//! Reading shapes back. A call that fills an array gives in `count` the full number, which may exceed `capacity`.

use glam::Vec3;
use libc::size_t;

use super::query::{HeftPlaced, HeftPlane};
use super::shape::HeftChild;
use crate::collision::{Geometry, Hull, Shape};
use crate::ffi::pointer::{In, Out};
use crate::ffi::shape_handle::HeftShape;
use crate::ffi::status::{HeftStatus, guard};
use crate::ffi::value::{HeftAabb, HeftPose, HeftVec3};
use crate::math::Pose;
use crate::{Error, Result};

/// What a shape is made of.
pub type HeftShapeKind = u32;
/// A ball.
pub const HEFT_SHAPE_SPHERE: HeftShapeKind = 0;
/// A box.
pub const HEFT_SHAPE_BOX: HeftShapeKind = 1;
/// A capsule along Z.
pub const HEFT_SHAPE_CAPSULE: HeftShapeKind = 2;
/// A cylinder along Z.
pub const HEFT_SHAPE_CYLINDER: HeftShapeKind = 3;
/// All that lies behind a plane.
pub const HEFT_SHAPE_PLANE: HeftShapeKind = 4;
/// A box given by its corners.
pub const HEFT_SHAPE_ALIGNED_BOX: HeftShapeKind = 5;
/// A finite segment.
pub const HEFT_SHAPE_RAY: HeftShapeKind = 6;
/// A convex polyhedron.
pub const HEFT_SHAPE_HULL: HeftShapeKind = 7;
/// A surface of triangles.
pub const HEFT_SHAPE_MESH: HeftShapeKind = 8;
/// Ground given by a grid of heights.
pub const HEFT_SHAPE_HEIGHT_FIELD: HeftShapeKind = 9;
/// Other shapes, each at a pose.
pub const HEFT_SHAPE_COMPOUND: HeftShapeKind = 10;

/// A shape's numbers. Those that its kind does not have are zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftShapeInfo {
    /// Where it lies.
    pub pose: HeftPose,
    pub kind: HeftShapeKind,
    /// How many direct children it has.
    pub child_count: u32,
    /// Its bounds in its own frame, which for either kind of box are the box.
    pub bounds: HeftAabb,
    /// Of a sphere, a capsule or a cylinder.
    pub radius: f32,
    /// Of a capsule or a cylinder.
    pub half_height: f32,
    /// Of a plane.
    pub plane: HeftPlane,
    /// Of a ray.
    pub start: HeftVec3,
    /// Of a ray.
    pub end: HeftVec3,
    /// The samples of a height field along X.
    pub columns: u32,
    /// The samples of a height field along Y.
    pub rows: u32,
}

impl HeftShapeInfo {
    fn new(shape: &Shape, pose: &Pose) -> Self {
        let (child_count, bounds) = (shape.children().len() as u32, shape.local_aabb().into());
        let info = Self { pose: (*pose).into(), child_count, bounds, ..Self::default() };
        match *shape.geometry() {
            Geometry::Sphere { radius } => Self { kind: HEFT_SHAPE_SPHERE, radius, ..info },
            Geometry::Cuboid { .. } => Self { kind: HEFT_SHAPE_BOX, ..info },
            Geometry::Capsule { radius, half_height } => Self { kind: HEFT_SHAPE_CAPSULE, radius, half_height, ..info },
            Geometry::Cylinder { radius, half_height } => {
                Self { kind: HEFT_SHAPE_CYLINDER, radius, half_height, ..info }
            }
            Geometry::Plane(plane) => Self { kind: HEFT_SHAPE_PLANE, plane: plane.into(), ..info },
            Geometry::Aabb(_) => Self { kind: HEFT_SHAPE_ALIGNED_BOX, ..info },
            Geometry::Ray { start, end } => Self { kind: HEFT_SHAPE_RAY, start: start.into(), end: end.into(), ..info },
            Geometry::Hull(_) => Self { kind: HEFT_SHAPE_HULL, ..info },
            Geometry::Mesh(_) => Self { kind: HEFT_SHAPE_MESH, ..info },
            Geometry::HeightField(ref field) => Self {
                kind: HEFT_SHAPE_HEIGHT_FIELD,
                columns: field.columns() as u32,
                rows: field.rows() as u32,
                ..info
            },
            Geometry::Compound(_) => Self { kind: HEFT_SHAPE_COMPOUND, ..info },
        }
    }
}

/// Describes a shape and then, depth first, every shape inside it. `stride` is the sizeof a record. `count` receives
/// the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_visit(
    placed: In<HeftPlaced>,
    infos: Out<HeftShapeInfo>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    guard(|| {
        count.put("count", || {
            let ((shape, pose), mut infos) =
                (placed.shape_and_pose("placed")?, infos.records("infos", capacity, stride)?);
            shape.visit(&pose, &mut |shape, pose| infos.push(HeftShapeInfo::new(shape, pose)));
            Ok(infos.count())
        })
    })
}

/// A direct child of a compound, with a new handle that the caller must give up.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_get_child(shape: HeftShape, index: size_t, child: Out<HeftChild>) -> HeftStatus {
    guard(|| {
        child.put("child", || {
            let shape = shape.get()?;
            let child =
                shape.children().get(index).ok_or_else(|| Error::invalid(format!("there is no child {index}")))?;
            Ok(HeftChild { shape: HeftShape::new(child.shape.clone())?, pose: child.pose.into() })
        })
    })
}

/// The corners of a hull or the welded vertices of a mesh. `count` receives the full number.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_get_vertices(
    shape: HeftShape,
    vertices: Out<HeftVec3>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    list(shape, vertices, capacity, count, |shape| {
        let vertices: Vec<Vec3> = match shape.geometry() {
            Geometry::Mesh(mesh) => mesh.vertices().collect(),
            _ => hull_of(shape)?.vertices().to_vec(),
        };
        Ok(vertices.into_iter().map(Into::into).collect())
    })
}

/// The faces of a hull, each as its number of corners and then their indices, anticlockwise from outside; or the
/// triangles of a mesh, as three indices each. `count` receives the full length.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_get_indices(
    shape: HeftShape,
    indices: Out<u32>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    list(shape, indices, capacity, count, |shape| {
        if let Geometry::Mesh(mesh) = shape.geometry() {
            return Ok(mesh.triangles().as_flattened().to_vec());
        }
        let hull = hull_of(shape)?;
        let faces = (0..hull.planes().len()).map(|index| hull.face(index));
        Ok(faces.flat_map(|face| [face.len() as u8].into_iter().chain(face.iter().copied())).map(u32::from).collect())
    })
}

/// The plane of each face of a hull, facing outward. `count` receives the full number.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_get_planes(
    shape: HeftShape,
    planes: Out<HeftPlane>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    list(shape, planes, capacity, count, |shape| {
        Ok(hull_of(shape)?.planes().iter().map(|&plane| plane.into()).collect())
    })
}

/// The edges of a hull, as two indices each. `count` receives the full length.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_get_edges(
    shape: HeftShape,
    indices: Out<u32>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    list(shape, indices, capacity, count, |shape| {
        Ok(hull_of(shape)?.edges().as_flattened().iter().map(|&end| end.into()).collect())
    })
}

/// The height of a height field above a point of its own frame. Beyond the edges it is that of the nearest edge.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_get_height(shape: HeftShape, x: f32, y: f32, height: Out<f32>) -> HeftStatus {
    guard(|| {
        crate::error::check_vector("a point", Vec3::new(x, y, 0.0), f32::MAX)?;
        let shape = shape.get()?;
        let field = shape.as_height_field().ok_or_else(|| Error::invalid("the shape is not a height field"))?;
        height.put("height", || Ok(field.height_at(x, y)))
    })
}

fn hull_of(shape: &Shape) -> Result<&Hull> {
    if let Geometry::Hull(hull) = shape.geometry() { Ok(hull) } else { Err(Error::invalid("the shape is not a hull")) }
}

fn list<T: Copy>(
    shape: HeftShape,
    items: Out<T>,
    capacity: usize,
    count: Out<usize>,
    read: impl FnOnce(&Shape) -> Result<Vec<T>>,
) -> HeftStatus {
    guard(|| {
        count.put("count", || Ok(items.records("the array", capacity, size_of::<T>())?.fill(read(&shape.get()?)?)))
    })
}
