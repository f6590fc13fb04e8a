//! Changing the children of a body's shape. Each call makes a new compound, in time that grows with their number.

use super::World;
use crate::collision::Shape;
use crate::math::Pose;
use crate::physics::{BodyId, Part};
use crate::{Error, Result};

type Children = Vec<((Shape, Pose), Part)>;

impl World {
    /// Adds a child after the others. A shape that is no compound becomes the first child of one.
    ///
    /// Without a `part` it has the body's user data and material. The body's mass follows, and its touches go on.
    pub fn add_child(&self, body: BodyId, shape: Shape, pose: Pose, part: Option<Part>) -> Result<()> {
        self.change_children(body, part.is_some(), |children, own| {
            children.push(((shape, pose), part.unwrap_or(own)));
            Ok(())
        })
    }

    /// Moves a child, and replaces its shape and its part where those are given.
    pub fn set_child(
        &self,
        body: BodyId,
        index: usize,
        shape: Option<Shape>,
        pose: Pose,
        part: Option<Part>,
    ) -> Result<()> {
        self.change_children(body, part.is_some(), |children, _| {
            let ((old_shape, _), old_part) = children.get(index).cloned().ok_or_else(|| no_child(index))?;
            children[index] = ((shape.unwrap_or(old_shape), pose), part.unwrap_or(old_part));
            Ok(())
        })
    }

    /// Removes a child, unless it is the last. Those after it move up by one.
    pub fn remove_child(&self, body: BodyId, index: usize) -> Result<()> {
        self.change_children(body, false, |children, _| {
            (index < children.len()).then(|| _ = children.remove(index)).ok_or_else(|| no_child(index))
        })
    }

    fn change_children(
        &self,
        body: BodyId,
        needs_parts: bool,
        change: impl FnOnce(&mut Children, Part) -> Result<()>,
    ) -> Result<()> {
        self.try_update_body(body, |def| {
            let own = Part::new(def.user_data, def.material);
            let parts = def.parts.iter().flat_map(|parts| parts.iter().copied()).chain(std::iter::repeat(own));
            let whole = def.shape.children().is_empty().then(|| (def.shape.clone(), Pose::IDENTITY));
            let placed = def.shape.children().iter().map(|child| (child.shape.clone(), child.pose)).chain(whole);
            let mut children = placed.zip(parts).collect();
            change(&mut children, own)?;
            let (placed, parts): (Vec<_>, Vec<_>) = children.into_iter().unzip();
            def.shape = Shape::compound(&placed)?;
            def.parts = (needs_parts || def.parts.is_some()).then(|| parts.into());
            Ok(())
        })
    }
}

fn no_child(index: usize) -> Error {
    Error::invalid(format!("the body has no child {index}"))
}
