//! Building a whole tree from the top, by the surface area heuristic.

use super::{Entry, ITEM, LANES, Tree};
use crate::math::Aabb;

const BINS: usize = 16;
/// A tree is worn once it has had this much wear for each item. One of fewer items is too shallow to suffer.
const MOST_WEAR_PER_ITEM: usize = 8;
const LEAST_ITEMS_TO_WEAR: usize = 512;
/// Below this level groups are simply halved, which bounds the depth for any input.
const DEEPEST_HEURISTIC_LEVEL: u32 = 10;

impl Tree {
    /// A tree in which item `i` has the `i`-th box.
    pub fn from_boxes(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        Self::from_items((0..).zip(boxes))
    }

    /// A tree of distinct items with their boxes.
    pub fn from_items(items: impl IntoIterator<Item = (u32, Aabb)>) -> Self {
        let mut entries: Vec<Entry> =
            items.into_iter().map(|(item, aabb)| Entry { aabb, child: item | ITEM }).collect();
        let mut tree = Self { len: entries.len(), ..Self::default() };
        tree.places.reserve_exact(entries.len());
        tree.build_node(&mut entries, 0);
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Builds the tree afresh if edits have worn it, since they keep its lowest nodes tight but not those above.
    pub(crate) fn rebuild_if_worn(&mut self) {
        if self.len < LEAST_ITEMS_TO_WEAR || self.wear < MOST_WEAR_PER_ITEM * self.len {
            return;
        }
        let mut entries = std::mem::take(&mut self.spare_entries);
        entries.clear();
        entries.extend(self.items().map(|(item, aabb)| Entry { aabb, child: item | ITEM }));
        self.nodes.clear();
        self.free_nodes.clear();
        self.build_node(&mut entries, 0);
        (self.spare_entries, self.wear) = (entries, 0);
    }

    /// Every item with its box, in rising order.
    pub fn items(&self) -> impl Iterator<Item = (u32, Aabb)> {
        (0..self.places.len() as u32).filter(|&item| self.contains(item)).map(|item| (item, self.aabb(item)))
    }

    fn build_node(&mut self, entries: &mut [Entry], level: u32) -> Entry {
        let node = self.new_node();
        if entries.len() <= LANES {
            entries.iter().for_each(|&entry| self.push(node, entry));
        } else {
            let cuts = cut_into_groups(entries, level);
            for (start, end) in cuts.into_iter().zip(&cuts[1..]).filter(|&(start, &end)| start < end) {
                let group = &mut entries[start..*end];
                let entry = if let [only] = group { *only } else { self.build_node(group, level + 1) };
                self.push(node, entry);
            }
        }
        Entry { aabb: self.nodes[node as usize].bounds(), child: node }
    }
}

/// The ends of up to eight groups. One that just fills the levels below is left whole, so that nodes end up full.
fn cut_into_groups(entries: &mut [Entry], level: u32) -> [usize; LANES + 1] {
    let whole = if entries.len() <= LANES * LANES { LANES } else { LANES * LANES };
    let mut cuts = [entries.len(); LANES + 1];
    cuts[0] = 0;
    for groups in 1..LANES {
        let largest = (0..groups).max_by_key(|&group| cuts[group + 1] - cuts[group]).unwrap_or(0);
        let group = &mut entries[cuts[largest]..cuts[largest + 1]];
        if group.len() <= whole {
            break;
        }
        cuts.copy_within(largest + 1..LANES, largest + 2);
        cuts[largest + 1] = cuts[largest] + partition(group, level);
    }
    cuts
}

/// Reorders a group into two that are not empty, and returns where the second begins.
fn partition(entries: &mut [Entry], level: u32) -> usize {
    let centers = Aabb::of_points(entries.iter().map(|entry| entry.aabb.center()));
    let axis = centers.half_extents().max_position();
    let key = |entry: &Entry| entry.aabb.center()[axis];
    if entries.len() > LANES * LANES && level < DEEPEST_HEURISTIC_LEVEL {
        let bins_per_metre = BINS as f32 / (centers.max[axis] - centers.min[axis]);
        let bin = |entry: &Entry| (((key(entry) - centers.min[axis]) * bins_per_metre) as usize).min(BINS - 1);
        if let Some(first_high_bin) = cheapest_cut(entries, bin) {
            let mut middle = 0;
            for index in 0..entries.len() {
                let is_low = bin(&entries[index]) < first_high_bin;
                entries.swap(middle, index);
                middle += usize::from(is_low);
            }
            return middle;
        }
    }
    let middle = entries.len().div_ceil(LANES) / 2 * LANES;
    entries.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)).then(a.child.cmp(&b.child)));
    middle
}

fn cheapest_cut(entries: &[Entry], bin: impl Fn(&Entry) -> usize) -> Option<usize> {
    let join = |a: (Aabb, usize), b: (Aabb, usize)| (a.0.union(&b.0), a.1 + b.1);
    let mut bins = [(Aabb::EMPTY, 0); BINS];
    for entry in entries {
        let bin = &mut bins[bin(entry)];
        *bin = join(*bin, (entry.aabb, 1));
    }
    let mut from_here_up = bins;
    for index in (0..BINS - 1).rev() {
        from_here_up[index] = join(bins[index], from_here_up[index + 1]);
    }
    let (mut low, mut best) = ((Aabb::EMPTY, 0), (f32::INFINITY, None));
    for cut in 1..BINS {
        low = join(low, bins[cut - 1]);
        let high = from_here_up[cut];
        let cost = low.0.half_area() * low.1 as f32 + high.0.half_area() * high.1 as f32;
        if low.1 > 0 && high.1 > 0 && cost < best.0 {
            best = (cost, Some(cut));
        }
    }
    best.1
}
