//! Turning a corridor of polygons into a taut line.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::view::{INSET_M, Node, Place, View};

/// Each round cuts across what corners it can, and pulls the line taut again.
const ROUNDS: u32 = 3;
/// A short cut is sought past this many corners that are out of sight.
const MOST_MISSES: usize = 3;
/// A corner is moved off its wall by this share of a cell, which is as near as a polygon's corner may be to it.
const CORNER_CELLS: f64 = 0.71;

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// On the floor. There is one for each turn, and for each change of slope.
    pub points: Vec<DVec3>,
    /// The places and serial numbers of the tiles on the way, each with the first point that lies in or after it.
    pub tiles: Vec<(IVec2, u64, usize)>,
    /// If not, it ends as near to its aim as it could.
    pub is_complete: bool,
}

impl Route {
    pub fn through(view: &mut View, mut corridor: Vec<Node>, ends: [Place; 2], is_complete: bool) -> Self {
        let mut corners = funnel(view, &corridor, ends);
        for _ in 0..ROUNDS {
            let Some(straighter) = cut_across(view, &corners).filter(|straighter| *straighter != corridor) else {
                break;
            };
            corridor = straighter;
            corners = funnel(view, &corridor, ends);
        }
        drop_grazed(view, &mut corners);
        keep_off_walls(view, &mut corners);
        let mut route = Self { points: vec![view.lift(ends[0])], tiles: Vec::new(), is_complete };
        corners.windows(2).for_each(|leg| route.add_leg(view, leg[0], leg[1]));
        route
    }

    fn add_leg(&mut self, view: &mut View, from: Place, to: Place) {
        let mut heights = vec![view.lift(from)];
        view.trace(from, to.point, |view, node, _, exit| {
            heights.push(view.polygon(node).lift(from.point.lerp(to.point, exit)));
            let (place, serial) = view.tile_of(node);
            if self.tiles.last().is_none_or(|last| last.0 != place) {
                self.tiles.push((place, serial, self.points.len()));
            }
        });
        heights.push(view.lift(to));
        simplify(&heights, 2.0 * f64::from(view.gauge.tolerance), &mut self.points);
    }
}

/// Adds the points of a straight leg, but its first, that its heights need (Douglas and Peucker 1973).
fn simplify(leg: &[DVec3], tolerance: f64, points: &mut Vec<DVec3>) {
    let (first, last) = (leg[0], leg[leg.len() - 1]);
    let length = first.xy().distance(last.xy()).max(f64::MIN_POSITIVE);
    let error = |at: usize| (first.lerp(last, first.xy().distance(leg[at].xy()) / length).z - leg[at].z).abs();
    match (1..leg.len() - 1).max_by(|&a, &b| error(a).total_cmp(&error(b))).filter(|&worst| error(worst) > tolerance) {
        Some(worst) => [&leg[..=worst], &leg[worst..]].into_iter().for_each(|half| simplify(half, tolerance, points)),
        None => points.push(last),
    }
}

/// The shortest line through a corridor (Lee and Preparata 1984).
fn funnel(view: &View, corridor: &[Node], [start, end]: [Place; 2]) -> Vec<Place> {
    // The right end of each portal, and then the left.
    let portal = |two: &[Node]| {
        let (from, to) = (view.polygon(two[0]), view.polygon(two[1]));
        let [low, high] = from.portal(&to);
        let is_low_right = (to.center() - from.center()).perp_dot(high - low) > 0.0;
        if is_low_right { [low, high] } else { [high, low] }.map(|point| Place { node: two[1], point })
    };
    let portals: Vec<_> = corridor.windows(2).map(portal).chain([[end; 2]]).collect();
    let (mut corners, mut apex, mut next) = (vec![start], start.point, 0);
    let mut sides = [None::<usize>; 2];
    'portals: while next < portals.len() {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let inward =
                |of: usize, at: usize| sign * (portals[at][of].point - apex).perp_dot(portals[next][side].point - apex);
            if sides[side].is_some_and(|at| inward(side, at) < 0.0) {
                continue;
            }
            if let Some(at) = sides[1 - side].filter(|&at| at < next && inward(1 - side, at) > 0.0) {
                corners.push(portals[at][1 - side]);
                (apex, next, sides) = (portals[at][1 - side].point, at + 1, [None; 2]);
                continue 'portals;
            }
            sides[side] = Some(next);
        }
        next += 1;
    }
    corners.push(end);
    corners
}

