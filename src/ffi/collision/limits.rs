//! The limits of shapes, written out so that they reach the header.

use crate::collision;

/// No radius, half extent or cell may be smaller than this.
pub const HEFT_MIN_SIZE: f32 = 0.00001;
/// No part of a shape may be further than this from the shape's origin along any axis.
pub const HEFT_MAX_SIZE: f32 = 1000000.0;
/// The most points that a hull can be built from.
pub const HEFT_MAX_HULL_POINTS: usize = 4194304;
/// A hull with more corners than this is simplified until it has this many.
pub const HEFT_MAX_HULL_VERTICES: usize = 128;
/// The most vertices that a mesh can be built from.
pub const HEFT_MAX_MESH_VERTICES: usize = 6291456;
/// The most triangles in a mesh.
pub const HEFT_MAX_MESH_TRIANGLES: usize = 2097152;
/// The most samples along a side of a height field.
pub const HEFT_MAX_HEIGHT_FIELD_SIDE: usize = 8193;
/// The most direct children of a compound.
pub const HEFT_MAX_COMPOUND_CHILDREN: usize = 65536;
/// The most shapes in a compound at all levels together.
pub const HEFT_MAX_COMPOUND_LEAVES: usize = 262144;
/// The most compounds that can lie one inside another.
pub const HEFT_MAX_COMPOUND_DEPTH: usize = 16;
/// The most hulls that a mesh is decomposed into.
pub const HEFT_MAX_DECOMPOSED_HULLS: usize = 32;
/// The most geoms in a space.
pub const HEFT_MAX_GEOMS: usize = 4194304;
/// The most rays in one batch against a shape or a space.
pub const HEFT_MAX_RAYS: usize = 1048576;

const _: () = {
    assert!(HEFT_MIN_SIZE == collision::MIN_SIZE_M && HEFT_MAX_SIZE == collision::MAX_SIZE_M);
    assert!(HEFT_MAX_HULL_POINTS == collision::MAX_HULL_POINTS);
    assert!(HEFT_MAX_HULL_VERTICES == collision::MAX_HULL_VERTICES);
    assert!(HEFT_MAX_MESH_VERTICES == collision::MAX_MESH_VERTICES);
    assert!(HEFT_MAX_MESH_TRIANGLES == collision::MAX_MESH_TRIANGLES);
    assert!(HEFT_MAX_HEIGHT_FIELD_SIDE == collision::MAX_HEIGHT_FIELD_SIDE);
    assert!(HEFT_MAX_COMPOUND_CHILDREN == collision::MAX_COMPOUND_CHILDREN);
    assert!(HEFT_MAX_COMPOUND_LEAVES == collision::MAX_COMPOUND_LEAVES);
    assert!(HEFT_MAX_COMPOUND_DEPTH == collision::MAX_COMPOUND_DEPTH);
    assert!(HEFT_MAX_DECOMPOSED_HULLS == collision::MAX_DECOMPOSED_HULLS);
    assert!(HEFT_MAX_GEOMS == collision::MAX_GEOMS);
};
