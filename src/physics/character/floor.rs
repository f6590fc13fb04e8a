//! Finds what a character would stand on, by lowering the sphere of its feet.

use glam::Vec3;

use super::Surroundings;
use super::slope::grade;
use super::solid::{Capsule, Form, Gap, Role, Solid};
use super::sweep::{CONTACT_M, Sweep};
use crate::math::Aabb;

const MAX_DROP_ROUNDS: usize = 12;
/// A contact whose normal has less z than this is beside the feet and not beneath them.
const BESIDE: f32 = 0.02;
/// An edge whose normal has less z than this only bears a character that has other ground within a step.
pub(super) const FIRM_EDGE: f32 = 0.5;
/// The radius of the toe that feels for a tread. Treads must be about one and a half times as deep.
const TOE_M: f32 = 0.07;
const TOE_INSET: f32 = 0.55;
/// A step that was built to exactly the limit is within it.
const STEP_SLACK_M: f32 = 0.01;

/// What is lighter than the character and higher than this is kicked aside, not climbed.
const KICKED_FROM_M: f32 = 0.1;

/// Where a character would stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    /// Which of the near solids bears it.
    pub solid: usize,
    /// The z of its centre.
    pub height: f32,
    pub point: Vec3,
    /// Out of the solid, toward the centre of the feet.
    pub normal: Vec3,
    /// It is a face that is too steep to be walkable, and is climbed all the same.
    pub is_steep: bool,
}

/// Where a floor may be.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// The centre of the character, at the height that it has come from.
    pub center: Vec3,
    /// The z of the ground that it has come from.
    pub level: f32,
    /// How far above or below that level the floor may be.
    pub range: f32,
    /// How far it has come, on the level. On a steep slope that may take it beyond the range.
    pub stride: f32,
    /// The least z of the normal at which an edge will do, if there is a tread behind it.
    pub edges: f32,
}

/// What becomes of a sphere that is lowered past a solid.
enum Landing {
    StartsInside,
    Misses,
    /// The z of its centre, and the contact.
    At(f32, Gap),
}

/// The highest floor in a column, and the highest surface there that is too steep to be one.
pub(super) struct Column {
    floor: Option<Floor>,
    /// The z of the character's centre on that surface.
    slide: f32,
}

impl Column {
    /// The floor, unless something steep keeps the feet off it.
    pub fn uncovered(&self) -> Option<Floor> {
        self.floor.filter(|floor| self.slide <= floor.height + CONTACT_M)
    }
}

