//! Every surface that is level enough to stand on, sampled in each cell of a tile and its border.
//!
//! This is the open height field of Mikko Mononen's Recast.

use glam::{Vec2, Vec3};

use super::profile::Gauge;
use super::scan::{Grid, Slope};
use crate::collision::{Backing, Convex, Piece};

/// A tile of more samples than this has no floor.
const MOST_SAMPLES: usize = 2_000_000;
/// Cells this near a ledge are left out.
pub(super) const LEDGE_CELLS: i32 = 2;
pub(super) const NONE: u32 = u32::MAX;

/// Floors, as they are found.
pub(super) struct Samples {
    grid: Grid,
    gauge: Gauge,
    found: Vec<(u32, f32)>,
    /// The top of what is solid all the way down, in each cell.
    ground: Vec<f32>,
    pub visits: u64,
}

impl Samples {
    pub fn new(grid: Grid, gauge: Gauge) -> Self {
        Self { grid, gauge, found: Vec::with_capacity(2 * grid.len()), ground: vec![f32::MIN; grid.len()], visits: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() > MOST_SAMPLES
    }

    pub fn add(&mut self, piece: &Piece<'_>) {
        match piece.convex {
            Convex::Plane(plane) => {
                let (normal, on) =
                    (piece.frame.rotation * plane.normal, piece.frame.point(plane.normal * plane.offset));
                if normal.z >= self.gauge.least_normal_z {
                    let side = self.grid.side as f32 * self.grid.cell;
                    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * side);
                    let face = corners.map(|at| at.extend(normal.dot(on - at.extend(0.0)) / normal.z));
                    self.add_face(&face, Backing::Ground);
                }
            }
            Convex::Triangle(triangle) => {
                self.add_face(&triangle.vertices.map(|corner| piece.frame.point(corner)), triangle.backing);
            }
            _ => piece.visit_faces(&mut |face| self.add_face(face, Backing::Solid(0.0))),
        }
    }

    fn add_face(&mut self, face: &[Vec3], backing: Backing) {
        let slope = Slope::of(face);
        let up = if backing == Backing::Open { slope.normal.z.abs() } else { slope.normal.z };
        let is_level = up >= self.gauge.least_normal_z;
        self.visits += 4;
        if backing == Backing::Ground && up > 0.0 {
            self.visits += self.grid.scan(face, 1.0e-4, |cell, at| {
                let z = slope.height(at);
                self.ground[cell] = self.ground[cell].max(z);
                self.found.extend(is_level.then_some((cell as u32, z)));
            });
        } else if is_level {
            // All cells that it touches, which bridges the cracks between prims.
            let margin = 0.5 * self.grid.cell;
            self.visits += self.grid.scan(face, margin, |cell, at| self.found.push((cell as u32, slope.height(at))));
        }
    }

    /// Of floors that are less than a step apart, the highest stays.
    pub fn into_floors(self) -> Floors {
        let (grid, step) = (self.grid, self.gauge.step);
        let mut ends = vec![0; grid.len() + 1];
        self.found.iter().for_each(|&(cell, _)| ends[cell as usize + 1] += 1);
        (1..ends.len()).for_each(|cell| ends[cell] += ends[cell - 1]);
        let mut heights = vec![0.0; self.found.len()];
        for (cell, z) in self.found {
            heights[ends[cell as usize]] = z;
            ends[cell as usize] += 1;
        }
        let (mut all, mut starts, mut start) = (Vec::with_capacity(heights.len()), vec![0], 0);
        for (&end, ground) in ends.iter().zip(self.ground) {
            let (column, mut above) = (&mut heights[std::mem::replace(&mut start, end)..end], f32::MAX);
            column.sort_unstable_by(|a, b| b.total_cmp(a));
            for &z in column.iter().take_while(|&&z| z > ground - step) {
                if std::mem::replace(&mut above, z) - z > step {
                    all.push(Floor { z, is_open: true, mark: 0, links: [NONE; 4] });
                }
            }
            starts.push(all.len() as u32);
        }
        let mut floors = Floors { grid, gauge: self.gauge, starts, all };
        floors.link();
        floors.close_ledges();
        floors
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub z: f32,
    pub is_open: bool,
    /// One more than the place of its volume's costs, or zero.
    pub mark: u16,
    /// The floors within a step of it, toward +X, +Y, -X and -Y.
    pub links: [u32; 4],
}

pub(super) struct Floors {
    pub grid: Grid,
    pub gauge: Gauge,
    starts: Vec<u32>,
    /// Cell by cell, from the top down.
    pub all: Vec<Floor>,
}

impl Floors {
    #[inline]
    pub fn of(&self, cell: usize) -> std::ops::Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    fn link(&mut self) {
        let (side, step) = (self.grid.side as usize, self.gauge.step);
        for (y, x) in (0..side).flat_map(|y| (0..side).map(move |x| (y, x))) {
            for (way, stride) in [(0, 1), (1, side)].into_iter().filter(|&(way, _)| [x, y][way] + 1 < side) {
                let (mut own, mut others) = (self.of(y * side + x), self.of(y * side + x + stride));
                while !own.is_empty() && !others.is_empty() {
                    let rise = self.all[others.start].z - self.all[own.start].z;
                    if rise.abs() <= step {
                        self.all[own.start].links[way] = others.start as u32;
                        self.all[others.start].links[way + 2] = own.start as u32;
                    }
                    own.start += usize::from(rise <= step);
                    others.start += usize::from(rise >= -step);
                }
            }
        }
    }

    fn close_ledges(&mut self) {
        self.all.iter_mut().for_each(|floor| floor.is_open = !floor.links.contains(&NONE));
        let ledges: Vec<_> = self.all.iter().filter(|floor| !floor.is_open).map(|floor| floor.links).collect();
        for &beside in ledges.as_flattened().iter().filter(|&&link| link != NONE) {
            self.all[beside as usize].is_open = false;
        }
    }

    /// The highest floor that a few steps in any of eight directions lead to.
    pub fn summit(&self, floor: usize, steps: i32) -> f32 {
        let mut highest = self.all[floor].z;
        for ways in (0..4).flat_map(|way| [[way, way], [way, (way + 1) % 4]]) {
            let mut at = &self.all[floor];
            for step in 0..if ways[0] == ways[1] { steps } else { steps + steps / 2 } {
                let Some(next) = self.all.get(at.links[ways[step as usize % 2]] as usize) else { break };
                (at, highest) = (next, highest.max(next.z));
            }
        }
        highest
    }
}
