//! Rows that the threads of one solver stage read and write side by side.

use std::cell::UnsafeCell;

use serde::{Deserialize, Serialize};

use super::{Baseline, Lanes, Row};

/// A [`Row`] that can be written through a shared reference.
///
/// It acts as eight relaxed atomics, so no use of it is a data race. Rust has no atomic vectors, and the lanes move it
/// whole in assembly. Two threads that shared a row would still get wrong numbers, which the solver's partitions prevent.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(from = "[f32; 8]", into = "[f32; 8]")]
#[repr(transparent)]
pub(crate) struct SharedRow(UnsafeCell<Row>);

// SAFETY: through a shared reference it is touched only by `Lanes::load_shared` and `Lanes::store_shared`, whose
// instructions are atomic for each aligned float.
unsafe impl Sync for SharedRow {}

impl From<[f32; 8]> for SharedRow {
    fn from(floats: [f32; 8]) -> Self {
        Self::new(floats)
    }
}

impl From<SharedRow> for [f32; 8] {
    fn from(row: SharedRow) -> Self {
        row.get()
    }
}

impl SharedRow {
    #[inline(always)]
    pub const fn new(floats: [f32; 8]) -> Self {
        Self(UnsafeCell::new(Row(floats)))
    }

    #[inline(always)]
    pub fn get(&self) -> [f32; 8] {
        self.load::<Baseline>().row().0
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut [f32; 8] {
        &mut self.0.get_mut().0
    }

    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> F {
        F::load_shared(self)
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&self, lanes: F) {
        lanes.store_shared(self);
    }

    #[inline(always)]
    pub(super) fn as_ptr(&self) -> *mut Row {
        self.0.get()
    }
}

impl Clone for SharedRow {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}
