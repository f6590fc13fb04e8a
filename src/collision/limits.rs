//! The largest and smallest things that shapes may be. Anything beyond is refused before work is done on it.

/// No radius, half extent or cell may be smaller than this.
pub const MIN_SIZE_M: f32 = 1.0e-5;
/// No part of a shape may be further than this from the shape's origin along any axis. A plane reaches this far.
pub const MAX_SIZE_M: f32 = 1.0e6;
/// The most points that a hull can be built from.
pub const MAX_HULL_POINTS: usize = 1 << 22;
/// A hull with more corners than this is simplified until it has this many.
pub const MAX_HULL_VERTICES: usize = 128;
/// The most vertices that a mesh can be built from.
pub const MAX_MESH_VERTICES: usize = 3 * MAX_MESH_TRIANGLES;
/// The most triangles in a mesh.
pub const MAX_MESH_TRIANGLES: usize = 1 << 21;
/// The most samples along a side of a height field, which makes 8,192 cells.
pub const MAX_HEIGHT_FIELD_SIDE: usize = 8193;
/// The most direct children of a compound.
pub const MAX_COMPOUND_CHILDREN: usize = 1 << 16;
/// The most shapes in a compound at all levels together, a shared shape counting each time that it appears.
pub const MAX_COMPOUND_LEAVES: usize = 1 << 18;
/// The most compounds that can lie one inside another.
pub const MAX_COMPOUND_DEPTH: usize = 16;
/// The most geoms in a space.
pub const MAX_GEOMS: usize = 1 << 22;
/// The most hulls that a mesh is decomposed into.
pub const MAX_DECOMPOSED_HULLS: usize = 32;
