//! Rows that the threads of one solver stage read and write side by side.

use std::cell::UnsafeCell;

use super::{Lanes, Row};

/// A [`Row`] that can be written through a shared reference, by whole vectors, which atomics cannot do.
///
/// Within one stage of the thread pool, a row that one thread writes must be touched by no other. The solver's
/// districts see to that.
#[derive(Debug, Default)]
#[repr(transparent)]
pub(crate) struct SharedRow(UnsafeCell<Row>);

// SAFETY: threads use disjoint rows within a stage, as above, and the pool orders one stage before the next.
unsafe impl Sync for SharedRow {}

impl SharedRow {
    #[inline(always)]
    pub const fn new(floats: [f32; 8]) -> Self {
        Self(UnsafeCell::new(Row(floats)))
    }

    #[inline(always)]
    pub fn get(&self) -> [f32; 8] {
        // SAFETY: no reference to the contents outlives a call, and no other thread is writing this row.
        unsafe { (*self.0.get()).0 }
    }

    #[inline(always)]
    pub fn set(&self, floats: [f32; 8]) {
        // SAFETY: no reference to the contents outlives a call, and no other thread is using this row.
        unsafe { *self.0.get() = Row(floats) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut [f32; 8] {
        &mut self.0.get_mut().0
    }

    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> F {
        F::load(&Row(self.get()))
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&self, lanes: F) {
        self.set(lanes.row().0);
    }
}

impl Clone for SharedRow {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}
