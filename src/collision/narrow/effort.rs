//! Counts the steps of EPA, and each of GJK as two. They are most of what curved and deeply overlapping pieces cost, and
//! vary a hundredfold. The count is the thread's, so that it need not be carried through every query.

use std::cell::Cell;

/// Making EPA's first tetrahedron takes as long as this many steps.
pub(super) const SEED_STEPS: u32 = 16;
/// Going over this many of its facets, or of a hull's vertices, takes as long as one.
pub(super) const FACETS_PER_STEP: u32 = 24;
pub(super) const VERTICES_PER_STEP: usize = 64;

thread_local!(static STEPS: Cell<u32> = const { Cell::new(0) });

#[inline(always)]
pub(super) fn add_steps(steps: u32) {
    STEPS.set(STEPS.get().wrapping_add(steps));
}

/// Runs a query, and returns how many steps it took.
#[inline(always)]
pub(crate) fn count_steps<T>(query: impl FnOnce() -> T) -> (T, u32) {
    let before = STEPS.get();
    (query(), STEPS.get().wrapping_sub(before))
}
