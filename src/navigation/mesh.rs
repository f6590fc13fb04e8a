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
    /// Each with the time at which it was last used.
    tiles: FxHashMap<TileKey, (Arc<Tile>, u64)>,
    bytes: usize,
    clock: u64,
}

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

    /// A tile as it was last made, which may be out of date.
    pub fn peek(&self, key: TileKey) -> Option<Arc<Tile>> {
        let Cache { tiles, clock, .. } = &mut *self.cache.lock();
        *clock += 1;
        tiles.get_mut(&key).map(|(tile, used)| {
            *used = *clock;
            tile.clone()
        })
    }

    /// A tile as the world now is.
    pub fn current(&self, key: TileKey, work: &mut u64) -> Arc<Tile> {
        let (sources, gauge) = (self.sources(key, work), key.0.gauge());
        if let Some(tile) = self.peek(key).filter(|tile| tile.is_made_from(&sources)) {
            return tile;
        }
        let tile = Arc::new(Tile::build(key.1, gauge, sources, self.serials.fetch_add(1, Ordering::Relaxed), work));
        let cache = &mut *self.cache.lock();
        cache.bytes += tile.memory_bytes();
        cache.bytes -= cache.tiles.insert(key, (tile.clone(), cache.clock)).map_or(0, |(old, _)| old.memory_bytes());
        if cache.bytes > self.most_bytes {
            let mut oldest: Vec<_> = cache.tiles.iter().map(|(&key, &(_, used))| (used, key)).collect();
            oldest.sort_unstable_by_key(|&(used, _)| std::cmp::Reverse(used));
            while let Some((_, key)) = oldest.pop().filter(|_| cache.bytes > self.most_bytes / 4 * 3) {
                cache.bytes -= cache.tiles.remove(&key).map_or(0, |(old, _)| old.memory_bytes());
            }
        }
        tile
    }

    fn sources(&self, (class, place): TileKey, work: &mut u64) -> Sources {
        let (reach, all) = (reach_of(place, &class.gauge()), self.volumes.read());
        let volumes = all.values().filter(|(aabb, _)| aabb.overlaps(&reach)).map(|(_, volume)| volume.clone()).collect();
        *work += all.len() as u64 / 4;
        drop(all);
        // A world that has failed has no ground.
        let shapes = self.world.fixed_shapes(&reach, self.mask).unwrap_or_default();
        *work += 20 + 4 * shapes.len() as u64;
        Sources { shapes, volumes }
    }

    pub fn tiles(&self) -> Vec<(TileKey, Arc<Tile>)> {
        self.cache.lock().tiles.iter().map(|(&key, (tile, _))| (key, tile.clone())).collect()
    }

    pub fn size(&self) -> (usize, usize) {
        let cache = self.cache.lock();
        (cache.tiles.len(), cache.bytes)
    }
}
