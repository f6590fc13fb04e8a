//! Ground given by a grid of heights.

use std::ops::ControlFlow;

use glam::{DVec3, Mat3, Vec2, Vec3, Vec4};

use super::check_size;
use crate::collision::effort::{TRIANGLES_PER_STEP, add_steps};
use crate::collision::triangle::{Backing, OPEN_BEND};
use crate::collision::{Convex, MAX_HEIGHT_FIELD_SIDE, MAX_SIZE_M, Piece, Triangle};
use crate::error::{check_count, check_range};
use crate::math::{Aabb, Frame};
use crate::{Error, Result};

/// The smallest blocks of the pyramid are two to this power cells wide.
const BLOCK_SHIFT: usize = 3;

/// A grid of heights with solid ground beneath.
pub struct HeightField {
    columns: usize,
    rows: usize,
    cell_size: Vec2,
    heights: Box<[f32]>,
    /// The range of heights in ever larger blocks, the last of which is the whole field.
    pyramid: Vec<Level>,
}

/// The triangle over a point.
pub(super) struct Face {
    pub cell: (usize, usize),
    pub half: usize,
    /// The height of the cell's own sample, and how much the triangle climbs over a cell's width along X and Y.
    pub base: f32,
    pub rise: Vec2,
    /// At the point.
    pub height: f32,
    pub normal: Vec3,
}

struct Level {
    columns: usize,
    ranges: Box<[[f32; 2]]>,
}

impl Level {
    /// Each block takes the range of `source` over `width` entries each way, and `overlap` more.
    fn new(size: [usize; 2], width: usize, overlap: usize, source: impl Fn(usize, usize) -> [f32; 2]) -> Self {
        let [columns, rows] = size.map(|count| (count - overlap).div_ceil(width));
        let span = |block: usize, count: usize| block * width..((block + 1) * width + overlap).min(count);
        let range_of = |block: usize| {
            let mut range = [f32::MAX, f32::MIN];
            for y in span(block / columns, size[1]) {
                for [low, high] in span(block % columns, size[0]).map(|x| source(x, y)) {
                    range =
                        [if low < range[0] { low } else { range[0] }, if high > range[1] { high } else { range[1] }];
                }
            }
            range
        };
        Self { columns, ranges: (0..columns * rows).map(range_of).collect() }
    }
}

impl std::fmt::Debug for HeightField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "HeightField({} by {} samples, {} apart)", self.columns, self.rows, self.cell_size)
    }
}

impl HeightField {
    pub(super) fn new(columns: usize, rows: usize, cell_size: Vec2, heights: &[f32]) -> Result<Self> {
        check_count("samples along a height field", columns.max(rows), MAX_HEIGHT_FIELD_SIDE)?;
        if columns.min(rows) < 2 || heights.len() != columns * rows {
            let count = heights.len();
            return Err(Error::invalid(format!(
                "a height field needs at least 2 by 2 samples and a height for each, but has {count} for {columns} by {rows}"
            )));
        }
        for (cell, count) in [(cell_size.x, columns), (cell_size.y, rows)] {
            check_size("a height field's cell size", cell)?;
            check_size("a height field's width", cell * (count - 1) as f32)?;
        }
        if let Some(&stray) = heights.iter().find(|height| !(-MAX_SIZE_M..=MAX_SIZE_M).contains(*height)) {
            check_range("a height", stray, -MAX_SIZE_M, MAX_SIZE_M)?;
        }
        let mut pyramid = vec![Level::new([columns, rows], 1 << BLOCK_SHIFT, 1, |x, y| [heights[y * columns + x]; 2])];
        while let Some(Level { columns, ranges }) = pyramid.last().filter(|level| level.ranges.len() > 1) {
            pyramid.push(Level::new([*columns, ranges.len() / columns], 2, 0, |x, y| ranges[y * columns + x]));
        }
        Ok(Self { columns, rows, cell_size, heights: heights.into(), pyramid })
    }

    /// The number of samples along X.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of samples along Y.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The distance between samples.
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// The samples, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The height of the surface above a local point. Beyond the edges it is that of the nearest edge.
    #[inline]
    pub fn height_at(&self, x: f32, y: f32) -> f32 {
        self.face_at(Vec2::new(x, y)).height
    }

