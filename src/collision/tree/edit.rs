//! Inserting, moving and removing items.

use glam::Vec3;

use super::{Entry, ITEM, LANES, NOWHERE, Node, ROOT, Tree, node_and_lane};
use crate::math::Aabb;
use crate::math::simd::{Baseline, Lanes, WideVec3};

/// The smaller half of a split node keeps at least this many entries.
const MIN_SPLIT_ENTRIES: usize = 3;
/// An item that moves may stay in its node if that grows by less than this factor.
const MOST_STRETCH: f32 = 1.3;
const STRETCHES_PER_REINSERTION: u32 = 7;
/// The wear of an insertion, where that of a stretch is one.
const INSERTION_WEAR: usize = 8;

impl Tree {
    /// Adds an item, or moves it if the tree already holds it.
    pub fn insert(&mut self, item: u32, aabb: Aabb) {
        self.remove(item);
        if self.nodes.is_empty() {
            self.new_node();
        }
        (self.len, self.wear) = (self.len + 1, self.wear.saturating_add(INSERTION_WEAR));
        let mut node = ROOT;
        while let Some(lane) = self.nodes[node as usize].best_branch(&aabb) {
            let branch = &mut self.nodes[node as usize];
            branch.set_aabb(lane, branch.aabb(lane).union(&aabb));
            node = branch.children[lane];
        }
        self.add_entry(node, Entry { aabb, child: item | ITEM });
    }

    /// Gives an item a new box. This is quick while it stays among its neighbours.
    pub fn update(&mut self, item: u32, aabb: Aabb) {
        if self.contains(item) {
            let (node, lane) = node_and_lane(self.places[item as usize]);
            let before = self.bounds_of(node);
            self.nodes[node].set_aabb(lane, aabb);
            if before.contains(&aabb) {
                return;
            }
            // Neighbours that travel together keep their node. Some are placed afresh anyway, or it could grow for ever.
            (self.stretches, self.wear) = (self.stretches.wrapping_add(1), self.wear.saturating_add(1));
            if !self.stretches.is_multiple_of(STRETCHES_PER_REINSERTION)
                && self.nodes[node].bounds().half_area() < MOST_STRETCH * before.half_area()
            {
                return self.refit_ancestors(node);
            }
        }
        self.insert(item, aabb);
    }

    /// Removes an item, if the tree holds it.
    pub fn remove(&mut self, item: u32) {
        if !self.contains(item) {
            return;
        }
        self.len -= 1;
        let place = std::mem::replace(&mut self.places[item as usize], NOWHERE);
        let (node, lane) = node_and_lane(place);
        let last = self.nodes[node].count as usize - 1;
        if lane != last {
            self.put(place, self.nodes[node].entry(last));
        }
        self.nodes[node].set_aabb(last, Aabb::EMPTY);
        self.nodes[node].count -= 1;
        let parent = self.nodes[node].parent;
        if parent != NOWHERE && last == 1 {
            self.put(parent, self.nodes[node].entry(0));
            self.free_node(node);
            self.refit_ancestors(node_and_lane(parent).0);
        } else {
            self.refit_ancestors(node);
        }
    }

    /// As its parent has them. The root has no bounds.
    fn bounds_of(&self, node: usize) -> Aabb {
        let place = self.nodes[node].parent;
        let (parent, lane) = node_and_lane(place);
        if place == NOWHERE { Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY) } else { self.nodes[parent].aabb(lane) }
    }

    fn refit_ancestors(&mut self, mut node: usize) {
        while self.nodes[node].parent != NOWHERE {
            let (parent, lane) = node_and_lane(self.nodes[node].parent);
            let bounds = self.nodes[node].bounds();
            if bounds == self.nodes[parent].aabb(lane) {
                return;
            }
            self.nodes[parent].set_aabb(lane, bounds);
            node = parent;
        }
    }

    /// Adds an entry to a node whose ancestors already cover it, splitting full nodes upward.
    fn add_entry(&mut self, node: u32, entry: Entry) {
        if (self.nodes[node as usize].count as usize) < LANES {
            return self.push(node, entry);
        }
        let full = std::mem::replace(&mut self.nodes[node as usize], Node::EMPTY);
        let mut entries = std::array::from_fn(|lane| if lane < LANES { full.entry(lane) } else { entry });
        let middle = sort_for_split(&mut entries);
        let first = if node == ROOT { self.new_node() } else { node };
        let first = self.fill(first, &entries[..middle]);
        let second = self.new_node();
        let second = self.fill(second, &entries[middle..]);
        if node == ROOT {
            self.fill(ROOT, &[first, second]);
        } else {
            self.put(full.parent, first);
            self.add_entry(node_and_lane(full.parent).0 as u32, second);
        }
    }

    fn fill(&mut self, node: u32, entries: &[Entry]) -> Entry {
        entries.iter().for_each(|&entry| self.push(node, entry));
        Entry { aabb: self.nodes[node as usize].bounds(), child: node }
    }
}

impl Node {
    /// The child node that grows least by taking `aabb`, or `None` if it is best placed among this node's items.
    fn best_branch(&self, aabb: &Aabb) -> Option<usize> {
        let half_area = |size: WideVec3<Baseline>| size.x * size.y + size.y * size.z + size.z * size.x;
        let (min, max) = (self.min.load::<Baseline>(), self.max.load::<Baseline>());
        let (low, high) = (WideVec3::splat(aabb.min), WideVec3::splat(aabb.max));
        let joined = half_area(max.max(high) - min.min(low));
        // Not all of the old area is subtracted, so that the smaller of two that hold it already wins.
        let growth = (joined - half_area(max - min) * Baseline::splat(0.95)).row().0;
        let best = (0..self.count as usize).reduce(|best, lane| if growth[lane] < growth[best] { lane } else { best });
        best.filter(|&lane| self.children[lane] & ITEM == 0)
    }
}

/// Orders the entries along the axis that parts them best, and returns where the second half begins.
fn sort_for_split(entries: &mut [Entry; LANES + 1]) -> usize {
    let area = |group: &[Entry]| group.iter().fold(Aabb::EMPTY, |all, entry| all.union(&entry.aabb)).half_area();
    let (mut best_cost, mut best_middle) = (f32::INFINITY, LANES / 2);
    let mut sorted = *entries;
    for axis in 0..3 {
        sorted.sort_unstable_by(|a, b| a.aabb.center()[axis].total_cmp(&b.aabb.center()[axis]));
        for middle in MIN_SPLIT_ENTRIES..=sorted.len() - MIN_SPLIT_ENTRIES {
            let cost = area(&sorted[..middle]) + area(&sorted[middle..]);
            if cost < best_cost {
                (best_cost, best_middle, *entries) = (cost, middle, sorted);
            }
        }
    }
    best_middle
}
