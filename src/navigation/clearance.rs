//! Closing the floors on which a walker would not fit, and marking those that lie in volumes.
//!
//! Each piece is grown by a level disc, exactly, and then sampled at the cells' centres. Recast wears a grid down by
//! whole cells instead, which takes two more of them from a doorway.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::floors::Floors;
use super::scan::Slope;
use crate::collision::{Backing, Convex, Piece};

/// A round shape is widened by this, so that its facets lie outside it.
const ROUND_SCALE: f32 = 1.02;
/// A volume marks a floor that lies this far above it.
const MARK_ABOVE_M: f32 = 0.1;
/// Of the steepest stairs.
const MOST_GRADE: f32 = 2.5;

pub(super) struct Clearance<'a> {
    floors: &'a mut Floors,
    /// The lowest and highest points of one piece within reach of each cell, and the cells that have any.
    spans: Vec<[f32; 2]>,
    reached: Vec<u32>,
    pub visits: u64,
}

impl<'a> Clearance<'a> {
    const NO_SPAN: [f32; 2] = [f32::MAX, f32::MIN];

    pub fn new(floors: &'a mut Floors) -> Self {
        Self { spans: vec![Self::NO_SPAN; floors.grid.len()], reached: Vec::new(), visits: 0, floors }
    }

    /// What a walker's feet can climb onto within its own radius is not in its way.
    pub fn obstruct(&mut self, piece: &Piece<'_>) {
        let gauge = self.floors.gauge;
        match piece.convex {
            Convex::Plane(plane) => return self.obstruct_by_plane(piece, plane.normal, plane.offset),
            Convex::Triangle(triangle)
                if triangle.backing == Backing::Ground
                    && (piece.frame.rotation * triangle.normal).z >= gauge.least_normal_z =>
            {
                return;
            }
            _ => self.spread(piece, gauge.clearance),
        }
        let steps = (gauge.clearance / gauge.cell) as i32 + 1;
        self.drain(|floors, floor, [low, high]| {
            let z = floors.all[floor].z;
            if high > z + gauge.step && low < z + gauge.height {
                floors.all[floor].is_open = high < z + gauge.step + MOST_GRADE * gauge.clearance
                    && high < floors.summit(floor, steps) + 0.5 * gauge.cell;
            }
        });
    }

    /// Without a mark, it closes them.
    pub fn mark(&mut self, piece: &Piece<'_>, mark: Option<u16>) {
        let gauge = self.floors.gauge;
        self.spread(piece, if mark.is_some() { 0.5 * gauge.cell } else { gauge.clearance });
        self.drain(|floors, floor, [low, high]| {
            let floor = &mut floors.all[floor];
            if high > floor.z - MARK_ABOVE_M && low < floor.z + gauge.height {
                (floor.is_open, floor.mark) = (mark.is_some(), mark.unwrap_or(0));
            }
        });
    }

    fn obstruct_by_plane(&mut self, piece: &Piece<'_>, normal: Vec3, offset: f32) {
        let (grid, gauge) = (self.floors.grid, self.floors.gauge);
        let (on, normal) = (piece.frame.point(normal * offset), piece.frame.rotation * normal);
        let room = if normal.z < gauge.least_normal_z { gauge.clearance * normal.xy().length() } else { 0.0 };
        let rise = if normal.z < 0.0 { gauge.height } else { gauge.step };
        self.visits += grid.len() as u64;
        for cell in 0..grid.side * grid.side {
            let (at, floors) =
                (Vec2::new((cell % grid.side) as f32, (cell / grid.side) as f32), self.floors.of(cell as usize));
            for floor in &mut self.floors.all[floors] {
                floor.is_open &= normal.dot(((at + 0.5) * grid.cell).extend(floor.z + rise) - on) >= room;
            }
        }
    }

    fn spread(&mut self, piece: &Piece<'_>, radius: f32) {
        if let Convex::Triangle(triangle) = piece.convex {
            return self.spread_face(&triangle.vertices.map(|corner| piece.frame.point(corner)), radius, false);
        }
        let mut piece = *piece;
        if piece.convex.is_round() {
            let along = if matches!(piece.convex, Convex::Cylinder { .. }) { 1.0 } else { ROUND_SCALE };
            piece.frame.rotation *= Mat3::from_diagonal(Vec2::splat(ROUND_SCALE).extend(along));
        }
        piece.visit_faces(&mut |face| self.spread_face(face, radius, true));
    }

    /// Within a disc, a face is highest and lowest on its own edges or at the disc's two steepest points.
    fn spread_face(&mut self, face: &[Vec3], radius: f32, is_closed: bool) {
        let (grid, slope, Self { spans, reached, visits, .. }) = (self.floors.grid, Slope::of(face), self);
        let mut extend = |cell: usize, a: f32, b: f32| {
            let span = &mut spans[cell];
            reached.extend((span[0] > span[1]).then_some(cell as u32));
            *span = [span[0].min(a.min(b)), span[1].max(a.max(b))];
        };
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            // A closed piece has each edge twice.
            if is_closed && from.to_array() >= to.to_array() {
                continue;
            }
            let (way, rise) = ((to - from).xy(), to.z - from.z);
            let inverse = way.length_squared().max(1.0e-12).recip();
            *visits += grid.scan(&[from, to], radius, |cell, at| {
                let offset = at - from.xy();
                let nearest = offset.dot(way) * inverse;
                let half = ((radius * radius - (offset - way * nearest).length_squared()) * inverse).sqrt();
                if nearest + half >= 0.0 && nearest - half <= 1.0 {
                    extend(cell, from.z + rise * (nearest - half).max(0.0), from.z + rise * (nearest + half).min(1.0));
                }
            });
        }
        if slope.is_upright() {
            return;
        }
        let uphill = slope.gradient.normalize_or_zero() * radius;
        let signs: &[f32] = if is_closed || uphill == Vec2::ZERO { &[slope.normal.z.signum()] } else { &[1.0, -1.0] };
        for shift in signs.iter().map(|&sign| uphill * sign) {
            let shifted: Vec<_> = face.iter().map(|&corner| corner - shift.extend(0.0)).collect();
            *visits += grid.scan(&shifted, 0.0, |cell, at| {
                let z = slope.height(at + shift);
                extend(cell, z, z);
            });
        }
    }

    /// Visits the open floors of the cells that the piece reaches.
    fn drain(&mut self, mut visit: impl FnMut(&mut Floors, usize, [f32; 2])) {
        for cell in self.reached.drain(..).map(|cell| cell as usize) {
            let span = std::mem::replace(&mut self.spans[cell], Self::NO_SPAN);
            for floor in self.floors.of(cell) {
                self.visits += 1;
                if self.floors.all[floor].is_open {
                    visit(self.floors, floor, span);
                }
            }
        }
    }
}
