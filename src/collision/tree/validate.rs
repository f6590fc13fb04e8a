//! The tree's invariants.

use super::{ITEM, LANES, NOWHERE, ROOT, Tree};
use crate::Result;
use crate::error::ensure;
use crate::math::Aabb;

impl Tree {
    /// Checks that every node and item is reached once, knows its place, and lies within its parent's box.
    pub fn validate(&self) -> Result<()> {
        let mut waiting = Vec::from_iter(self.nodes.first().map(|_| (ROOT, NOWHERE)));
        let (mut nodes, mut items) = (0, 0);
        while let Some((index, parent)) = waiting.pop() {
            let node = &self.nodes[index as usize];
            ensure!(node.parent == parent, "node {index} of a tree has lost its parent");
            nodes += 1;
            for lane in 0..LANES {
                let (place, child, aabb) = (index * LANES as u32 + lane as u32, node.children[lane], node.aabb(lane));
                if lane >= node.count as usize {
                    ensure!(aabb == Aabb::EMPTY, "node {index} of a tree has a box in a spare lane");
                } else if child & ITEM == 0 {
                    let holds = self.nodes.get(child as usize).is_some_and(|child| aabb.contains(&child.bounds()));
                    ensure!(holds, "node {child} of a tree lies outside its parent's box");
                    waiting.push((child, place));
                } else {
                    let item = child & !ITEM;
                    ensure!(self.places.get(item as usize) == Some(&place), "item {item} of a tree has lost its place");
                    items += 1;
                }
            }
        }
        let placed = self.places.iter().filter(|&&place| place != NOWHERE).count();
        ensure!(items == self.len && placed == self.len, "a tree of {} items reaches {items}", self.len);
        ensure!(nodes + self.free_nodes.len() == self.nodes.len(), "a tree has lost nodes");
        Ok(())
    }
}
