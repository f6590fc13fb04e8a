//! A level height field, as ground that bears the lowest point of a character.

use std::cell::Cell;

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::solid::Gap;
use crate::collision::HeightField;
use crate::math::Aabb;

/// Which cell, and whether the triangle is the one south-east of its diagonal.
type Facet = (IVec2, bool);

/// Where a height field lies, and the plane of the triangle that was last asked for. A walker stays on one for many
/// ticks, and the field's samples are seldom in the cache.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ground {
    /// The field's origin.
    corner: Vec3,
    cell_size: Vec2,
    cells: IVec2,
    last: Cell<Option<(Facet, Vec3, Vec3)>>,
}

/// What a height field is like within a region.
pub(super) struct Relief {
    pub highest: f32,
    pub has_cliffs: bool,
}

impl Ground {
    pub fn new(field: &HeightField, corner: Vec3) -> Self {
        let cells = IVec2::new(field.columns() as i32, field.rows() as i32) - 1;
        Self { corner, cell_size: field.cell_size(), cells, last: Cell::new(None) }
    }

    fn in_cells(&self, point: Vec3) -> Vec2 {
        (point - self.corner).truncate() / self.cell_size
    }

    fn cell_at(&self, place: Vec2) -> IVec2 {
        place.as_ivec2().max(IVec2::ZERO).min(self.cells - 1)
    }

    pub fn relief(&self, field: &HeightField, region: &Aabb, max_grade: f32) -> Relief {
        let (first, last) = (self.cell_at(self.in_cells(region.min)), self.cell_at(self.in_cells(region.max)) + 1);
        let row = |y: i32| &field.heights()[y as usize * field.columns()..][first.x as usize..=last.x as usize];
        let (mut highest, mut rise) = (f32::MIN, Vec2::ZERO);
        for y in first.y..=last.y {
            let (here, south) = (row(y), row((y - 1).max(first.y)));
            for (x, &height) in here.iter().enumerate() {
                highest = highest.max(height);
                rise = rise.max((height - Vec2::new(here[x.saturating_sub(1)], south[x])).abs());
            }
        }
        // Near the limit, the triangles themselves decide.
        Relief { highest: highest + self.corner.z, has_cliffs: (rise / self.cell_size).length() > 0.9 * max_grade }
    }

    /// From the plane of the triangle that lies under `feet`, if any does.
    #[inline]
    pub fn gap<'a>(&self, feet: Vec3, field: impl FnOnce() -> Option<&'a HeightField>) -> Option<Gap> {
        let place = self.in_cells(feet);
        if !(place.cmpge(Vec2::ZERO) & place.cmple(self.cells.as_vec2())).all() {
            return None;
        }
        let cell = self.cell_at(place);
        let within = place - cell.as_vec2();
        let facet = (cell, within.x >= within.y);
        let (middle, normal) = match self.last.get() {
            Some((last, middle, normal)) if last == facet => (middle, normal),
            _ => self.fetch(facet, field()?),
        };
        let height = middle.z - normal.truncate().dot((feet - middle).truncate()) / normal.z;
        Some(Gap { distance: (feet.z - height) * normal.z, normal, point: feet.with_z(height) })
    }

    fn fetch(&self, facet: Facet, field: &HeightField) -> (Vec3, Vec3) {
        let inside = if facet.1 { Vec2::new(0.75, 0.25) } else { Vec2::new(0.25, 0.75) };
        let place = (facet.0.as_vec2() + inside) * self.cell_size;
        let (height, normal) = field.surface_at(place.x, place.y);
        let middle = self.corner + place.extend(height);
        self.last.set(Some((facet, middle, normal)));
        (middle, normal)
    }
}
