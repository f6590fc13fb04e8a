//! The mesh as one walker sees it: convex polygons, their neighbours, and straight lines over them.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::mesh::{Freshness, Mesh, Zones};
use super::profile::{Class, Gauge, TILE_M};
use super::tile::{Rect, Tile};
use crate::collision::Ray;
use crate::math::Aabb;
use crate::physics::QueryFilter;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Points are kept this far inside their polygons, so that no line runs exactly through a corner.
pub(super) const INSET_M: f64 = 1.0e-3;
/// The work of looking at a polygon's neighbours, and of a line of sight.
const POLYGON_WORK: u64 = 3;
const SIGHT_WORK: u64 = 30;
/// After this much, which takes about four seconds, a view takes in no more tiles.
const MOST_WORK: u64 = 100_000_000;

/// Who is walking.
#[derive(Clone, Debug)]
pub(super) struct Walker {
    pub class: Class,
    pub kind: usize,
    /// In order.
    pub barred: Arc<[u32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    slot: u32,
    rect: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub node: Node,
    pub point: DVec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Polygon {
    pub min: DVec2,
    pub max: DVec2,
    z: f64,
    gradient: DVec2,
}

impl Polygon {
    #[inline]
    pub fn of(place: IVec2, rect: &Rect, gauge: &Gauge) -> Self {
        let corner =
            |[x, y]: [u8; 2]| (place * gauge.cells + IVec2::new(x.into(), y.into())).as_dvec2() * gauge.exact_cell;
        Self { min: corner(rect.min), max: corner(rect.max), z: rect.z.into(), gradient: rect.gradient.as_dvec2() }
    }

    pub fn lift(&self, point: DVec2) -> DVec3 {
        point.extend(self.z + self.gradient.dot(point - self.min))
    }

    pub fn nearest(&self, point: DVec2) -> DVec2 {
        point.max(self.min + INSET_M).min(self.max - INSET_M)
    }

    pub fn center(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// The lower and the upper end of the edge that it shares with a neighbour, a little short of the corners.
    pub fn portal(&self, other: &Self) -> [DVec2; 2] {
        let (low, high) = (self.min.max(other.min), self.max.min(other.max));
        let inset = if high.x > low.x { DVec2::X } else { DVec2::Y } * INSET_M;
        [low + inset, high - inset]
    }
}

struct Slot {
    place: IVec2,
    tile: Arc<Tile>,
    /// The number of its first polygon.
    first: usize,
}

/// Keeps each tile as it first saw it.
pub(super) struct View {
    pub mesh: Arc<Mesh>,
    pub walker: Walker,
    pub gauge: Gauge,
    /// A tile that is missing is a wall.
    freshness: Freshness,
    /// The walker may leave a barred zone that it is in.
    pub own_zone: Option<u32>,
    pub zones: Arc<Zones>,
    bounds: Aabb,
    slots: Vec<Slot>,
    places: FxHashMap<IVec2, Option<u32>>,
    pub polygons: usize,
    pub bytes: usize,
    pub work: u64,
}

impl View {
    pub fn new(mesh: &Arc<Mesh>, walker: Walker, freshness: Freshness) -> Self {
        let (zones, bounds, gauge) = (mesh.zones.read().clone(), mesh.world.settings().bounds, walker.class.gauge());
        let (slots, places, own_zone, polygons, bytes, work) = Default::default();
        Self {
            mesh: mesh.clone(),
            walker,
            gauge,
            freshness,
            own_zone,
            zones,
            bounds,
            slots,
            places,
            polygons,
            bytes,
            work,
        }
    }

    fn slot(&mut self, place: IVec2) -> Option<u32> {
        *self.places.entry(place).or_insert_with(|| {
            let (corner, key) = (place.as_dvec2() * TILE_M, (self.walker.class, place));
            let (low, high) = (self.bounds.min.xy().as_dvec2(), self.bounds.max.xy().as_dvec2());
            (corner.cmplt(high) & (corner + TILE_M).cmpgt(low)).all().then_some(())?;
            (self.work < MOST_WORK).then_some(())?;
            let tile = self.mesh.tile(key, self.freshness, &mut self.work)?;
            let first = self.polygons;
            (self.polygons, self.bytes) = (first + tile.rects.len(), self.bytes + tile.memory_bytes());
            self.slots.push(Slot { place, tile, first });
            Some(self.slots.len() as u32 - 1)
        })
    }

    pub fn tile_count(&self) -> usize {
        self.slots.len()
    }

    /// Below `polygons`.
    pub fn number(&self, node: Node) -> usize {
        self.slots[node.slot as usize].first + node.rect as usize
    }

    /// Its tile's place and serial number.
    pub fn tile_of(&self, node: Node) -> (IVec2, u64) {
        let Slot { place, tile, .. } = &self.slots[node.slot as usize];
        (*place, tile.serial)
    }

    #[inline]
    pub fn polygon(&self, node: Node) -> Polygon {
        let Slot { place, tile, .. } = &self.slots[node.slot as usize];
        Polygon::of(*place, &tile.rects[node.rect as usize], &self.gauge)
    }

    pub fn lift(&self, place: Place) -> DVec3 {
        self.polygon(place.node).lift(place.point)
    }

    /// Of a metre there.
    pub fn cost(&self, node: Node) -> f64 {
        let tile = &self.slots[node.slot as usize].tile;
        tile.costs(&tile.rects[node.rect as usize])[self.walker.kind].into()
    }

    pub fn is_barred(&self, node: Node) -> bool {
        !self.walker.barred.is_empty() && self.is_barred_at(self.polygon(node).center())
    }

    pub fn is_barred_at(&self, point: DVec2) -> bool {
        self.zones
            .at(point)
            .is_some_and(|zone| Some(zone) != self.own_zone && self.walker.barred.binary_search(&zone).is_ok())
    }

    /// Fills `found` with a polygon's neighbours on some sides.
    pub fn neighbours(&mut self, node: Node, sides: std::ops::Range<usize>, found: &mut Vec<Node>) {
        let Slot { place, tile, .. } = &self.slots[node.slot as usize];
        let (place, own) = (*place, tile.rects[node.rect as usize]);
        found.clear();
        let links = tile.links_of(node.rect as usize).iter().filter(|link| sides.contains(&link.0.into()));
        found.extend(links.map(|link| Node { rect: link.1.into(), ..node }));
        self.work += POLYGON_WORK;
        for side in sides {
            let is_on_rim =
                if side < 2 { i32::from(own.max[side]) == self.gauge.cells } else { own.min[side - 2] == 0 };
            let Some(slot) = is_on_rim.then(|| self.slot(place + SIDES[side])).flatten() else { continue };
            let (tile, along, polygon) = (&self.slots[slot as usize].tile, 1 - side % 2, self.polygon(node));
            // An open floor has a floor within a step on each side, and open floors lie further apart than this.
            let most_rise = f64::from(self.gauge.step + 2.0 * self.gauge.tolerance);
            for &rect in &tile.rims[(side + 2) % 4] {
                let (other, node) = (&tile.rects[usize::from(rect)], Node { slot, rect: rect.into() });
                if other.min[along] < own.max[along] && own.min[along] < other.max[along] {
                    let other = self.polygon(node);
                    let [end, _] = polygon.portal(&other);
                    found.extend(((polygon.lift(end).z - other.lift(end).z).abs() <= most_rise).then_some(node));
                }
            }
        }
    }

    /// The place that `measure` finds least, if that is within `reach`. It must be no less than the level distance.
    pub fn locate(&mut self, point: DVec2, reach: f64, measure: impl Fn(DVec3) -> f64) -> Option<Place> {
        let [low, high] = [point - reach, point + reach].map(|corner| (corner / TILE_M).floor().as_ivec2());
        let gap = |place: IVec2| {
            let corner = place.as_dvec2() * TILE_M;
            point.distance(point.clamp(corner, corner + TILE_M))
        };
        let mut places: Vec<_> =
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))).collect();
        places.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let (mut least, mut best) = (reach, None);
        for place in places {
            let Some(slot) = (gap(place) <= least).then(|| self.slot(place)).flatten() else { continue };
            let (rects, per_metre) = (&self.slots[slot as usize].tile.rects, f64::from(self.gauge.cells) / TILE_M);
            let local = ((point - place.as_dvec2() * TILE_M) * per_metre).as_vec2();
            // They are in the order of their lowest rows, and none crosses the middle.
            let (half, lowest) = (self.gauge.cells as u8 / 2, f64::from(local.y) - least * per_metre);
            let first = if lowest > half.into() { rects.partition_point(|rect| rect.min[1] < half) } else { 0 };
            self.work += rects.len() as u64 / 16;
            for (rect, cells) in (0..).zip(rects).skip(first) {
                if f64::from(f32::from(cells.min[1]) - local.y) > least * per_metre {
                    break;
                }
                let [min, max] = [cells.min, cells.max].map(|corner| glam::Vec2::from(corner.map(f32::from)));
                if f64::from((min - local).max(local - max).max_element()) > least * per_metre {
                    continue;
                }
                let (node, polygon) = (Node { slot, rect }, Polygon::of(place, cells, &self.gauge));
                let point = polygon.nearest(point);
                let distance = measure(polygon.lift(point));
                if distance <= least && self.cost(node).is_finite() {
                    (least, best) = (distance, Some(Place { node, point }));
                }
            }
        }
        best
    }

