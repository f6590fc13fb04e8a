//! Shapes placed in the world, as in ODE.

use super::{Placed, Shape};
use crate::Result;
use crate::math::{Aabb, Pose};

/// A shape with a place, which may follow a body.
#[derive(Clone, Debug)]
pub struct Geom {
    /// Anything that the caller likes.
    pub user_data: u64,
    /// The body that it follows: any number by which the caller knows it, such as the bits of a world's handle.
    pub body: Option<u64>,
    /// The categories that it belongs to.
    pub category_bits: u32,
    /// The categories that it collides with.
    pub collide_bits: u32,
    shape: Shape,
    anchor: Pose,
    offset: Pose,
    pose: Pose,
    aabb: Aabb,
}

impl Geom {
    /// A geom at the origin, with no body, that collides with everything.
    pub fn new(shape: Shape) -> Self {
        let (pose, aabb) = (Pose::IDENTITY, shape.filled_aabb(&Pose::IDENTITY));
        Self {
            user_data: 0,
            body: None,
            category_bits: !0,
            collide_bits: !0,
            shape,
            anchor: pose,
            offset: pose,
            pose,
            aabb,
        }
    }

    /// What it is.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The pose of its body, or the pose that it was given if it has none.
    pub fn anchor(&self) -> Pose {
        self.anchor
    }

    /// Where it lies in its anchor's frame.
    pub fn offset(&self) -> Pose {
        self.offset
    }

    /// Where it lies in the world.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Its bounds in the world, kept since it last changed. Those of a height field take in the ground beneath it.
    pub fn aabb(&self) -> Aabb {
        self.aabb
    }

    /// Its shape at its pose, for queries.
    pub fn placed(&self) -> Placed<'_> {
        self.shape.at(self.pose)
    }

    /// Changes what it is.
    pub fn set_shape(&mut self, shape: Shape) {
        self.aabb = shape.filled_aabb(&self.pose);
        self.shape = shape;
    }

    /// Moves it, keeping its offset.
    pub fn set_anchor(&mut self, anchor: Pose) -> Result<()> {
        self.place(anchor.validated()?, self.offset)
    }

    /// Moves it within its anchor's frame.
    pub fn set_offset(&mut self, offset: Pose) -> Result<()> {
        self.place(self.anchor, offset.validated()?)
    }

    fn place(&mut self, anchor: Pose, offset: Pose) -> Result<()> {
        self.pose = anchor.compose(&offset).validated()?;
        (self.anchor, self.offset, self.aabb) = (anchor, offset, self.shape.filled_aabb(&self.pose));
        Ok(())
    }

    /// ODE's rule: either one's collide bits have a category of the other, and they do not follow the same body.
    pub fn may_collide_with(&self, other: &Self) -> bool {
        let shared = self.category_bits & other.collide_bits | other.category_bits & self.collide_bits;
        shared != 0 && (self.body.is_none() || self.body != other.body)
    }
}
