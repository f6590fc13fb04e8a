//! Finds the nearest way out for a character that is deep inside something static.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Surroundings;
use super::neighbourhood::{Neighbourhood, Seeker};
use super::solid::{Capsule, Role};

pub(super) const RESCUE_M_PER_S: f32 = 3.2;
/// Shallower overlaps, in radii, are left by sliding out.
const TRAPPED_RADII: f32 = 0.75;
/// How deep the feet of a free character may be, in radii, and the rest of it, in metres.
const FREE_FEET_RADII: f32 = 0.5;
const FREE_M: f32 = 0.01;
const FURTHEST_M: f32 = 8192.0;
/// A way that leads through some other body counts as this many times longer.
const TRESPASS_FACTOR: f32 = 8.0;
const MAX_CAPTORS: usize = 16;

const WAYS: [Vec3; 10] = [
    Vec3::Z,
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0),
    Vec3::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0),
    Vec3::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0),
    Vec3::new(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0),
    Vec3::NEG_Z,
];

/// How a character would lie at some spot.
#[derive(Default)]
pub(super) struct Spot {
    pub is_blocked: bool,
    /// The bodies that it is deep inside.
    captors: [u32; MAX_CAPTORS],
    captor_count: usize,
    /// Out of the last of them, or zero.
    outward: Vec3,
}

/// How far a search for the way out has got.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ExitSearch {
    from: DVec3,
    way: usize,
    distance: f32,
    factor: f32,
    least_cost: f32,
    exit: Option<DVec3>,
}

impl Spot {
    pub fn is_trapped(&self) -> bool {
        self.captor_count > 0
    }

    fn captors(&self) -> &[u32] {
        &self.captors[..self.captor_count]
    }

    fn add_captor(&mut self, body: u32) {
        self.is_blocked = true;
        if self.captor_count < MAX_CAPTORS && !self.captors().contains(&body) {
            self.captors[self.captor_count] = body;
            self.captor_count += 1;
        }
    }
}

impl Neighbourhood {
    pub fn examine(&mut self, position: DVec3, seeker: &Seeker, around: &impl Surroundings) -> Spot {
        let (half_segment, radius) = (seeker.figure.half_segment, seeker.figure.radius);
        let capsule = Capsule { center: self.center_on(position), half_segment, radius };
        let bounds = capsule.bounds();
        self.look(&bounds, Vec3::ZERO, seeker, around);
        let mut spot = Spot::default();
        for solid in self.near.iter().filter(|solid| solid.role == Role::Fixed && solid.bounds.overlaps(&bounds)) {
            if !around.has_work_left() {
                break;
            }
            let gap = solid.gap(&capsule, self.origin, around);
            let is_underfoot = gap.normal.z >= seeker.figure.walkable;
            spot.is_blocked |= -gap.distance > if is_underfoot { FREE_FEET_RADII * radius } else { FREE_M };
            if -gap.distance > TRAPPED_RADII * radius {
                spot.add_captor(solid.body);
                spot.outward = gap.normal;
            }
        }
        if around.has_refused() {
            return Spot::default();
        }
        self.enclosing(capsule.center, false, around).for_each(|body| spot.add_captor(body));
        spot
    }

    /// The nearest free spot to a character that is trapped at `from`. A search that is refused its work goes on in the
    /// next call.
    pub fn find_exit(
        &mut self,
        from: DVec3,
        trap: &Spot,
        seeker: &Seeker,
        around: &impl Surroundings,
    ) -> Option<DVec3> {
        let (limits, begun) = (around.bounds(), self.exit_search.take().filter(|search| search.from == from));
        let mut search = begun.unwrap_or(ExitSearch {
            from,
            way: 0,
            distance: 0.0,
            factor: 1.0,
            least_cost: FURTHEST_M,
            exit: None,
        });
        while let Some(way) = WAYS.into_iter().chain(trap.outward.try_normalize()).nth(search.way) {
            let distance = search.distance + (0.5 * seeker.figure.radius).max(search.distance / 16.0);
            let position = from + (way * distance).as_dvec3();
            let is_inside =
                position.as_vec3().clamp(limits.min, limits.max).truncate() == position.as_vec3().truncate();
            if distance * search.factor >= search.least_cost || !is_inside {
                (search.way, search.distance, search.factor) = (search.way + 1, 0.0, 1.0);
                continue;
            }
            let spot = self.examine(position, seeker, around);
            if around.has_refused() {
                self.exit_search = Some(search);
                return None;
            } else if !spot.is_blocked {
                (search.least_cost, search.exit) = (distance * search.factor, Some(position));
            } else if spot.captors().iter().any(|body| !trap.captors().contains(body)) {
                search.factor = TRESPASS_FACTOR;
            }
            search.distance = distance;
        }
        search.exit
    }
}
