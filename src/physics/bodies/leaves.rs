//! The convex pieces of a small compound, placed once for each move and not once for each of its pairs.

use std::ops::ControlFlow;

use glam::{DVec3, Mat3, Vec3};

use crate::collision::{Convex, Piece, Shape};
use crate::math::simd::set_bits;
use crate::math::{Aabb, Frame};

/// Beyond this a compound's own tree is the quicker way to its pieces.
const MOST_LEAVES: u32 = 48;

#[derive(Clone, Debug)]
struct Leaf {
    /// In world axes, from the body's centre of mass.
    aabb: Aabb,
    frame: Frame,
    shape: Shape,
    child: u32,
    /// In the body's axes, from its centre of mass.
    local: Frame,
}

/// In the order of their pieces' ids.
#[derive(Clone, Debug)]
pub(crate) struct Leaves {
    all: Box<[Leaf]>,
    bounds: Aabb,
}

impl Leaves {
    pub fn of(shape: &Shape, center: Vec3) -> Option<Box<Self>> {
        let mut leaves = Vec::new();
        if shape.piece_count() <= MOST_LEAVES {
            let from_center = Frame { translation: -center, ..Frame::IDENTITY };
            for (child, placed) in (0..).zip(shape.children()) {
                collect(&placed.shape, from_center.compose(&placed.pose.frame_from(DVec3::ZERO)), child, &mut leaves);
            }
        }
        let are_convex = leaves.iter().all(|leaf| leaf.shape.as_convex().is_some());
        (are_convex && !leaves.is_empty()).then(|| Box::new(Self { all: leaves.into(), bounds: Aabb::EMPTY }))
    }

    /// In world axes, from the centre of mass.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    #[inline]
    pub fn turn(&mut self, rotation: &Mat3) {
        self.bounds = Aabb::EMPTY;
        for leaf in &mut self.all {
            leaf.frame.translation = *rotation * leaf.local.translation;
            leaf.aabb = match leaf.shape.as_convex() {
                Some(Convex::Sphere { radius }) => Aabb::around(leaf.frame.translation, Vec3::splat(radius)),
                _ => {
                    leaf.frame.rotation = *rotation * leaf.local.rotation;
                    leaf.shape.aabb_in(&leaf.frame)
                }
            };
            self.bounds = self.bounds.union(&leaf.aabb);
        }
    }

    /// Visits those that meet `region`. It and the pieces are measured so that the centre of mass is at `center`.
    #[inline]
    pub fn visit<'a>(
        &'a self,
        center: Vec3,
        region: &Aabb,
        mut visit: impl FnMut(Piece<'a>, Aabb) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let region = region.moved(-center);
        let meet = self.all.iter().rev().fold(0u64, |bits, leaf| bits << 1 | u64::from(leaf.aabb.overlaps(&region)));
        for id in set_bits(meet) {
            let Leaf { aabb, frame, shape, child, .. } = &self.all[id as usize];
            let Some(convex) = shape.as_convex() else { continue };
            let frame = Frame { translation: frame.translation + center, ..*frame };
            visit(Piece { convex, frame, id, child: *child }, aabb.moved(center))?;
        }
        ControlFlow::Continue(())
    }
}

fn collect(shape: &Shape, local: Frame, child: u32, leaves: &mut Vec<Leaf>) {
    if shape.children().is_empty() {
        leaves.push(Leaf { aabb: Aabb::EMPTY, frame: local, shape: shape.clone(), child, local });
    }
    for placed in shape.children() {
        collect(&placed.shape, local.compose(&placed.pose.frame_from(DVec3::ZERO)), child, leaves);
    }
}
