//! Sorting constraints into colours, within which no two share a body.

use std::cmp::Reverse;

use super::MAX_POINTS;

/// Stands for the second body of a contact with something that is still.
pub(crate) const NO_BODY: u32 = u32::MAX;

const COLORS: usize = u64::BITS as usize;
/// Knuth's multiplier for hashing.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A constraint between two of a batch's bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub a: u32,
    pub b: u32,
    pub item: u32,
    pub detail: u16,
    /// From 1 to 4. Edges with as many points are put together, since a bundle costs what its longest lane does.
    pub points: u8,
}

#[derive(Debug, Default)]
pub(super) struct Coloring {
    used: Vec<u64>,
    keyed: Vec<(Edge, u16)>,
    /// Each waiting edge's colour, points and place.
    leveled: Vec<(u32, Reverse<u8>, u32)>,
    sorted: Vec<Edge>,
    waiting: Vec<Edge>,
}

impl Coloring {
    /// Gives `visit` the edges of each colour in turn: first those with two bodies, then those with one.
    pub fn for_each_color(&mut self, edges: &[Edge], bodies: usize, mut visit: impl FnMut(&[Edge])) {
        for has_two_bodies in [true, false] {
            self.waiting.extend(edges.iter().filter(|edge| (edge.b != NO_BODY) == has_two_bodies));
            if !self.waiting.is_empty() {
                self.color_waiting(bodies, &mut visit);
            }
            if !self.waiting.is_empty() {
                self.color_by_levels(bodies, &mut visit);
            }
        }
    }

    /// Gives each edge the colour after the last that either of its bodies has. That wastes some, but unlike further
    /// greedy rounds it is not quadratic in the edges of one body.
    ///
    /// The edges go in a shuffled order. In their own, each may wait for the one before, and get a colour to itself.
    fn color_by_levels(&mut self, bodies: usize, visit: &mut impl FnMut(&[Edge])) {
        let Self { used: levels, leveled, sorted, waiting, .. } = self;
        waiting.sort_unstable_by_key(|edge| {
            let scrambled = (u64::from(edge.item) << 16 | u64::from(edge.detail)).wrapping_mul(GOLDEN_RATIO);
            (scrambled ^ scrambled >> 32).wrapping_mul(GOLDEN_RATIO)
        });
        levels.clear();
        levels.resize(bodies, 0);
        leveled.clear();
        leveled.extend((0..).zip(&*waiting).map(|(index, edge)| {
            let (a, b) = (edge.a as usize, if edge.b == NO_BODY { edge.a } else { edge.b } as usize);
            let level = levels[a].max(levels[b]);
            (levels[a], levels[b]) = (level + 1, level + 1);
            (level as u32, Reverse(edge.points), index)
        }));
        leveled.sort_unstable();
        for color in leveled.chunk_by(|a, b| a.0 == b.0) {
            sorted.clear();
            sorted.extend(color.iter().map(|&(.., index)| waiting[index as usize]));
            visit(sorted);
        }
        waiting.clear();
    }

    /// Colours as many of the waiting edges as 64 colours allow, greedily.
    fn color_waiting(&mut self, bodies: usize, visit: &mut impl FnMut(&[Edge])) {
        let Self { used, keyed, sorted, waiting, .. } = self;
        used.clear();
        used.resize(bodies, 0);
        keyed.clear();
        let (mut ends, mut colors) = ([0u32; COLORS * MAX_POINTS], 0);
        waiting.retain(|edge| {
            let (a, b) = (edge.a as usize, if edge.b == NO_BODY { edge.a } else { edge.b } as usize);
            debug_assert!(edge.a != edge.b && (1..=MAX_POINTS).contains(&edge.points.into()), "{edge:?}");
            let color = (used[a] | used[b]).trailing_ones() as usize;
            if color < COLORS {
                used[a] |= 1 << color;
                used[b] |= 1 << color;
                let key = (color + 1) * MAX_POINTS - edge.points as usize;
                ends[key] += 1;
                colors = colors.max(color + 1);
                keyed.push((*edge, key as u16));
            }
            color == COLORS
        });

        let ends = &mut ends[..colors * MAX_POINTS];
        let mut total = 0;
        for end in ends.iter_mut() {
            total += std::mem::replace(end, total);
        }
        sorted.resize(sorted.len().max(keyed.len()), Edge::default());
        for &(edge, key) in keyed.iter() {
            sorted[ends[key as usize] as usize] = edge;
            ends[key as usize] += 1;
        }
        let mut start = 0;
        for color in ends.chunks(MAX_POINTS) {
            let end = color[MAX_POINTS - 1] as usize;
            visit(&sorted[start..end]);
            start = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_colour_holds_a_body_twice_and_no_edge_is_lost() {
        let bodies = 90;
        let pairs = (0..bodies).flat_map(|a| (0..a).chain([NO_BODY; 70]).map(move |b| (a, b)));
        let edges: Vec<_> =
            pairs.zip(0..).map(|((a, b), item)| Edge { a, b, item, detail: 0, points: 1 + (item % 4) as u8 }).collect();
        let mut items = Vec::new();
        Coloring::default().for_each_color(&edges, bodies as usize, |color| {
            let mut seen = std::collections::HashSet::new();
            assert!(color.iter().all(|edge| seen.insert(edge.a) && (edge.b == NO_BODY || seen.insert(edge.b))));
            assert!(color.iter().all(|edge| (edge.b == NO_BODY) == (color[0].b == NO_BODY)));
            items.extend(color.iter().map(|edge| edge.item));
        });
        items.sort();
        assert!(items.into_iter().eq(0..edges.len() as u32));
    }

    #[test]
    fn bodies_that_all_touch_need_a_few_colours_each_in_whatever_order_their_edges_come() {
        // Each edge shares a body with the one before.
        let bodies = 401;
        let ends =
            (1..=bodies / 2).flat_map(|stride| (0..bodies).map(move |n| [n, n + 1].map(|n| n * stride % bodies)));
        let edges: Vec<_> = ends.zip(0..).map(|([a, b], item)| Edge { a, b, item, detail: 0, points: 1 }).collect();
        let mut colors = 0;
        Coloring::default().for_each_color(&edges, bodies as usize, |_| colors += 1);
        assert!(colors < 4 * bodies, "{colors}");
    }
}