    /// The height as [`HeightField::height_at`] gives it, and the unit normal there.
    #[inline]
    pub fn surface_at(&self, x: f32, y: f32) -> (f32, Vec3) {
        let face = self.face_at(Vec2::new(x, y));
        (face.height, face.normal)
    }

    #[inline(always)]
    pub(super) fn face_at(&self, point: Vec2) -> Face {
        let cell @ (column, row) = self.cell_at(point);
        let within = (point / self.cell_size - Vec2::new(column as f32, row as f32)).clamp(Vec2::ZERO, Vec2::ONE);
        let [base, east, north, far] = self.cell_heights(column, row);
        let half = usize::from(within.x < within.y);
        let rise = [Vec2::new(east - base, far - east), Vec2::new(far - north, north - base)][half];
        let normal = (-rise / self.cell_size).extend(1.0).normalize();
        Face { cell, half, base, rise, height: base + rise.dot(within), normal }
    }

    /// A local box that holds both surfaces wherever they differ, if they do.
    pub fn changed_region(&self, other: &Self) -> Option<Aabb> {
        if (self.columns, self.rows, self.cell_size) != (other.columns, other.rows, other.cell_size) {
            return Some(self.bounds().union(&other.bounds()));
        }
        let mut region = Aabb::EMPTY;
        let rows = self.heights.chunks(self.columns).zip(other.heights.chunks(self.columns));
        for (y, (ours, theirs)) in rows.enumerate() {
            let differs = |&x: &usize| ours[x] != theirs[x];
            let Some(first) = (0..self.columns).find(differs) else { continue };
            let last = (0..self.columns).rfind(differs).unwrap_or(first);
            // A sample shapes the cells on every side of it.
            for y in y.saturating_sub(1)..(y + 2).min(self.rows) {
                let around = first.saturating_sub(1)..(last + 2).min(self.columns);
                region = region.union(&Aabb::of_points(around.flat_map(|x| [self.sample(x, y), other.sample(x, y)])));
            }
        }
        (region != Aabb::EMPTY).then_some(region)
    }

    /// The bounds of the surface.
    pub(in crate::collision) fn bounds(&self) -> Aabb {
        self.block_bounds(self.top_level(), 0, 0).unwrap_or(Aabb::EMPTY)
    }

    pub(super) fn triangle_count(&self) -> u32 {
        (2 * (self.columns - 1) * (self.rows - 1)) as u32
    }

    #[inline]
    pub(super) fn sample(&self, x: usize, y: usize) -> Vec3 {
        (Vec2::new(x as f32, y as f32) * self.cell_size).extend(self.heights[y * self.columns + x])
    }

    /// The cell over a point, or the nearest cell.
    #[inline]
    pub(in crate::collision) fn cell_at(&self, point: Vec2) -> (usize, usize) {
        let cell = point / self.cell_size;
        ((cell.x as u32 as usize).min(self.columns - 2), (cell.y as u32 as usize).min(self.rows - 2))
    }

    /// The heights at a cell's own sample, and one further along X, along Y, and along both.
    #[inline]
    pub(in crate::collision) fn cell_heights(&self, x: usize, y: usize) -> [f32; 4] {
        let near = &self.heights[y * self.columns + x..][..self.columns + 2];
        [near[0], near[1], near[self.columns], near[self.columns + 1]]
    }

    #[inline]
    pub(in crate::collision) fn triangle_id(&self, x: usize, y: usize, half: usize) -> u32 {
        (2 * (y * (self.columns - 1) + x) + half) as u32
    }

    #[inline]
    pub(super) fn locate(&self, id: u32) -> (usize, usize, usize) {
        let cells = self.columns as u32 - 1;
        ((id / 2 % cells) as usize, (id / 2 / cells) as usize, (id % 2) as usize)
    }

    /// The corners of one half of a cell.
    #[inline(always)]
    pub(in crate::collision) fn corners(&self, x: usize, y: usize, half: usize) -> [Vec3; 3] {
        let [origin, east, north, far] = self.cell_heights(x, y);
        let cell = Vec2::new(x as i32 as f32, y as i32 as f32);
        let (low, high) = (cell * self.cell_size, (cell + 1.0) * self.cell_size);
        let (origin, far) = (low.extend(origin), high.extend(far));
        if half == 0 {
            [origin, Vec3::new(high.x, low.y, east), far]
        } else {
            [origin, far, Vec3::new(low.x, high.y, north)]
        }
    }