impl<S: Surroundings> Sweep<'_, S> {
    pub fn find_floor(&self, search: &Search) -> Option<Floor> {
        let mut column = self.highest_floor(search, false);
        if column.uncovered().is_none() && column.floor?.point.z > search.level + CONTACT_M {
            // The seams of a steep slope look like steps to feet that have sunk into it.
            column = self.highest_floor(search, true);
        }
        let (floor, z) = (column.floor?, search.center.z);
        // A floor at the foot of a steep slope is reached by sliding down it.
        if column.slide <= z + CONTACT_M && column.slide > floor.height + 0.5 * self.figure.radius {
            return None;
        }
        if floor.is_steep {
            return (z - floor.height <= search.stride * self.figure.max_grade + STEP_SLACK_M).then_some(floor);
        }
        if floor.normal.z < FIRM_EDGE.min(self.figure.walkable) && floor.height < z - 10.0 * CONTACT_M {
            self.highest_floor(&Search { edges: 1.0, ..*search }, false).floor?;
        }
        Some(floor)
    }

    /// A `wary` search feels for a tread at every rise, however gentle the contact is.
    pub fn highest_floor(&self, search: &Search, wary: bool) -> Column {
        let figure = self.figure;
        let range = search.range + STEP_SLACK_M;
        let climb = if figure.climbs_steep_slopes() { self.climb(search, figure.max_climbing_grade) } else { 0.0 };
        let feet =
            Capsule::sphere(search.center.with_z(search.level + range.max(climb) + figure.radius), figure.radius);
        let mut lowest = search.level - range;
        let mut bounds = feet.bounds();
        bounds.min.z = lowest;
        let mut column = Column { floor: None, slide: f32::MIN };
        for (index, solid) in self.supports(bounds) {
            let Landing::At(z, gap) = self.lower(feet, lowest, solid) else { continue };
            let height = z + figure.half_segment;
            let is_doubtful = wary && gap.point.z > search.level + CONTACT_M;
            let is_steep = gap.normal.z < figure.walkable && self.is_climbed(solid, &gap, search);
            if is_steep
                || (self.bears(solid, &gap, search) && (!is_doubtful || self.has_tread(&gap, search.level + range)))
            {
                lowest = z;
                column.floor = Some(Floor { solid: index, height, point: gap.point, normal: gap.normal, is_steep });
            } else if gap.normal.z < figure.walkable {
                column.slide = column.slide.max(height);
            }
        }
        column
    }

    fn supports(&self, column: Aabb) -> impl Iterator<Item = (usize, &Solid)> {
        self.solids
            .iter()
            .enumerate()
            .filter(move |(_, solid)| solid.bounds.overlaps(&column) && solid.can_be_stood_on())
    }

    /// How far above the last floor the feet may touch a slope.
    fn climb(&self, search: &Search, grade: f32) -> f32 {
        self.figure.radius + search.stride * grade
    }

    /// Whether a contact that is not walkable is on a steep face within reach.
    fn is_climbed(&self, solid: &Solid, gap: &Gap, search: &Search) -> bool {
        gap.normal.z >= self.figure.climbable_on(solid)
            && !is_light(solid)
            && gap.point.z - search.level <= self.climb(search, grade(gap.normal.z)).max(search.range)
            && self.is_on_slope(solid, gap.point, gap.normal)
    }

    fn bears(&self, solid: &Solid, gap: &Gap, search: &Search) -> bool {
        if (gap.point.z - search.level).abs() > search.range + STEP_SLACK_M {
            return false;
        }
        if is_light(solid) && gap.point.z > search.level + KICKED_FROM_M {
            return false;
        }
        let is_new = self.kept_floor.is_some_and(|floor| floor != solid.body);
        if is_new && solid.is_loose() && gap.point.z > search.level + CONTACT_M {
            return false;
        }
        if gap.normal.z >= self.figure.walkable {
            return true;
        }
        gap.normal.z >= search.edges
            && !matches!(solid.form, Form::Ground(_))
            && self.has_tread(gap, search.level.min(gap.point.z) + self.figure.step_height + STEP_SLACK_M)
    }

    /// Whether there is walkable ground just behind an edge, no higher than `top`. That tells a step from a steep
    /// slope, and from the trim on a wall, however either is cut into pieces.
    fn has_tread(&self, edge: &Gap, top: f32) -> bool {
        let radius = TOE_M.min(0.5 * self.figure.radius);
        let outward = edge.normal.with_z(0.0).normalize_or_zero();
        let toe = Capsule::sphere((edge.point - outward * (TOE_INSET * radius)).with_z(top + radius), radius);
        let mut lowest = edge.point.z - radius;
        let mut column = toe.bounds();
        column.min.z = lowest - radius;
        let mut is_tread = false;
        for (_, solid) in self.supports(column) {
            match self.lower(toe, lowest, solid) {
                Landing::StartsInside => return false,
                Landing::Misses => {}
                Landing::At(z, gap) => {
                    lowest = z;
                    is_tread = gap.normal.z >= self.figure.climbable_on(solid) || gap.normal.dot(outward) < 0.0;
                }
            }
        }
        is_tread
    }

    /// Lowers a sphere until it meets a solid or its centre passes `lowest`.
    ///
    /// The distance is convex along the way, so Newton's method never overshoots, and a face takes one round.
    #[inline]
    fn lower(&self, mut sphere: Capsule, lowest: f32, solid: &Solid) -> Landing {
        for round in 0..MAX_DROP_ROUNDS {
            let gap = self.gap(solid, &sphere);
            if round == 0 && gap.distance < -CONTACT_M {
                return Landing::StartsInside;
            }
            if gap.normal.z < BESIDE {
                break;
            }
            sphere.center.z -= gap.distance / gap.normal.z;
            if sphere.center.z <= lowest {
                break;
            }
            // A point straight below stays the nearest all the way down.
            if gap.distance < CONTACT_M || gap.normal.z >= 1.0 || matches!(solid.form, Form::Ground(_)) {
                return Landing::At(sphere.center.z, gap);
            }
        }
        Landing::Misses
    }
}

fn is_light(solid: &Solid) -> bool {
    matches!(solid.role, Role::Moving { share } if share < 0.5)
}