    /// The floor that a point stands on or hangs over. Height above a floor counts for less than depth below one.
    pub fn floor_near(&mut self, point: DVec3, reach: f64) -> Option<Place> {
        const ABOVE_SHARE: f64 = 0.3;
        let step = f64::from(self.gauge.step);
        self.locate(point.xy(), reach, |at| {
            let above = point.z - at.z;
            (point - at).with_z((ABOVE_SHARE * above.abs()).max(-above - 0.5 * step)).length()
        })
    }

    /// Follows a straight line, unless it leaves the mesh. `visit` gets each polygon, and the shares of the way at which
    /// the line enters and leaves it.
    pub fn trace(&mut self, from: Place, to: DVec2, mut visit: impl FnMut(&Self, Node, f64, f64)) -> Option<Node> {
        let (way, mut node, mut entry, mut beyond) = (to - from.point, from.node, 0.0, Vec::new());
        loop {
            let Polygon { min, max, .. } = self.polygon(node);
            let walls = DVec2::select(way.cmpgt(DVec2::ZERO), max, min) - from.point;
            let shares = DVec2::select(way.cmpeq(DVec2::ZERO), DVec2::INFINITY, walls / way);
            let (axis, exit) = (usize::from(shares.y < shares.x), shares.min_element().max(entry));
            visit(self, node, entry, exit.min(1.0));
            if exit >= 1.0 - 1.0e-9 {
                return Some(node);
            }
            let (side, at) = (axis + if way[axis] > 0.0 { 0 } else { 2 }, (from.point + way * exit)[1 - axis]);
            self.neighbours(node, side..side + 1, &mut beyond);
            node = beyond.iter().copied().find(|&next| {
                let Polygon { min, max, .. } = self.polygon(next);
                (min[1 - axis] - 1.0e-7..=max[1 - axis] + 1.0e-7).contains(&at)
                    && self.cost(next).is_finite()
                    && !self.is_barred(next)
            })?;
            entry = exit;
        }
    }

    /// Whether a straight line leads to a point, and not to another level.
    pub fn leads_to(&mut self, from: Place, to: DVec3) -> bool {
        let Some(node) = self.trace(from, to.xy(), |_, _, _, _| {}) else { return false };
        (self.polygon(node).lift(to.xy()).z - to.z).abs() < 0.5 * f64::from(self.gauge.height)
    }

    /// Whether nothing static stands between two points.
    pub fn sees(&mut self, from: DVec3, to: DVec3) -> bool {
        self.work += SIGHT_WORK;
        self.mesh
            .world
            .is_in_sight(&Ray::new(from, to), &QueryFilter { mask: self.mesh.mask, ..QueryFilter::default() })
    }
}
