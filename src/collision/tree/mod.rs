//! An eight-way tree of boxes, built in bulk and edited in place.
//!
//! Insertion splits a full node upward, as in a B-tree, so the tree stays shallow however it is edited.

mod build;
mod edit;
mod traverse;
mod validate;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lasting::copied;
use crate::math::Aabb;
use crate::math::simd::{Baseline, LANES, Lanes, Row, WideVec3};

/// Marks a child as an item and not a node.
const ITEM: u32 = 1 << 31;
const NOWHERE: u32 = u32::MAX;
const ROOT: u32 = 0;

/// A node's index times eight, plus a lane of it.
type Place = u32;

/// A tree of boxes, each named by a small integer of the caller's choice, below 2³¹.
#[derive(Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    free_nodes: Vec<u32>,
    /// Where each item is.
    places: Vec<Place>,
    len: usize,
    /// Counts the moves that stretched a node.
    stretches: u32,
    /// Counts what edits have done to it since it was built.
    wear: usize,
    spare_entries: Vec<Entry>,
}

copied!(Tree { nodes free_nodes places len stretches wear } { spare_entries });

/// It is stored as its items, and built anew from them.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<(u32, Aabb)>::deserialize(deserializer).map(Self::from_items)
    }
}

/// The first `count` lanes are in use, and the rest hold empty boxes.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Node {
    min: WideVec3<Row>,
    max: WideVec3<Row>,
    children: [u32; LANES],
    parent: Place,
    count: u32,
}

/// A child with its bounds.
#[derive(Clone, Copy, Debug)]
struct Entry {
    aabb: Aabb,
    child: u32,
}

impl Node {
    const EMPTY: Self = {
        let (high, low) = (Row([f32::INFINITY; LANES]), Row([f32::NEG_INFINITY; LANES]));
        let (min, max) = (WideVec3 { x: high, y: high, z: high }, WideVec3 { x: low, y: low, z: low });
        Self { min, max, children: [NOWHERE; LANES], parent: NOWHERE, count: 0 }
    };

    #[inline]
    fn aabb(&self, lane: usize) -> Aabb {
        Aabb::new(self.min.lane(lane), self.max.lane(lane))
    }

    #[inline]
    fn set_aabb(&mut self, lane: usize, aabb: Aabb) {
        self.min.set_lane(lane, aabb.min);
        self.max.set_lane(lane, aabb.max);
    }

    fn entry(&self, lane: usize) -> Entry {
        Entry { aabb: self.aabb(lane), child: self.children[lane] }
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        let (min, max) = (self.min.load::<Baseline>(), self.max.load::<Baseline>());
        let lanes = Baseline::transpose([min.x, min.y, min.z, min.z, -max.x, -max.y, -max.z, -max.z]);
        let least = lanes[1..].iter().fold(lanes[0], |least, &lane| least.min(lane)).row().0;
        Aabb::new(Vec3::from_slice(&least), -Vec3::from_slice(&least[4..]))
    }
}

#[inline]
fn node_and_lane(place: Place) -> (usize, usize) {
    (place as usize / LANES, place as usize % LANES)
}

impl Tree {
    /// How many items it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether it holds this item.
    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.places.get(item as usize).is_some_and(|&place| place != NOWHERE)
    }

    /// The box of an item, or an empty one if the tree does not hold it.
    #[inline]
    pub fn aabb(&self, item: u32) -> Aabb {
        if !self.contains(item) {
            return Aabb::EMPTY;
        }
        let (node, lane) = node_and_lane(self.places[item as usize]);
        self.nodes[node].aabb(lane)
    }

    /// A box that holds every item.
    pub fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, Node::bounds)
    }

    /// The heap memory in use.
    pub fn memory_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + (self.places.capacity() + self.free_nodes.capacity()) * 4
    }

    fn new_node(&mut self) -> u32 {
        self.free_nodes.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.nodes.len() as u32 - 1
        })
    }

    fn free_node(&mut self, node: usize) {
        self.nodes[node] = Node::EMPTY;
        self.free_nodes.push(node as u32);
    }

    /// Writes an entry into a lane, and tells the child where it is.
    fn put(&mut self, place: Place, entry: Entry) {
        let (node, lane) = node_and_lane(place);
        self.nodes[node].set_aabb(lane, entry.aabb);
        self.nodes[node].children[lane] = entry.child;
        if entry.child & ITEM == 0 {
            self.nodes[entry.child as usize].parent = place;
            return;
        }
        let item = (entry.child & !ITEM) as usize;
        if item >= self.places.len() {
            self.places.resize(item + 1, NOWHERE);
        }
        self.places[item] = place;
    }

    /// Appends an entry to a node that has room.
    fn push(&mut self, node: u32, entry: Entry) {
        let lane = self.nodes[node as usize].count;
        self.nodes[node as usize].count += 1;
        self.put(node * LANES as u32 + lane, entry);
    }
}

#[cfg(test)]
mod tests;
