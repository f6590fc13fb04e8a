//! A* over polygons (Hart, Nilsson and Raphael 1968), which makes tiles as it comes to them and can be paused.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::profile::PathStatus;
use super::route::Route;
use super::view::{Node, Place, Polygon, View};
use crate::math::Aabb;

/// A search gives up once it holds more tiles or memory than this.
const MOST_TILES: usize = 4096;
const MOST_BYTES: usize = 64 << 20;
/// The distance that is left counts for this much, which spares most of the search among near ties.
const GREED: f64 = 1.03;
/// A start or a goal may be this far from the mesh, beyond the walker's radius.
const REACH_M: f64 = 1.2;
/// A search that may fall short stops after this many polygons that brought it no nearer.
const PATIENCE: u32 = 200;
const PATIENCE_IN_FLIGHT: u32 = 3000;
/// One who hides does so no nearer than this, and runs no further than that if there is no cover.
const HIDING_M: [f64; 2] = [3.0, 30.0];
/// Eyes are at this share of a walker's height.
pub(super) const EYE_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    At(DVec3),
    /// Or else as near to it as can be.
    Toward(DVec3),
    /// The same, but the end must be in a box.
    Within(DVec3, Aabb),
    Away {
        from: DVec3,
        distance: f64,
    },
    /// From these eyes.
    Hidden(DVec3),
}

pub(super) type Outcome = Result<Route, PathStatus>;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// Where the way enters the polygon, and whence. The start comes from itself.
    entry: Option<Place>,
    cost: f32,
    is_closed: bool,
    is_flooded: bool,
}

pub(super) struct Search {
    pub view: View,
    from: DVec3,
    aim: Aim,
    start: Option<Place>,
    goal: Option<Place>,
    visits: Vec<Visit>,
    /// By the bits of their estimates, which are not negative.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    opened: Vec<Node>,
    /// Spreads from the goal until it meets the search, so that a shut room is found out without searching the world.
    flood: VecDeque<Node>,
    /// The end that falls least short so far, by how much, and how many polygons ago it was found.
    best: Option<(Place, f64)>,
    idle: u32,
    /// Whether the search, and whether the flood, has come to a barred zone.
    met_bar: [bool; 2],
    beside: Vec<Node>,
}

impl Search {
    pub fn new(mut view: View, from: DVec3, aim: Aim) -> Self {
        view.own_zone = view.zones.at(from.xy());
        let (start, goal, visits, open, opened, flood, best, idle, met_bar, beside) = Default::default();
        Self { view, from, aim, start, goal, visits, open, opened, flood, best, idle, met_bar, beside }
    }

    /// Goes on until it is done, or its view has done this much work in all.
    pub fn advance(&mut self, work: u64) -> Option<Outcome> {
        if self.start.is_none()
            && let Err(failure) = self.begin()
        {
            return Some(Err(failure));
        }
        while self.view.work < work {
            let bytes = self.view.bytes + self.view.polygons * size_of::<Visit>();
            let patience = if self.point().is_some() { PATIENCE } else { PATIENCE_IN_FLIGHT };
            let is_spent = self.view.tile_count() > MOST_TILES || bytes > MOST_BYTES;
            let next = self.open.pop().filter(|_| !is_spent && (self.goal.is_some() || self.idle < patience));
            let Some(Reverse((_, opened))) = next else { return Some(self.settle(0)) };
            let node = self.opened[opened as usize];
            if std::mem::replace(&mut self.visit(node).is_closed, true) {
                continue;
            }
            if let Some(end) = self.end_in(node) {
                return Some(Ok(self.route_to(end, true)));
            }
            self.expand(node);
            if self.opened.len().is_multiple_of(2) && self.spread_flood() {
                self.goal = None;
                if matches!(self.aim, Aim::At(_)) {
                    return Some(self.settle(1));
                }
            }
        }
        None
    }

    fn point(&self) -> Option<DVec3> {
        match self.aim {
            Aim::At(point) | Aim::Toward(point) | Aim::Within(point, _) => Some(point),
            Aim::Away { .. } | Aim::Hidden(_) => None,
        }
    }

