//! One tile of the mesh: its open floors, merged into flat rectangles.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{DVec3, IVec2, Vec2, Vec3};

use super::clearance::Clearance;
use super::floors::{Floors, LEDGE_CELLS, NONE, Samples};
use super::profile::{Gauge, KINDS, TILE_M, Volume};
use super::scan::{Grid, MOST_VISITS};
use crate::collision::{Piece, Shape, ShapeIdentity};
use crate::math::{Aabb, MAX_COORDINATE_M, Pose};

/// This many visits of cells make a unit of work.
const VISITS_PER_WORK: u64 = 4;
/// Beyond this many rectangles, a tile's other floors are left out.
const MOST_RECTS: usize = 20_000;

/// What a tile is made from.
pub(super) struct Sources {
    pub shapes: Vec<(Shape, Pose)>,
    pub volumes: Vec<Arc<Volume>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    /// In cells, from the tile's corner.
    pub min: [u8; 2],
    pub max: [u8; 2],
    pub mark: u16,
    /// The height at `min`, and its rise in a metre.
    pub z: f32,
    pub gradient: Vec2,
    /// Where its links end.
    end: u32,
}

#[derive(Debug, Default)]
pub(super) struct Tile {
    pub rects: Vec<Rect>,
    /// A side, and a rectangle of this tile beyond it.
    links: Vec<(u8, u16)>,
    /// The rectangles along each side of the tile: +X, +Y, -X and -Y.
    pub rims: [Vec<u16>; 4],
    shapes: Vec<(ShapeIdentity, Pose)>,
    volumes: Vec<Arc<Volume>>,
    /// Tells it from every other tile that there has been.
    pub serial: u64,
}

fn border(gauge: &Gauge) -> i32 {
    (gauge.clearance / gauge.cell) as i32 + 1 + LEDGE_CELLS
}

/// Where shapes bear on a tile.
pub(super) fn reach_of(place: IVec2, gauge: &Gauge) -> Aabb {
    let half = 0.5 * TILE_M as f32 + border(gauge) as f32 * gauge.cell;
    let center = (place.as_dvec2() + 0.5) * TILE_M;
    Aabb::around(Vec3::ZERO, Vec3::new(half, half, MAX_COORDINATE_M as f32)).offset(center.extend(0.0))
}

impl Tile {
    pub fn build(place: IVec2, gauge: Gauge, sources: Sources, serial: u64, work: &mut u64) -> Self {
        let shapes = sources.shapes.iter().map(|(shape, pose)| (ShapeIdentity::of(shape), *pose)).collect();
        let mut visits = 0;
        let floors = find_floors(place, gauge, &sources, &mut visits);
        let mut tile = Self { shapes, volumes: sources.volumes, serial, ..Self::default() };
        if let Some(floors) = floors {
            visits += 8 * floors.all.len() as u64;
            tile.merge(&floors);
        }
        *work += visits / VISITS_PER_WORK;
        tile
    }

    pub fn is_made_from(&self, Sources { shapes, volumes }: &Sources) -> bool {
        (self.shapes.len(), self.volumes.len()) == (shapes.len(), volumes.len())
            && self.shapes.iter().zip(shapes).all(|(old, new)| old.0.is(&new.0) && old.1 == new.1)
            && self.volumes.iter().zip(volumes).all(|(old, new)| Arc::ptr_eq(old, new))
    }

    pub fn links_of(&self, rect: usize) -> &[(u8, u16)] {
        let start = rect.checked_sub(1).map_or(0, |before| self.rects[before].end);
        &self.links[start as usize..self.rects[rect].end as usize]
    }

    pub fn costs(&self, rect: &Rect) -> &[f32; KINDS] {
        rect.mark.checked_sub(1).map_or(&[1.0; KINDS], |volume| &self.volumes[usize::from(volume)].costs)
    }

    pub fn memory_bytes(&self) -> usize {
        // A shape that is gone leaves its header behind.
        let sources = 256 * (1 + self.shapes.len()) + size_of_val(&self.volumes[..]);
        sources + size_of_val(&self.rects[..]) + size_of_val(&self.links[..])
    }

    fn merge(&mut self, floors: &Floors) {
        let (cells, border) = (floors.gauge.cells, border(&floors.gauge));
        let (mut owners, mut firsts) = (vec![u16::MAX; floors.all.len()], Vec::new());
        for (y, x) in (0..cells).flat_map(|y| (0..cells).map(move |x| (y, x))) {
            for first in floors.of(((y + border) * floors.grid.side + x + border) as usize) {
                if floors.all[first].is_open && owners[first] == u16::MAX && self.rects.len() < MOST_RECTS {
                    // None lies in two zones.
                    let room = [x, y].map(|at| (cells / 2 - at % (cells / 2)) as usize);
                    let rect = grow(floors, &mut owners, self.rects.len() as u16, first, [x as u8, y as u8], room);
                    self.rects.push(rect);
                    firsts.push(first);
                }
            }
        }
        for (index, (rect, mut floor)) in self.rects.iter_mut().zip(firsts).enumerate() {
            // Anticlockwise round its outermost cells, from its lower left corner.
            for (side, along) in [(3, 0), (0, 1), (1, 2), (2, 3)] {
                for cell in 0..rect.max[along % 2] - rect.min[along % 2] {
                    floor = if cell == 0 { floor } else { floors.all[floor].links[along] as usize };
                    let link = (side as u8, owners[floors.all[floor].links[side] as usize]);
                    if link.1 != u16::MAX && (cell == 0 || self.links.last() != Some(&link)) {
                        self.links.push(link);
                    }
                }
                let is_on_rim = if side < 2 { i32::from(rect.max[side]) == cells } else { rect.min[side - 2] == 0 };
                self.rims[side].extend(is_on_rim.then_some(index as u16));
            }
            rect.end = self.links.len() as u32;
        }
        self.rects.shrink_to_fit();
        self.links.shrink_to_fit();
    }
}

