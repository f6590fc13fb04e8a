//! Finding the pieces of a shape that pass a test of their bounds, which may tighten as the search goes.

use glam::DVec3;

use crate::collision::{Geometry, HeightField, Piece, Shape};
use crate::math::{Aabb, Frame, Pose};

/// A shape at a pose.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// What it is.
    pub shape: &'a Shape,
    /// Where it is.
    pub pose: Pose,
}

impl Shape {
    /// The shape at a pose, ready to be tested against another.
    #[inline]
    pub fn at(&self, pose: Pose) -> Placed<'_> {
        Placed { shape: self, pose }
    }
}

impl<'a> Placed<'a> {
    /// Visits pieces whose bounds, and those of every group that holds them, pass `test`. All is measured from `origin`.
    pub(in crate::collision) fn search(
        &self,
        origin: DVec3,
        test: &dyn Fn(&Aabb) -> bool,
        visit: &mut dyn FnMut(Piece<'a>),
    ) {
        let frame = self.pose.frame_from(origin);
        let test_local = |bounds: &Aabb| test(&bounds.transformed(&frame));
        let mut offer = |id: u32| {
            let piece = self.shape.piece(id, &self.pose, origin);
            if test(&piece.aabb()) {
                visit(piece);
            }
        };
        match self.shape.geometry() {
            Geometry::Mesh(mesh) => mesh.filtered(test_local, offer),
            Geometry::HeightField(field) => {
                search_block(field, &frame, (field.top_level(), 0, 0), &test_local, &mut offer)
            }
            Geometry::Compound(compound) => compound.tree().filtered(test_local, |index| {
                let (child, first) = (&compound.children()[index as usize], compound.first_piece(index));
                let placed = child.shape.at(self.pose.compose(&child.pose));
                placed.search(origin, test, &mut |piece| visit(Piece { id: first + piece.id, child: index, ..piece }));
            }),
            _ => offer(0),
        }
    }

    /// The bounds of its surface, measured from `origin`.
    pub(in crate::collision) fn bounds_from(&self, origin: DVec3) -> Aabb {
        self.shape.aabb_in(&self.pose.frame_from(origin))
    }
}

/// Goes first into the quarter nearest the origin, where the thing that is searching lies.
fn search_block(
    field: &HeightField,
    frame: &Frame,
    (level, x, y): (usize, usize, usize),
    test: &dyn Fn(&Aabb) -> bool,
    offer: &mut dyn FnMut(u32),
) {
    let Some(bounds) = field.block_bounds(level, x, y).filter(test) else { return };
    if level > 0 {
        let is_beyond = frame.local_point(glam::Vec3::ZERO).cmpgt(bounds.center());
        for (right, up) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let quarter =
                (level - 1, 2 * x + (right ^ usize::from(is_beyond.x)), 2 * y + (up ^ usize::from(is_beyond.y)));
            search_block(field, frame, quarter, test, offer);
        }
        return;
    }
    let width = HeightField::block_width(0);
    for y in y * width..((y + 1) * width).min(field.rows() - 1) {
        for x in (x * width..((x + 1) * width).min(field.columns() - 1)).filter(|&x| test(&field.cell_bounds(x, y))) {
            (0..2).for_each(|half| offer(field.triangle_id(x, y, half)));
        }
    }
}