    /// One half of a cell.
    #[inline(always)]
    pub(super) fn piece(&self, x: usize, y: usize, half: usize, rotation: &Mat3, offset: DVec3) -> Piece<'static> {
        let triangle = if half == 0 { self.lower_half(x, y) } else { self.upper_half(x, y) };
        let frame = self.cell_frame(x, y, rotation, offset);
        Piece { convex: Convex::Triangle(triangle), frame, id: self.triangle_id(x, y, half), child: 0 }
    }

    /// A frame at a cell's own sample, in which its corners are small numbers.
    #[inline(always)]
    pub(super) fn cell_frame(&self, x: usize, y: usize, rotation: &Mat3, offset: DVec3) -> Frame {
        let base = self.heights[y * self.columns + x];
        let corner = (glam::DVec2::new(x as f64, y as f64) * self.cell_size.as_dvec2()).extend(base.into());
        Frame { rotation: *rotation, translation: (offset + rotation.as_dmat3() * corner).as_vec3() }
    }

    /// The half of a cell that lies along its southern and eastern sides.
    #[inline(always)]
    fn lower_half(&self, x: usize, y: usize) -> Triangle {
        let [origin, east, north, far] = self.cell_heights(x, y);
        let (south, beyond) = (self.height_or_nan(x, y.wrapping_sub(1)), self.height_or_nan(x + 2, y + 1));
        let rises = [
            [east - origin, east - origin, beyond - far, far - north],
            [far - east, origin - south, far - east, north - origin],
        ];
        let drops = [rises[1][1] - rises[1][0], rises[0][0] - rises[0][2], rises[0][3] - rises[0][0]];
        self.half_cell(
            self.cell_size.with_y(0.0).extend(east - origin),
            self.cell_size.extend(far - origin),
            rises,
            drops,
        )
    }

    /// The half of a cell that lies along its northern and western sides.
    #[inline(always)]
    fn upper_half(&self, x: usize, y: usize) -> Triangle {
        let [origin, east, north, far] = self.cell_heights(x, y);
        let (west, beyond) = (self.height_or_nan(x.wrapping_sub(1), y), self.height_or_nan(x + 1, y + 2));
        let rises = [
            [far - north, east - origin, far - north, origin - west],
            [north - origin, far - east, beyond - far, north - origin],
        ];
        let drops = [rises[0][0] - rises[0][1], rises[1][0] - rises[1][2], rises[0][3] - rises[0][0]];
        self.half_cell(
            self.cell_size.extend(far - origin),
            self.cell_size.with_x(0.0).extend(north - origin),
            rises,
            drops,
        )
    }

    #[inline(always)]
    fn height_or_nan(&self, x: usize, y: usize) -> f32 {
        if x < self.columns && y < self.rows { self.heights[y * self.columns + x] } else { f32::NAN }
    }

    /// A triangle from the origin. `rises` holds, for X and then Y, how far it and then each neighbour climbs over one
    /// cell, and `drops` how far each neighbour falls away beneath its plane. A missing neighbour has NaN for these.
    #[inline(always)]
    fn half_cell(&self, second: Vec3, third: Vec3, rises: [[f32; 4]; 2], drops: [f32; 3]) -> Triangle {
        let (x, y) = (Vec4::from(rises[0]) / self.cell_size.x, Vec4::from(rises[1]) / self.cell_size.y);
        let ups = (x * x + y * y + 1.0).map(f32::sqrt).recip();
        let (x, y) = (x * ups, y * ups);
        // Half the squared distance between unit normals is one minus their cosine, without the loss of precision.
        let bends = ((x - x.x) * (x - x.x) + (y - y.x) * (y - y.x) + (ups - ups.x) * (ups - ups.x)) * 0.5;
        let bend = |edge: usize| if drops[edge].is_nan() { OPEN_BEND } else { bends[edge + 1].copysign(drops[edge]) };
        let normal = Vec3::new(-x.x, -y.x, ups.x);
        Triangle {
            vertices: [Vec3::ZERO, second, third],
            normal,
            bends: [bend(0), bend(1), bend(2)],
            backing: Backing::Ground,
        }
    }

    /// Whether the cells from one to another are known, at a glance, to lie beneath a height.
    #[inline]
    pub(super) fn is_beneath(&self, cells: [[usize; 2]; 2], height: f32) -> bool {
        let ([left, bottom], [right, top]) = cells.map(|cell| cell.map(|index| index >> BLOCK_SHIFT)).into();
        let Level { columns, ranges } = &self.pyramid[0];
        let is_low = |x: usize, y: usize| ranges[y * columns + x][1] < height;
        right <= left + 1
            && top <= bottom + 1
            && is_low(left, bottom)
            && is_low(right, bottom)
            && is_low(left, top)
            && is_low(right, top)
    }

    /// Visits the halves of cells that lie in a region or above it.
    #[inline]
    pub(super) fn overlapping(
        &self,
        region: &Aabb,
        mut visit: impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (low, high) = (region.min.truncate(), region.max.truncate());
        let size = Vec2::new((self.columns - 1) as f32, (self.rows - 1) as f32) * self.cell_size;
        if !(low.cmple(size) & high.cmpge(Vec2::ZERO)).all() {
            return ControlFlow::Continue(());
        }
        let ((left, bottom), (right, top)) = (self.cell_at(low), self.cell_at(high));
        let blocks = &self.pyramid[0];
        for y in bottom..=top {
            for block in left >> BLOCK_SHIFT..=right >> BLOCK_SHIFT {
                if blocks.ranges[(y >> BLOCK_SHIFT) * blocks.columns + block][1] < region.min.z {
                    continue;
                }
                let cells = left.max(block << BLOCK_SHIFT)..(right + 1).min((block + 1) << BLOCK_SHIFT);
                add_steps(2 * cells.len() as u32 / TRIANGLES_PER_STEP);
                for x in cells {
                    let [origin, east, north, far] = self.cell_heights(x, y);
                    let cell = Vec2::new(x as f32, y as f32);
                    let (low, high) = (low / self.cell_size - cell, high / self.cell_size - cell);
                    for (half, corner, is_under) in [(0, east, high.x >= low.y), (1, north, high.y >= low.x)] {
                        if is_under && origin.max(far).max(corner) >= region.min.z {
                            visit(x, y, half)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub(in crate::collision) fn cell_bounds(&self, x: usize, y: usize) -> Aabb {
        Aabb::of_points([self.sample(x, y), self.sample(x + 1, y), self.sample(x, y + 1), self.sample(x + 1, y + 1)])
    }

    /// The level of the one block that holds the whole field. Level zero has the smallest blocks.
    pub(in crate::collision) fn top_level(&self) -> usize {
        self.pyramid.len() - 1
    }

    /// How many cells wide the blocks of a level are.
    #[inline]
    pub(in crate::collision) fn block_width(level: usize) -> usize {
        1 << (BLOCK_SHIFT + level)
    }

    /// The bounds of the surface within a block, if there is such a block.
    #[inline]
    pub(in crate::collision) fn block_bounds(&self, level: usize, x: usize, y: usize) -> Option<Aabb> {
        let (Level { columns, ranges }, width) = (&self.pyramid[level], Self::block_width(level));
        let [low, high] = *ranges.get(y * columns + x).filter(|_| x < *columns)?;
        let corner = |x: usize, y: usize| {
            Vec2::new((x * width).min(self.columns - 1) as f32, (y * width).min(self.rows - 1) as f32) * self.cell_size
        };
        Some(Aabb::new(corner(x, y).extend(low), corner(x + 1, y + 1).extend(high)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bends_from_slopes_match_those_from_corners() {
        let heights: Vec<f32> = (0..16).map(|index| libm::sinf((index * index) as f32)).collect();
        let field = HeightField::new(4, 4, Vec2::new(0.7, 1.3), &heights).unwrap();
        let at = |(x, y)| field.sample(x, y);
        let lower = (field.lower_half(1, 1), [(1, 1), (2, 1), (2, 2)], [(1, 0), (3, 2), (1, 2)]);
        let upper = (field.upper_half(1, 1), [(1, 1), (2, 2), (1, 2)], [(2, 1), (2, 3), (0, 1)]);
        for (quick, corners, wings) in [lower, upper] {
            let plain = Triangle::joined(corners.map(at), wings.map(|wing| Some(at(wing))), Backing::Ground);
            assert!(Vec3::from(quick.bends).abs_diff_eq(plain.bends.into(), 1.0e-5), "{quick:?} for {plain:?}");
            assert!(quick.normal.abs_diff_eq(plain.normal, 1.0e-6));
        }
        assert_eq!(field.lower_half(2, 0).bends[..2], [OPEN_BEND; 2]);
    }
}
