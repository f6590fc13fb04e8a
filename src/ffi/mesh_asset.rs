//! Shapes from uploaded meshes.

use libc::size_t;

use super::pointer::{In, Out};
use super::shape_handle::HeftShape;
use super::status::{HeftStatus, guard};
use super::value::read_enum;
use crate::collision::MeshAsset;

/// Which of a mesh asset's shapes to build: one of the first three values, with any of the flags after them added.
pub type HeftMeshAssetUse = u32;
/// For a static body: the physics mesh, else the hull list, else the bounding hull.
pub const HEFT_MESH_ASSET_SURFACE: HeftMeshAssetUse = 0;
/// For a dynamic body: the hull list, else the physics mesh cut into hulls (slow), else the bounding hull.
pub const HEFT_MESH_ASSET_SOLID: HeftMeshAssetUse = 1;
/// The bounding hull.
pub const HEFT_MESH_ASSET_CONVEX: HeftMeshAssetUse = 2;
/// Flag: without a physics mesh, the medium level of detail stands in for it, or else the high one.
pub const HEFT_MESH_ASSET_OR_VISUAL: HeftMeshAssetUse = 256;
/// Flag: the prim is mirrored, so viewers draw its mesh with all three axes negated.
pub const HEFT_MESH_ASSET_MIRRORED: HeftMeshAssetUse = 512;
/// Flag: the prim is inside out, which makes a shell of a closed mesh.
pub const HEFT_MESH_ASSET_INVERTED: HeftMeshAssetUse = 1024;

/// Builds a shape from a Second Life or OpenSimulator mesh asset, which may come from anyone. The shape fits a
/// unit cube: scale it to the prim's size.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_mesh_asset(
    bytes: In<u8>,
    byte_count: size_t,
    usage: HeftMeshAssetUse,
    shape: Out<HeftShape>,
) -> HeftStatus {
    guard(|| {
        let kind = usage & !(HEFT_MESH_ASSET_OR_VISUAL | HEFT_MESH_ASSET_MIRRORED | HEFT_MESH_ASSET_INVERTED);
        let build = read_enum("mesh asset use", kind, &[MeshAsset::surface, MeshAsset::solid, MeshAsset::convex])?;
        let asset = MeshAsset::parse(bytes.slice("bytes", byte_count, usize::MAX)?)?
            .or_visual(usage & HEFT_MESH_ASSET_OR_VISUAL != 0)
            .mirrored(usage & HEFT_MESH_ASSET_MIRRORED != 0)
            .inverted(usage & HEFT_MESH_ASSET_INVERTED != 0);
        shape.put("shape", || HeftShape::new(build(&asset)?))
    })
}