    fn begin(&mut self) -> Result<(), PathStatus> {
        let reach = REACH_M + f64::from(self.view.gauge.clearance);
        let start = self.view.floor_near(self.from, reach).ok_or(PathStatus::InvalidStart)?;
        self.start = Some(start);
        self.goal = match self.aim {
            Aim::At(point) => Some(self.view.floor_near(point, reach).ok_or(PathStatus::InvalidGoal)?),
            Aim::Toward(point) => self.view.floor_near(point, reach),
            Aim::Within(point, bounds) => self.view.locate(point.xy(), reach, |at| match holds(&bounds, at) {
                true => ((at - point) * DVec3::new(1.0, 1.0, 0.01)).length(),
                false => f64::INFINITY,
            }),
            Aim::Away { .. } | Aim::Hidden(_) => None,
        };
        if self.goal.take_if(|goal| self.view.is_barred(goal.node)).is_some() {
            if matches!(self.aim, Aim::At(_)) {
                return Err(PathStatus::Barred);
            }
            self.met_bar[0] = true;
        }
        if let Some(goal) = self.goal {
            self.visit(goal.node).is_flooded = true;
            self.flood.push_back(goal.node);
        }
        self.reach(start.node, start, 0.0);
        Ok(())
    }

    fn visit(&mut self, node: Node) -> &mut Visit {
        self.visits.resize(self.view.polygons, Visit::default());
        &mut self.visits[self.view.number(node)]
    }

    fn reach(&mut self, node: Node, entry: Place, cost: f64) {
        let visit = self.visit(node);
        if visit.is_closed || (visit.entry.is_some() && visit.cost <= cost as f32) {
            return;
        }
        (visit.entry, visit.cost) = (Some(entry), cost as f32);
        if visit.is_flooded {
            self.flood.clear();
        }
        let at = self.view.polygon(node).lift(entry.point);
        let left = match self.aim {
            Aim::At(point) | Aim::Toward(point) | Aim::Within(point, _) => match self.goal {
                Some(goal) => {
                    self.view.lift(goal).distance(at) * if goal.node == node { self.view.cost(node) } else { GREED }
                }
                None => GREED * point.distance(at),
            },
            Aim::Away { from, distance } => GREED * (distance - from.distance(at)).max(0.0),
            Aim::Hidden(eyes) => 0.5 * (HIDING_M[1] - eyes.distance(at)).max(0.0),
        };
        self.open.push(Reverse((((cost + left) as f32).to_bits(), self.opened.len() as u32)));
        self.opened.push(node);
    }

    fn expand(&mut self, node: Node) {
        let Visit { entry: Some(Place { point, .. }), cost, .. } = *self.visit(node) else { return };
        let (polygon, price, mut beside) =
            (self.view.polygon(node), self.view.cost(node), std::mem::take(&mut self.beside));
        let toward = match self.aim {
            Aim::At(aim) | Aim::Toward(aim) | Aim::Within(aim, _) => self.goal.map_or(aim.xy(), |goal| goal.point),
            Aim::Away { from, .. } | Aim::Hidden(from) => point + (point - from.xy()).normalize_or(DVec2::X) * 100.0,
        };
        self.view.neighbours(node, 0..4, &mut beside);
        self.view.work += beside.len() as u64;
        for &next in &beside {
            if self.may_enter(next, 0) {
                let crossing = crossing(polygon.portal(&self.view.polygon(next)), point, toward);
                let length = polygon.lift(point).distance(polygon.lift(crossing));
                self.reach(next, Place { node, point: crossing }, f64::from(cost) + price * length);
            }
        }
        self.beside = beside;
    }

    fn may_enter(&mut self, node: Node, who: usize) -> bool {
        let is_barred = self.view.is_barred(node);
        self.met_bar[who] |= is_barred;
        !is_barred && self.view.cost(node).is_finite()
    }

