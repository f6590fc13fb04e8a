//! Counts the turns of the loops whose length depends on the shapes. They are most of what curved, spinning, finely
//! meshed and deeply overlapping things cost, and vary a thousandfold.
//!
//! A *step* is one of EPA, about 50 ns. The count is the thread's, so that it need not be carried through every query.

use std::cell::Cell;

/// How many it takes to make a step of GJK, and EPA's first tetrahedron.
pub(super) const GJK_STEPS: u32 = 2;
pub(super) const SEED_STEPS: u32 = 16;
/// Finding how far a turning piece reaches at some moment, and measuring its gap where it has been advanced to.
pub(super) const SAMPLE_STEPS: u32 = 2;
pub(super) const ADVANCE_STEPS: u32 = 6;
/// Starting down the tree of a mesh or a compound, and placing one of a compound's children.
pub(super) const DESCENT_STEPS: u32 = 2;
pub(super) const CHILD_STEPS: u32 = 2;
/// Going over this many facets, a hull's vertices, triangles, or a height field's cells and blocks takes as long as one.
pub(super) const FACETS_PER_STEP: u32 = 24;
pub(super) const VERTICES_PER_STEP: usize = 40;
pub(super) const TRIANGLES_PER_STEP: u32 = 2;
pub(super) const CELLS_PER_STEP: u32 = 4;
/// So does holding this many of a hull's vertices against eight triangles.
pub(super) const SIFTED_VERTICES_PER_STEP: usize = 4;

thread_local!(static STEPS: Cell<u32> = const { Cell::new(0) });

#[inline(always)]
pub(super) fn add_steps(steps: u32) {
    STEPS.set(STEPS.get().wrapping_add(steps));
}

/// Runs a query, and returns how many steps it took, without those that a count within it has returned.
#[inline(always)]
pub(crate) fn count_steps<T>(query: impl FnOnce() -> T) -> (T, u32) {
    let before = STEPS.get();
    (query(), STEPS.replace(before).wrapping_sub(before))
}

#[cfg(test)]
mod tests {
    use super::{add_steps, count_steps};

    #[test]
    fn no_step_is_counted_twice() {
        let (inner, outer) = count_steps(|| {
            add_steps(3);
            count_steps(|| add_steps(5)).1
        });
        assert_eq!((inner, outer), (5, 3));
    }
}
