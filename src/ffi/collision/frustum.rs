//! Frustums. In its own frame each looks along -Z, with X to the right and Y up.

use std::sync::Arc;

use glam::Vec2;
use libc::size_t;
use parking_lot::Mutex;

use super::query::{HeftPlaced, HeftPlane};
use super::shape::create;
use crate::Result;
use crate::collision::{Frustum, Projection};
use crate::ffi::handle::Table;
use crate::ffi::pointer::{In, Out};
use crate::ffi::shape_handle::HeftShape;
use crate::ffi::status::{HeftStatus, guard};
use crate::ffi::value::{HeftBool, HeftPose};

static FRUSTUMS: Table<Arc<Mutex<Frustum>>> = Table::new("frustum", 4);

/// A view volume. In its own frame it looks along -Z, with X to the right and Y up. Zero is no frustum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftFrustum {
    pub id: u64,
}

/// A frustum's numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftFrustumInfo {
    pub pose: HeftPose,
    pub near_distance: f32,
    pub far_distance: f32,
    /// The whole angle from left to right, or zero if it is orthographic.
    pub fov_x: f32,
    /// The whole angle from bottom to top, or zero if it is orthographic.
    pub fov_y: f32,
}

impl HeftFrustum {
    /// The frustum as it is now.
    pub(in crate::ffi) fn get(self) -> Result<Frustum> {
        Ok(FRUSTUMS.get(self.id)?.lock().clone())
    }

    fn new(frustum: Frustum) -> Result<Self> {
        FRUSTUMS.insert(Arc::new(Mutex::new(frustum))).map(|id| Self { id })
    }
}

/// The view from the origin through two whole angles, between two distances along it.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_perspective(
    fov_x: f32,
    fov_y: f32,
    near_distance: f32,
    far_distance: f32,
    frustum: Out<HeftFrustum>,
) -> HeftStatus {
    guard(|| {
        frustum.put("frustum", || HeftFrustum::new(Frustum::perspective(fov_x, fov_y, near_distance, far_distance)?))
    })
}

/// The view through a rectangle, between two distances along it.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_orthographic(
    left: f32,
    right: f32,
    bottom: f32,
    top: f32,
    near_distance: f32,
    far_distance: f32,
    frustum: Out<HeftFrustum>,
) -> HeftStatus {
    let (min, max) = (Vec2::new(left, bottom), Vec2::new(right, top));
    guard(|| frustum.put("frustum", || HeftFrustum::new(Frustum::orthographic(min, max, near_distance, far_distance)?)))
}

/// Destroys a frustum.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_destroy(frustum: HeftFrustum) -> HeftStatus {
    guard(|| FRUSTUMS.remove(frustum.id).map(drop))
}

/// Moves a frustum. Its planes follow, and nothing is rebuilt.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_set_pose(frustum: HeftFrustum, pose: In<HeftPose>) -> HeftStatus {
    guard(|| FRUSTUMS.get(frustum.id)?.lock().set_pose(pose.read("pose")?.into()))
}

/// Reads a frustum back. `size` is the sizeof `info`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_get_info(frustum: HeftFrustum, info: Out<HeftFrustumInfo>, size: size_t) -> HeftStatus {
    guard(|| {
        let frustum = frustum.get()?;
        let (fov_x, fov_y) = match frustum.projection() {
            Projection::Perspective { fov_x, fov_y } => (fov_x, fov_y),
            Projection::Orthographic { .. } => (0.0, 0.0),
        };
        let (pose, near_distance, far_distance) = (frustum.pose().into(), frustum.near(), frustum.far());
        info.put_sized("info", size, || Ok(HeftFrustumInfo { pose, near_distance, far_distance, fov_x, fov_y }))
    })
}

/// Fills six planes in the world, facing inward: near, far, left, right, bottom and top.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_get_planes(frustum: HeftFrustum, planes: Out<HeftPlane>) -> HeftStatus {
    guard(|| put_all(planes, frustum.get()?.planes().map(Into::into)))
}

/// Fills sixteen floats, column by column, with the matrix from the frustum's own frame to clip space. It follows
/// OpenGL: it multiplies column vectors, and X, Y and depth all run from -1 to 1, with the near plane at -1.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_get_projection_matrix(frustum: HeftFrustum, matrix: Out<f32>) -> HeftStatus {
    guard(|| put_all(matrix, frustum.get()?.projection_matrix().to_cols_array()))
}

/// The view volume as a hull in the frustum's own frame, with a new handle that the caller must give up.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_get_shape(frustum: HeftFrustum, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Ok(frustum.get()?.shape().clone()))
}

/// A compound of the four rays from the near corners to the far ones, in the frustum's own frame, with a new handle
/// that the caller must give up.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_get_edge_rays(frustum: HeftFrustum, shape: Out<HeftShape>) -> HeftStatus {
    create(shape, || Ok(frustum.get()?.edge_rays().clone()))
}

/// Whether any of a shape is inside a frustum.
#[unsafe(no_mangle)]
pub extern "C" fn heft_frustum_sees(frustum: HeftFrustum, placed: In<HeftPlaced>, sees: Out<HeftBool>) -> HeftStatus {
    guard(|| {
        let (shape, pose) = placed.shape_and_pose("placed")?;
        sees.put("sees", || Ok(frustum.get()?.sees(&shape.at(pose)).into()))
    })
}

fn put_all<T: Copy, const N: usize>(array: Out<T>, values: [T; N]) -> Result<()> {
    array.records("the array", N, size_of::<T>())?.fill(values);
    Ok(())
}