/// The cost of a straight leg, if there is one. Its polygons are added to `corridor`.
fn leg(view: &mut View, from: Place, to: Place, corridor: &mut Vec<Node>) -> Option<f64> {
    let mut cost = 0.0;
    let last = view.trace(from, to.point, |view, node, entry, exit| {
        cost += view.cost(node) * (exit - entry);
        corridor.push(node);
    })?;
    if last != to.node {
        // A corner lies on the edge between two polygons.
        let mut beside = Vec::new();
        view.neighbours(last, 0..4, &mut beside);
        beside.contains(&to.node).then(|| corridor.push(to.node))?;
    }
    Some(cost * from.point.distance(to.point))
}

/// The corridor of a line that leaves out the corners which it can at no cost.
fn cut_across(view: &mut View, corners: &[Place]) -> Option<Vec<Node>> {
    let (mut costs, mut spare) = (vec![0.0], Vec::new());
    for two in corners.windows(2) {
        costs.push(costs[costs.len() - 1] + leg(view, two[0], two[1], &mut spare)?);
    }
    let (mut nodes, mut from) = (Vec::new(), 0);
    while from + 1 < corners.len() {
        let mut saves = |to: usize| {
            spare.clear();
            leg(view, corners[from], corners[to], &mut spare)
                .is_some_and(|cost| cost <= costs[to] - costs[from] + INSET_M)
        };
        let mut best = if from == 0 && saves(corners.len() - 1) { corners.len() - 1 } else { from + 1 };
        let mut to = best + 1;
        while to < corners.len() && to <= best + MOST_MISSES {
            best = if saves(to) { to } else { best };
            to += 1;
        }
        leg(view, corners[from], corners[best], &mut nodes)?;
        from = best;
    }
    let mut corridor: Vec<Node> = Vec::with_capacity(nodes.len());
    for node in nodes {
        // A leg may begin by stepping back.
        corridor.truncate(
            corridor
                .iter()
                .rev()
                .take(8)
                .position(|&old| old == node)
                .map_or(corridor.len(), |back| corridor.len() - back - 1),
        );
        corridor.push(node);
    }
    Some(corridor)
}

/// A line that passes within the inset of a portal's end gets a corner there, though no wall may be near.
fn drop_grazed(view: &mut View, corners: &mut Vec<Place>) {
    for at in (1..corners.len() - 1).rev() {
        let [before, corner, after] = [corners[at - 1], corners[at], corners[at + 1]];
        let aside = (after.point - before.point).normalize_or_zero().perp_dot(corner.point - before.point);
        if aside.abs() < 2.0 * INSET_M && leg(view, before, after, &mut Vec::new()).is_some() {
            corners.remove(at);
        }
    }
}

fn keep_off_walls(view: &mut View, corners: &mut [Place]) {
    let (shift, mut spare) = (CORNER_CELLS * f64::from(view.gauge.cell), Vec::new());
    for at in 1..corners.len() - 1 {
        let [before, corner, after] = [corners[at - 1], corners[at], corners[at + 1]];
        let away = |other: Place| (corner.point - other.point).normalize_or_zero();
        let outward: DVec2 = (away(before) + away(after)).normalize_or_zero();
        let moved = [1.0, 0.5].into_iter().find_map(|share| {
            let point = corner.point + outward * (share * shift);
            let moved = Place { node: view.trace(corner, point, |_, _, _, _| {})?, point };
            leg(view, before, moved, &mut spare).and(leg(view, moved, after, &mut spare)).map(|_| moved)
        });
        corners[at] = moved.unwrap_or(corner);
    }
}
