//! The work that edits and glides cause between ticks, by the body that was edited. It is kept only under a budget.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tolls {
    pub are_kept: bool,
    owed: FxHashMap<u32, u32>,
    pub(super) total: u64,
    /// The part of that which has come out of the budget.
    pub(super) settled: u64,
    pub(super) last_total: u64,
    /// Those of the last step, for each of its ticks.
    paid: FxHashMap<u32, u32>,
}

impl Tolls {
    #[inline]
    pub fn charge(&mut self, body: u32, work: u32) {
        if self.are_kept {
            self.total += u64::from(work);
            let owed = self.owed.entry(body).or_default();
            *owed = owed.saturating_add(work);
        }
    }

    pub fn forget(&mut self, body: u32) {
        self.owed.remove(&body);
        self.paid.remove(&body);
    }

    /// Returns all that is owed as a step of this many ticks ends.
    pub(super) fn collect(&mut self, ticks: u32) -> u64 {
        self.paid.clear();
        self.paid.extend(self.owed.drain().map(|(body, work)| (body, work.div_ceil(ticks.max(1)))));
        self.last_total = std::mem::take(&mut self.total);
        self.last_total
    }

    pub fn paid_by(&self, body: u32) -> f32 {
        self.paid.get(&body).map_or(0.0, |&work| work as f32)
    }

    pub fn payers(&self) -> impl Iterator<Item = u32> {
        self.paid.keys().copied()
    }
}