/// Nothing, if there are no shapes or too many.
fn find_floors(place: IVec2, gauge: Gauge, sources: &Sources, visits: &mut u64) -> Option<Floors> {
    sources.shapes.first()?;
    let grid = Grid { side: gauge.cells + 2 * border(&gauge), cell: gauge.cell };
    let origin: DVec3 = (place.as_dvec2() * TILE_M - f64::from(border(&gauge) as f32 * gauge.cell)).extend(0.0);
    let (side, far) = (grid.side as f32 * grid.cell, MAX_COORDINATE_M as f32);
    let region = Aabb { min: Vec3::new(0.0, 0.0, -far), max: Vec3::new(side, side, far) };
    // `visit` says whether to go on.
    let pieces = |shape: &Shape, pose: &Pose, visit: &mut dyn FnMut(&Piece<'_>) -> bool| {
        let mut visit = |piece| if visit(&piece) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        shape.try_visit_pieces(pose, origin, &region, &mut visit).is_continue()
    };
    let mut samples = Samples::new(grid, gauge);
    let fits = sources.shapes.iter().all(|(shape, pose)| {
        pieces(shape, pose, &mut |piece| {
            samples.add(piece);
            samples.visits < MOST_VISITS && !samples.is_full()
        })
    });
    *visits += samples.visits;
    let mut floors = fits.then(|| samples.into_floors())?;
    let mut clearance = Clearance::new(&mut floors);
    let fits = sources.shapes.iter().all(|(shape, pose)| {
        pieces(shape, pose, &mut |piece| {
            clearance.obstruct(piece);
            clearance.visits < MOST_VISITS
        })
    }) && (1..).zip(&sources.volumes).all(|(mark, volume)| {
        pieces(&volume.shape, &volume.pose, &mut |piece| {
            clearance.mark(piece, volume.costs.iter().any(|cost| cost.is_finite()).then_some(mark));
            clearance.visits < MOST_VISITS
        })
    });
    *visits += clearance.visits;
    fits.then_some(floors)
}

/// The slopes of a line from a first height that pass all later ones within the tolerance: Bristol's swinging door.
#[derive(Clone, Copy)]
struct Door(f32, f32);

impl Door {
    const OPEN: Self = Self(f32::MIN, f32::MAX);

    fn passing(self, rise: f32, cells: usize, tolerance: f32) -> Option<Self> {
        let (low, high) = ((rise - tolerance) / cells as f32, (rise + tolerance) / cells as f32);
        Some(Self(self.0.max(low), self.1.min(high))).filter(|door| door.0 <= door.1)
    }
}

/// Takes as many cells along X as fit a line, and then as many such rows as fit a plane.
fn grow(floors: &Floors, owners: &mut [u16], owner: u16, first: usize, min: [u8; 2], room: [usize; 2]) -> Rect {
    let (Gauge { cell, tolerance, .. }, start) = (floors.gauge, floors.all[first]);
    let next = |floor: usize, way: usize, owners: &[u16]| {
        let next = floors.all[floor].links[way];
        let fits = |next: usize| floors.all[next].is_open && floors.all[next].mark == start.mark;
        (next != NONE && owners[next as usize] == u16::MAX && fits(next as usize)).then_some(next as usize)
    };
    let rise = |floor: usize| floors.all[floor].z - start.z;
    let (mut row, mut door) = (vec![first], Door::OPEN);
    while let Some(floor) = next(row[row.len() - 1], 0, owners).filter(|_| row.len() < room[0])
        && let Some(narrower) = door.passing(rise(floor), row.len(), 0.75 * tolerance)
    {
        row.push(floor);
        door = narrower;
    }
    let along = (rise(row[row.len() - 1]) / (row.len() - 1).max(1) as f32).max(door.0).min(door.1);
    let (mut rows, mut door, mut last_rise) = (0, Door::OPEN, 0.0);
    loop {
        row.iter().for_each(|&floor| owners[floor] = owner);
        rows += 1;
        let mut before = None;
        let narrower = row.iter_mut().enumerate().try_fold(door, |door, (x, floor)| {
            *floor = next(*floor, 1, owners).filter(|_| rows < room[1])?;
            let is_joined = before.replace(*floor).is_none_or(|before| floors.all[before].links[0] == *floor as u32);
            door.passing(rise(*floor) - along * x as f32, rows, tolerance).filter(|_| is_joined)
        });
        let Some(narrower) = narrower else { break };
        (door, last_rise) = (narrower, rise(row[0]) / rows as f32);
    }
    let rises = Vec2::new(along, last_rise.max(door.0).min(door.1));
    let max = [min[0] + row.len() as u8, min[1] + rows as u8];
    Rect { min, max, mark: start.mark, z: start.z - 0.5 * rises.element_sum(), gradient: rises / cell, end: 0 }
}