    /// Says whether it has just run dry.
    fn spread_flood(&mut self) -> bool {
        let Some(node) = self.flood.pop_front() else { return false };
        let mut beside = Vec::new();
        self.view.neighbours(node, 0..4, &mut beside);
        for next in beside {
            if self.visit(next).entry.is_some() {
                self.flood.clear();
                return false;
            }
            if self.may_enter(next, 1) && !std::mem::replace(&mut self.visit(next).is_flooded, true) {
                self.flood.push_back(next);
            }
        }
        self.flood.is_empty()
    }

    /// The place in a polygon that meets the aim. If there is none, the best one there is noted.
    fn end_in(&mut self, node: Node) -> Option<Place> {
        if self.goal.is_some_and(|goal| goal.node == node) {
            return self.goal;
        }
        let (polygon, entry) = (self.view.polygon(node), self.visit(node).entry?.point);
        let (point, shortfall) = match self.aim {
            Aim::At(_) => return None,
            Aim::Toward(aim) | Aim::Within(aim, _) => {
                let at = polygon.lift(polygon.nearest(aim.xy()));
                let is_outside = matches!(self.aim, Aim::Within(_, bounds) if !holds(&bounds, at));
                (at.xy(), aim.distance(at) + if is_outside { OUTSIDE } else { 0.0 })
            }
            Aim::Away { from, distance } => {
                let straight =
                    polygon.nearest(from.xy() + (entry - from.xy()).normalize_or(DVec2::X) * (distance + 0.25));
                let point = if from.xy().distance(straight) >= distance { straight } else { farthest(&polygon, from) };
                (point, distance - from.xy().distance(point))
            }
            Aim::Hidden(eyes) => {
                let (at, gauge) = (polygon.lift(polygon.center()), self.view.gauge);
                let head = at + DVec3::Z * (EYE_SHARE * f64::from(gauge.height));
                let aside = (head - eyes).cross(DVec3::Z).normalize_or_zero() * f64::from(gauge.clearance);
                let is_hidden = eyes.distance(head) > HIDING_M[0]
                    && [head - aside, head + aside, head].into_iter().all(|to| !self.view.sees(eyes, to));
                (at.xy(), if is_hidden { -1.0 } else { (HIDING_M[1] - eyes.distance(at)).max(0.0) })
            }
        };
        self.idle += 1;
        if self.best.is_none_or(|(_, least)| shortfall < least) {
            (self.best, self.idle) = (Some((Place { node, point }, shortfall)), 0);
        }
        (shortfall < 0.0).then_some(Place { node, point })
    }

    fn settle(&mut self, who: usize) -> Outcome {
        match self.best.filter(|&(_, shortfall)| shortfall < OUTSIDE) {
            Some((end, _)) => Ok(self.route_to(end, false)),
            None if self.met_bar[who] => Err(PathStatus::Barred),
            None if matches!(self.aim, Aim::At(_)) => Err(PathStatus::Unreachable),
            None => Err(PathStatus::NoDestination),
        }
    }

    fn route_to(&mut self, end: Place, is_complete: bool) -> Route {
        let (mut corridor, mut node) = (vec![end.node], end.node);
        while let Some(entry) = self.visit(node).entry.filter(|entry| entry.node != node) {
            node = entry.node;
            corridor.push(node);
        }
        corridor.reverse();
        Route::through(&mut self.view, corridor, [self.start.unwrap_or(end), end], is_complete)
    }
}

/// Added to the shortfall of an end that will not do.
const OUTSIDE: f64 = 1.0e9;

fn holds(bounds: &Aabb, point: DVec3) -> bool {
    bounds.contains(&Aabb::of_points([point.as_vec3()]))
}

fn farthest(polygon: &Polygon, from: DVec3) -> DVec2 {
    polygon.nearest(DVec2::select(from.xy().cmplt(polygon.center()), polygon.max, polygon.min))
}

/// The point of a portal by which the way from one point to another is shortest.
fn crossing([low, high]: [DVec2; 2], from: DVec2, to: DVec2) -> DVec2 {
    let across = usize::from(low.y == high.y && low.x != high.x);
    let [before, after] = [from, to].map(|point| (point[across] - low[across]).abs());
    from.lerp(to, before / (before + after).max(f64::MIN_POSITIVE)).max(low).min(high)
}
