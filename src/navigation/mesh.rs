//! The tiles that have been asked for, and what they are made from besides the world.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec2, IVec2};
use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::profile::{Class, Volume, ZONE_M};
use super::tile::{Sources, Tile, reach_of};
use crate::math::Aabb;
use crate::physics::World;

pub(super) type TileKey = (Class, IVec2);

/// A number for each square of a grid whose corner is the origin, row by row.
#[derive(Debug, Default)]
pub(super) struct Zones {
    pub columns: usize,
    pub numbers: Vec<u32>,
}

impl Zones {
    pub fn at(&self, point: DVec2) -> Option<u32> {
        let square = (point / ZONE_M).as_uvec2();
        let is_inside = point.min_element() >= 0.0 && (square.x as usize) < self.columns;
        self.numbers.get(square.y as usize * self.columns + square.x as usize).copied().filter(|_| is_inside)
    }
}

#[derive(Debug, Default)]
struct Cache {
    tiles: FxHashMap<TileKey, Kept>,
    bytes: usize,
    uses: u64,
    /// The sum of all updates.
    seconds: f64,
}

#[derive(Debug)]
struct Kept {
    tile: Arc<Tile>,
    serial: u64,
    last_use: u64,
    /// When it was last compared with the world.
    checked: f64,
}

/// How old a tile may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Freshness {
    /// Any age, and none is made.
    Any,
    Recent,
    Current,
}

/// A recent tile was as the world was this long ago.
const RECENT_S: f64 = 0.9;

#[derive(Debug)]
pub(super) struct Mesh {
    pub world: Arc<World>,
    pub mask: u32,
    pub most_bytes: usize,
    pub volumes: RwLock<BTreeMap<u64, (Aabb, Arc<Volume>)>>,
    pub zones: RwLock<Arc<Zones>>,
    cache: Mutex<Cache>,
    serials: AtomicU64,
}

impl Mesh {
    pub fn new(world: Arc<World>, mask: u32, most_bytes: usize) -> Self {
        let (volumes, zones, cache, serials) = Default::default();
        Self { world, mask, most_bytes, volumes, zones, cache, serials }
    }

    pub fn pass_time(&self, seconds: f32) {
        self.cache.lock().seconds += f64::from(seconds);
    }

    /// A tile, if one that is fresh enough is at hand.
    fn peek(&self, key: TileKey, freshness: Freshness) -> Option<Arc<Tile>> {
        let Cache { tiles, uses, seconds, .. } = &mut *self.cache.lock();
        let kept = tiles.get_mut(&key)?;
        (*uses, kept.last_use) = (*uses + 1, *uses);
        let is_recent = freshness == Freshness::Recent && *seconds - kept.checked < RECENT_S;
        (is_recent || freshness == Freshness::Any).then(|| kept.tile.clone())
    }

    /// A tile's serial number, and whether it is recent.
    pub fn serial(&self, key: TileKey) -> Option<(u64, bool)> {
        let cache = self.cache.lock();
        cache.tiles.get(&key).map(|kept| (kept.serial, cache.seconds - kept.checked < RECENT_S))
    }

    pub fn tile(&self, key: TileKey, freshness: Freshness, work: &mut u64) -> Option<Arc<Tile>> {
        self.peek(key, freshness).or_else(|| (freshness != Freshness::Any).then(|| self.renew(key, work)))
    }

    fn renew(&self, key: TileKey, work: &mut u64) -> Arc<Tile> {
        let sources = self.sources(key, work);
        let tile = self.peek(key, Freshness::Any).filter(|tile| tile.is_made_from(&sources)).unwrap_or_else(|| {
            Arc::new(Tile::build(key.1, key.0.gauge(), sources, self.serials.fetch_add(1, Ordering::Relaxed), work))
        });
        let cache = &mut *self.cache.lock();
        let kept = Kept { tile: tile.clone(), serial: tile.serial, last_use: cache.uses, checked: cache.seconds };
        cache.bytes += tile.memory_bytes();
        cache.bytes -= cache.tiles.insert(key, kept).map_or(0, |old| old.tile.memory_bytes());
        if cache.bytes > self.most_bytes {
            let mut oldest: Vec<_> = cache.tiles.iter().map(|(&key, kept)| (kept.last_use, key)).collect();
            oldest.sort_unstable_by_key(|&(last_use, _)| std::cmp::Reverse(last_use));
            while let Some((_, key)) = oldest.pop().filter(|_| cache.bytes > self.most_bytes / 4 * 3) {
                cache.bytes -= cache.tiles.remove(&key).map_or(0, |old| old.tile.memory_bytes());
            }
        }
        tile
    }

    fn sources(&self, (class, place): TileKey, work: &mut u64) -> Sources {
        let (reach, all) = (reach_of(place, &class.gauge()), self.volumes.read());
        let volumes =
            all.values().filter(|(aabb, _)| aabb.overlaps(&reach)).map(|(_, volume)| volume.clone()).collect();
        *work += all.len() as u64 / 4;
        drop(all);
        // A world that has failed has no ground.
        let shapes = self.world.fixed_shapes(&reach, self.mask).unwrap_or_default();
        *work += 20 + 4 * shapes.len() as u64;
        Sources { shapes, volumes }
    }

    pub fn tiles(&self) -> Vec<(TileKey, Arc<Tile>)> {
        self.cache.lock().tiles.iter().map(|(&key, kept)| (key, kept.tile.clone())).collect()
    }

    pub fn size(&self) -> (usize, usize) {
        let cache = self.cache.lock();
        (cache.tiles.len(), cache.bytes)
    }
}
