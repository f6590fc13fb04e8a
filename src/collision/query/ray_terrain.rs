//! Rays against height fields: down the pyramid nearest block first, then cell by cell.

use glam::{DVec2, DVec3, Vec3};

use super::ray_convex::hit_triangle;
use crate::collision::HeightField;
use crate::collision::effort::{CELLS_PER_STEP, add_steps};
use crate::math::Aabb;

/// Blocks and cells are taken to be this much larger, so that rounding loses none that the ray grazes.
const PADDING_M: f64 = 1.0e-3;

/// Takes a triangle's number, and its hit as a fraction and a normal. Gives the new limit of the fraction.
type Visitor<'a> = &'a mut dyn FnMut(u32, (f32, Vec3)) -> f32;

struct Walk<'a> {
    field: &'a HeightField,
    start: DVec3,
    motion: DVec3,
    per_metre: DVec3,
    max_fraction: f32,
    visit: Visitor<'a>,
    /// The blocks and cells that it has tested.
    tried: u32,
}

impl HeightField {
    pub(super) fn cast(&self, start: DVec3, motion: DVec3, max_fraction: f32, visit: Visitor) {
        let per_metre = motion.abs().max(DVec3::splat(1.0e-100)).copysign(motion).recip();
        let mut walk = Walk {
            field: self,
            start,
            motion,
            per_metre,
            max_fraction,
            visit: &mut |id, hit| visit(id, hit),
            tried: 0,
        };
        let ends = [start.min(start + motion) - PADDING_M, start.max(start + motion) + PADDING_M];
        let [from, to] = ends.map(|end| self.cell_at(end.truncate().as_vec2()));
        // A short or steep ray can start far down the pyramid.
        let spread = (from.0 ^ to.0 | from.1 ^ to.1) / Self::block_width(0);
        let level = ((usize::BITS - spread.leading_zeros()) as usize).min(self.top_level());
        walk.block(level, from.0 / Self::block_width(level), from.1 / Self::block_width(level));
        add_steps(walk.tried / CELLS_PER_STEP);
    }
}

impl Walk<'_> {
    /// The fractions between which the ray is in a box.
    #[inline]
    fn within(&self, bounds: &Aabb) -> Option<(f64, f64)> {
        let low = (bounds.min.as_dvec3() - PADDING_M - self.start) * self.per_metre;
        let high = (bounds.max.as_dvec3() + PADDING_M - self.start) * self.per_metre;
        let (entry, exit) =
            (low.min(high).max_element().max(0.0), low.max(high).min_element().min(self.max_fraction.into()));
        (entry <= exit).then_some((entry, exit))
    }

    fn block(&mut self, level: usize, x: usize, y: usize) {
        self.tried += 1;
        let Some(span) = self.field.block_bounds(level, x, y).and_then(|bounds| self.within(&bounds)) else { return };
        if level == 0 {
            return self.cells(x, y, span);
        }
        let (back_x, back_y) = (usize::from(self.motion.x < 0.0), usize::from(self.motion.y < 0.0));
        for (right, up) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            self.block(level - 1, 2 * x + (right ^ back_x), 2 * y + (up ^ back_y));
        }
    }

    /// Tests the cells of a smallest block that the ray passes over, a row at a time.
    fn cells(&mut self, block_x: usize, block_y: usize, (entry, exit): (f64, f64)) {
        let (width, cell) = (HeightField::block_width(0), self.field.cell_size().as_dvec2());
        let crossed = |walk: &Self, axis: usize, from: f64, to: f64, block: usize, cells: usize| {
            let [a, b] = [from, to].map(|fraction| walk.start[axis] + walk.motion[axis] * fraction);
            let [low, high] = [a.min(b) - PADDING_M, a.max(b) + PADDING_M].map(|at| (at / cell[axis]) as u32 as usize);
            low.max(block * width)..(high + 1).min((block + 1) * width).min(cells)
        };
        for y in crossed(self, 1, entry, exit, block_y, self.field.rows() - 1) {
            let edges = DVec2::new(y as f64 * cell.y - PADDING_M, (y + 1) as f64 * cell.y + PADDING_M);
            let fractions = (edges - self.start.y) * self.per_metre.y;
            let (from, to) = (fractions.min_element().max(entry), fractions.max_element().min(exit));
            let levels = self.start.z + self.motion.z * DVec2::new(from, to);
            for x in crossed(self, 0, from, to, block_x, self.field.columns() - 1) {
                self.cell(x, y, levels);
            }
        }
    }

    /// Tests a cell, over which the ray's height stays between the two `levels`.
    #[inline]
    fn cell(&mut self, x: usize, y: usize, levels: DVec2) {
        self.tried += 1;
        let range = glam::Vec4::from(self.field.cell_heights(x, y)).as_dvec4();
        if levels.min_element() > range.max_element() + PADDING_M
            || levels.max_element() < range.min_element() - PADDING_M
        {
            return;
        }
        for half in 0..2 {
            let corners = self.field.corners(x, y, half);
            if let Some(hit) = hit_triangle(corners, self.start, self.motion, self.max_fraction) {
                self.max_fraction = (self.visit)(self.field.triangle_id(x, y, half), hit);
            }
        }
    }
}
