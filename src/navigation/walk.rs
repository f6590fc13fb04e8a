//! Following one route: which corner is next, and how fast to go for it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::profile::Gauge;
use super::route::Route;
use super::task::AgentDef;
use super::view::{Place, View};

/// A character takes about this long to follow its steering.
pub(super) const LAG_S: f64 = 0.05;
/// A turn is taken at no more than this speed across the way, which that lag carries about 10 cm wide.
const SIDEWAYS_M_PER_S: f64 = 2.0;
/// The sine of the least turn that is a corner.
const LEAST_TURN: f64 = 0.3;

#[derive(Debug)]
pub(super) struct Walk {
    pub route: Route,
    /// The point that is next.
    pub next: usize,
    /// The length from each point to the end.
    rest: Vec<f64>,
    /// It has stepped aside since it last looked ahead.
    pub has_strayed: bool,
}

impl Walk {
    pub fn new(route: Route) -> Self {
        let mut rest = vec![0.0; route.points.len()];
        for at in (1..rest.len()).rev() {
            rest[at - 1] = rest[at] + route.points[at].distance(route.points[at - 1]);
        }
        Self { route, next: 1, rest, has_strayed: true }
    }

    pub fn end(&self) -> DVec3 {
        self.route.points[self.rest.len() - 1]
    }

    pub fn distance_left(&self, feet: DVec3) -> f64 {
        self.rest[self.next] + feet.xy().distance(self.route.points[self.next].xy())
    }

    pub fn is_at_end(&self, feet: DVec3, within: f64, gauge: &Gauge) -> bool {
        self.distance_left(feet) <= within && (feet.z - self.end().z).abs() <= within + 0.5 * f64::from(gauge.height)
    }

    /// Passes the corners that it has reached, or beyond which it can see.
    pub fn pass_corners(&mut self, feet: DVec3, stride: f64, view: &mut View) {
        let (cell, height) = (f64::from(view.gauge.cell), f64::from(view.gauge.height));
        let (mut place, has_strayed) = (None::<Option<Place>>, std::mem::take(&mut self.has_strayed));
        while let [corner, after, ..] = self.route.points[self.next..] {
            let (offset, way) = ((feet - corner).xy(), (after - corner).xy().normalize_or_zero());
            let is_level = (feet.z - corner.z).abs() < 0.5 * height + offset.length();
            let is_on_next_leg = offset.dot(way) > -0.5 * cell && offset.perp_dot(way).abs() < 0.5 * cell;
            let is_near = offset.length() < 2.0 * (stride + cell);
            let is_beside = offset.length() < 2.0 * cell || (is_near && offset.dot(way) > 0.0);
            // Where ground has costs, a short cut may be the dearer way.
            let is_passed = (is_level && is_near && is_on_next_leg)
                || ((is_beside || (has_strayed && (is_near || view.mesh.volumes.read().is_empty())))
                    && place
                        .get_or_insert_with(|| footing(view, feet))
                        .is_some_and(|place| view.leads_to(place, after)));
            if !is_passed {
                return;
            }
            self.next += 1;
        }
    }

    /// The most speed from which it can slow down for the corners ahead, and to `last_speed` at the end.
    pub fn safe_speed(&self, feet: DVec3, def: &AgentDef, speed: f64, last_speed: f64, seconds: f64) -> f64 {
        let (braking, mut most) = (f64::from(def.deceleration), speed);
        let (mut from, mut distance, mut heading) = (feet.xy(), 0.0, None::<DVec2>);
        // It may not have passed the place by the end of this step, but for the speed that is allowed there.
        let allowing = |distance: f64, speed: f64| {
            (speed * speed + 2.0 * braking * distance).sqrt().min((distance / (seconds + LAG_S)).max(speed))
        };
        for to in self.route.points[self.next..].iter().map(|point| point.xy()) {
            let (way, length) = (to - from).normalize_and_length();
            // Turns that follow closely add up.
            if let Some(before) = heading.filter(|_| length > 0.0) {
                let sine = if before.dot(way) < 0.0 { 1.0 } else { before.perp_dot(way).abs() };
                let turning = if sine > LEAST_TURN { f64::from(def.turn_speed) } else { speed };
                most = most.min(allowing(distance, turning.min(SIDEWAYS_M_PER_S / sine)));
            }
            heading = if length > speed * seconds || heading.is_none() { Some(way) } else { heading };
            (from, distance) = (to, distance + length);
            if allowing(distance, 0.0) >= most {
                return most;
            }
        }
        most.min(allowing(distance, last_speed))
    }

    /// The way to where the route is after a stride, or to an earlier corner if that would cut it by too much.
    pub fn stride(&self, feet: DVec3, stride: f64, cell: f64) -> DVec2 {
        let points = &self.route.points[self.next..];
        let (mut from, mut left, mut aim) = (feet.xy(), stride, DVec2::ZERO);
        for (passed, to) in points.iter().map(|point| point.xy()).enumerate() {
            let chord = from.move_towards(to, left) - feet.xy();
            let is_cut = |corner: &DVec3| (corner.xy() - feet.xy()).perp_dot(chord).abs() > 0.5 * cell * chord.length();
            if points[..passed].iter().any(is_cut) {
                break;
            }
            (aim, left, from) = (chord, left - from.distance(to), to);
            if left <= 0.0 {
                break;
            }
        }
        aim
    }
}

/// Where on the mesh a walker stands. One that leans on a wall is a little outside it.
pub(super) fn footing(view: &mut View, feet: DVec3) -> Option<Place> {
    view.floor_near(feet, f64::from(view.gauge.clearance + 0.3 * view.gauge.step))
}
