//! Finding items, eight boxes at a time.

use std::ops::ControlFlow;

use glam::Vec3;

use super::{ITEM, ROOT, Tree};
use crate::math::Aabb;
use crate::math::simd::{Kernel, Lanes, WideVec3, dispatch, set_lanes};

impl Tree {
    /// Visits the items whose boxes meet `region`, until `visit` breaks.
    #[inline]
    pub fn overlapping(&self, region: &Aabb, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.is_empty() { ControlFlow::Continue(()) } else { dispatch(Overlap { tree: self, region, visit }) }
    }

    /// Visits all the items whose boxes meet `region`.
    #[inline]
    pub fn for_each_overlapping(&self, region: &Aabb, mut visit: impl FnMut(u32)) {
        let _ = self.overlapping(region, |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }

    /// Counts the items whose boxes meet `region`, and stops at the first that is more than `most`.
    #[inline]
    pub(crate) fn count_overlapping(&self, region: &Aabb, most: u32) -> u32 {
        let mut count = 0;
        let _ = self.overlapping(region, |_| {
            count += 1;
            if count > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        count
    }

    /// Visits the items met by a box that moves from `origin` by `max_fraction` of `motion`, nearer ones first.
    ///
    /// A ray has zero `half_extents`. `visit` gets the item and the fraction still wanted, and returns the fraction
    /// wanted from then on: a negative one ends the search. The last such fraction is returned.
    #[inline]
    pub fn cast(
        &self,
        origin: Vec3,
        motion: Vec3,
        half_extents: Vec3,
        max_fraction: f32,
        visit: impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        if self.is_empty() {
            return max_fraction;
        }
        // Covers the rounding of the origin and of the slab test.
        let slack = (origin.abs() + motion.abs() + 0.01) * (4.0 * f32::EPSILON);
        let start = Aabb::around(origin, half_extents + slack);
        dispatch(Cast { tree: self, start, motion, max_fraction, visit })
    }

    /// Visits the items whose boxes pass `test`, which must also pass any box that holds one that passes.
    pub fn filtered(&self, mut test: impl FnMut(&Aabb) -> bool, mut visit: impl FnMut(u32)) {
        let mut stack = Stack::new();
        let mut next = self.nodes.first();
        while let Some(node) = next {
            for lane in (0..node.count as usize).filter(|&lane| test(&node.aabb(lane))) {
                let child = node.children[lane];
                if child & ITEM == 0 { stack.push(child) } else { visit(child & !ITEM) }
            }
            next = stack.pop().map(|index| &self.nodes[index as usize]);
        }
    }
}

struct Overlap<'a, V> {
    tree: &'a Tree,
    region: &'a Aabb,
    visit: V,
}

impl<V: FnMut(u32) -> ControlFlow<()>> Kernel for Overlap<'_, V> {
    type Output = ControlFlow<()>;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> ControlFlow<()> {
        let (low, high) = (WideVec3::<F>::splat(self.region.min), WideVec3::<F>::splat(self.region.max));
        let mut stack = Stack::new();
        let mut next = Some(ROOT);
        while let Some(index) = next {
            let node = &self.tree.nodes[index as usize];
            let hits = node.min.load().all_le(high) & low.all_le(node.max.load());
            for lane in set_lanes(hits.bits() & ((1 << node.count) - 1)) {
                let child = node.children[lane];
                if child & ITEM == 0 { stack.push(child) } else { (self.visit)(child & !ITEM)? }
            }
            next = stack.pop();
        }
        ControlFlow::Continue(())
    }
}

struct Cast<'a, V> {
    tree: &'a Tree,
    start: Aabb,
    motion: Vec3,
    max_fraction: f32,
    visit: V,
}

impl<V: FnMut(u32, f32) -> f32> Kernel for Cast<'_, V> {
    type Output = f32;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> f32 {
        // A huge but finite reciprocal keeps NaN out of the slab test.
        let reciprocal = WideVec3::<F>::splat(self.motion.recip().clamp(Vec3::splat(-1.0e25), Vec3::splat(1.0e25)));
        let (low, high) = (WideVec3::<F>::splat(self.start.min), WideVec3::<F>::splat(self.start.max));
        let mut stack = Stack::new();
        let mut next = Some((0.0, ROOT));
        while let Some((fraction, child)) = next {
            if fraction > self.max_fraction {
                next = stack.pop();
            } else if child & ITEM != 0 {
                self.max_fraction = (self.visit)(child & !ITEM, self.max_fraction);
                next = stack.pop();
            } else {
                let node = &self.tree.nodes[child as usize];
                let (a, b) = ((node.min.load() - high).scale(reciprocal), (node.max.load() - low).scale(reciprocal));
                let (near, far) = (a.min(b), a.max(b));
                let enter = near.x.max(near.y).max(near.z.max(F::zero()));
                let leave = far.x.min(far.y).min(far.z.min(F::splat(self.max_fraction)));
                let mut hits = set_lanes(enter.le(leave).bits() & ((1 << node.count) - 1));
                let enter = enter.row().0;
                next = match hits.next() {
                    None => stack.pop(),
                    Some(first) => {
                        let (mut nearest, floor) = ((enter[first], node.children[first]), stack.len);
                        for lane in hits {
                            let mut other = (enter[lane], node.children[lane]);
                            if other.0 < nearest.0 {
                                std::mem::swap(&mut other, &mut nearest);
                            }
                            stack.push_nearest_last(other, floor);
                        }
                        Some(nearest)
                    }
                };
            }
        }
        self.max_fraction
    }
}

/// Enough for any tree of ordinary shape. Deeper ones spill to the heap.
const INLINE_DEPTH: usize = 40;

struct Stack<T> {
    inline: [T; INLINE_DEPTH],
    len: usize,
    spill: Vec<T>,
}

impl<T: Copy + Default> Stack<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { inline: [T::default(); INLINE_DEPTH], len: 0, spill: Vec::new() }
    }

    #[inline(always)]
    fn push(&mut self, value: T) {
        match self.inline.get_mut(self.len) {
            Some(slot) => *slot = value,
            None => self.spill.push(value),
        }
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.inline.get(self.len).copied().or_else(|| self.spill.pop())
    }
}

impl Stack<(f32, u32)> {
    /// Keeps what lies above `floor` sorted, so that the nearest is popped first.
    #[inline(always)]
    fn push_nearest_last(&mut self, value: (f32, u32), floor: usize) {
        let mut at = self.len;
        self.push(value);
        if at < INLINE_DEPTH {
            while at > floor && self.inline[at - 1].0 < value.0 {
                self.inline[at] = self.inline[at - 1];
                at -= 1;
            }
            self.inline[at] = value;
        }
    }
}
