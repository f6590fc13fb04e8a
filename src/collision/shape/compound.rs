//! Shapes made of other shapes.

use glam::DVec3;

use super::{Geometry, MassProperties, Shape};
use crate::collision::{MAX_COMPOUND_CHILDREN, MAX_COMPOUND_DEPTH, MAX_COMPOUND_LEAVES, MAX_SIZE_M, Tree};
use crate::error::{check_count, check_vector};
use crate::math::{Aabb, Frame, Pose};
use crate::{Error, Result};

/// With more leaves than this, turning the compound's own box is worth its looseness.
const MOST_LEAVES_FOR_TIGHT_BOUNDS: usize = 4;

/// A shape within a compound.
#[derive(Clone, Debug)]
pub struct Child {
    /// What it is.
    pub shape: Shape,
    /// Where it lies in the compound's frame.
    pub pose: Pose,
}

/// The children of a compound shape.
#[derive(Debug)]
pub struct Compound {
    children: Box<[Child]>,
    /// The number of each child's first piece, and lastly the count of them all.
    first_pieces: Box<[u32]>,
    tree: Tree,
    bounds: Aabb,
    unit_mass: MassProperties,
    depth: usize,
    leaves: usize,
    has_ground: bool,
}

impl Compound {
    pub(super) fn new(parts: &[(Shape, Pose)]) -> Result<Self> {
        check_count("children in a compound", parts.len(), MAX_COMPOUND_CHILDREN)?;
        if parts.is_empty() {
            return Err(Error::invalid("a compound needs at least one child"));
        }
        let (mut children, mut first_pieces) = (Vec::with_capacity(parts.len()), vec![0]);
        let (mut depth, mut leaves, mut pieces) = (1, 0, 0);
        for (shape, pose) in parts {
            check_vector("a child's position", pose.position.as_vec3(), MAX_SIZE_M)?;
            children.push(Child { shape: shape.clone(), pose: pose.validated()? });
            let inner = if let Geometry::Compound(inner) = shape.geometry() { Some(inner) } else { None };
            depth = depth.max(inner.map_or(0, |inner| inner.depth) + 1);
            leaves += inner.map_or(1, |inner| inner.leaves);
            pieces += shape.piece_count() as usize;
            first_pieces.push(pieces as u32);
        }
        check_count("levels of compounds", depth, MAX_COMPOUND_DEPTH)?;
        check_count("shapes in a compound and all its children", leaves, MAX_COMPOUND_LEAVES)?;
        check_count("triangles in a compound", pieces, i32::MAX as usize)?;

        let boxes = children.iter().map(|child| child.shape.aabb_in(&child.frame()));
        let masses = children.iter().map(|child| child.shape.mass_properties(1.0).transformed(&child.frame()));
        Ok(Self {
            unit_mass: MassProperties::sum(masses),
            bounds: boxes.fold(Aabb::EMPTY, |all, one| all.union(&one)),
            tree: Tree::from_boxes(children.iter().map(|child| child.shape.filled_aabb_in(&child.frame()))),
            has_ground: children.iter().any(|child| child.shape.has_ground()),
            children: children.into(),
            first_pieces: first_pieces.into(),
            depth,
            leaves,
        })
    }

    /// The direct children, in the order that they were given.
    #[inline]
    pub fn children(&self) -> &[Child] {
        &self.children
    }

    pub(in crate::collision) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub(super) fn aabb_in(&self, frame: &Frame) -> Aabb {
        if self.leaves > MOST_LEAVES_FOR_TIGHT_BOUNDS {
            return self.bounds.transformed(frame);
        }
        let boxes = self.children.iter().map(|child| child.shape.aabb_in(&frame.compose(&child.frame())));
        boxes.fold(Aabb::EMPTY, |all, one| all.union(&one))
    }

    pub(super) fn has_ground(&self) -> bool {
        self.has_ground
    }

    /// Whether it holds a mesh or a height field of more than one triangle.
    pub(in crate::collision) fn has_triangles(&self) -> bool {
        self.piece_count() as usize > self.leaves
    }

    pub(super) fn unit_mass(&self) -> MassProperties {
        self.unit_mass
    }

    pub(super) fn piece_count(&self) -> u32 {
        self.first_pieces[self.children.len()]
    }

    pub(in crate::collision) fn first_piece(&self, child: u32) -> u32 {
        self.first_pieces[child as usize]
    }

    pub(super) fn child_of_piece(&self, id: u32) -> u32 {
        if self.piece_count() as usize == self.children.len() {
            return id;
        }
        self.first_pieces.partition_point(|&first| first <= id) as u32 - 1
    }
}

impl Child {
    #[inline]
    fn frame(&self) -> Frame {
        self.pose.frame_from(DVec3::ZERO)
    }
}
