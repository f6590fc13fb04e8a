//! Counting a tick's work as it is done, and saying who must wait once there has been too much.
//!
//! Work is counted and not timed, so every run makes the same choices.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::bodies::{Bodies, BodySim};
use crate::lasting::lasting;

/// Bodies that are in no group share accounts by cubes of this side, of which one is centred on the origin.
const DISTRICT_M: f64 = 64.0;
/// Each character may be paired with this many bodies, and all may share one more pair for so much of the budget.
const LEAST_PROXY_PAIRS: u32 = 64;
const WORK_PER_PROXY_PAIR: u64 = 16;

/// Who pays for a body's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Account {
    Group(u32),
    /// Those in a throng pay apart from those that are near it.
    District {
        is_crowded: bool,
        cube: [i32; 3],
    },
}

impl Account {
    pub fn of(sim: &BodySim) -> Self {
        Self::if_crowded(sim, sim.is_crowded)
    }

    pub fn if_crowded(sim: &BodySim, is_crowded: bool) -> Self {
        match sim.group {
            0 => Self::District { is_crowded, cube: (sim.center / DISTRICT_M + 0.5).floor().as_ivec3().into() },
            group => Self::Group(group),
        }
    }
}

/// The most that any one may have, if those who ask for less get all that they ask for (max-min fairness).
pub(crate) fn fair_level(demands: &mut [u64], mut capacity: u64) -> u64 {
    demands.sort_unstable();
    for (served, &demand) in demands.iter().enumerate() {
        let share = capacity / (demands.len() - served) as u64;
        if demand > share {
            return share;
        }
        capacity -= demand;
    }
    u64::MAX
}

/// The accounts that are not behind may share some work among themselves, even if that gives each more than an even
/// share. So a multitude that can never be satisfied does not crowd them out. FQ-CoDel (RFC 8290) likewise favours the
/// flows that have no queue.
#[derive(Debug, Default)]
pub(crate) struct Favour {
    /// The accounts that still have loads waiting while this tick runs, or that it has refused a search.
    pub behind: FxHashSet<Account>,
    pub work: u64,
}

/// Amounts by account, and the level above which an account has more than its share of them.
#[derive(Debug, Default)]
pub(crate) struct Shares {
    /// Each with the account's level.
    amounts: FxHashMap<Account, [u64; 2]>,
    /// The level of one that has come since.
    even: u64,
    sorted: Vec<u64>,
}

lasting!(Shares { amounts even } { sorted });

impl Shares {
    pub fn clear(&mut self) {
        self.amounts.clear();
    }

    pub fn add(&mut self, account: Account, amount: u64) {
        self.amounts.entry(account).or_insert([0, u64::MAX])[0] += amount;
    }

    /// Returns the even level.
    pub fn share_out(&mut self, capacity: u64, &Favour { ref behind, work }: &Favour) -> u64 {
        let mut level_among = |includes_behind: bool, capacity| {
            let sharers = self.amounts.iter().filter(|(account, _)| includes_behind || !behind.contains(account));
            self.sorted.clear();
            self.sorted.extend(sharers.map(|(_, &[amount, _])| amount));
            fair_level(&mut self.sorted, capacity)
        };
        let even = level_among(true, capacity);
        let favoured = if behind.is_empty() { even } else { level_among(false, work).max(even) };
        for (account, [_, level]) in &mut self.amounts {
            *level = if behind.contains(account) { even } else { favoured };
        }
        self.even = even;
        even
    }

    pub fn is_over(&self, account: Account) -> bool {
        self.would_be_over(account, 0)
    }

    pub fn would_be_over(&self, account: Account, more: u64) -> bool {
        self.amounts.get(&account).map_or(more > self.even, |&[amount, level]| amount + more > level)
    }
}

/// The work of one tick.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    /// The work budget, or zero.
    pub budget: u64,
    /// With what earlier ticks have left unused.
    pub limit: u64,
    pub total: u64,
    /// Bodies, and work that they have caused.
    pub charges: Vec<(u32, u32)>,
    /// Bodies that stay where they are in this tick, since some of their work was not done.
    pub deferred: Vec<u32>,
    /// More of those, which have yet to find their pairs.
    pub unpaired: Vec<u32>,
    /// What the deferred bodies are known to need in their next turn.
    pub wanted: FxHashMap<u32, u32>,
    pub favour: Favour,
    /// How many pairs the characters' proxies are in.
    pub proxy_pairs: u64,
    /// Of the first `reviewed` charges. It is empty until the limit is passed.
    spent: Shares,
    reviewed: usize,
    /// Whether the last review found the limit passed.
    is_short: bool,
}

impl Meter {
    pub fn begin(&mut self, budget: u64, limit: u64) {
        (self.budget, self.limit) = (budget, if budget == 0 { u64::MAX } else { limit });
        (self.total, self.reviewed, self.is_short) = (0, 0, false);
        self.charges.clear();
        self.deferred.clear();
        self.unpaired.clear();
        self.wanted.clear();
        self.spent.clear();
        self.favour.behind.clear();
    }

    #[inline]
    pub fn charge(&mut self, body: u32, work: u32) {
        self.total += u64::from(work);
        self.charges.push((body, work));
    }

    /// Defers a body, which would have needed this much more.
    pub fn postpone(&mut self, body: u32, work: u32) {
        self.deferred.push(body);
        self.wanted.insert(body, work);
    }

    /// Decides whom to refuse from here on, if what has been done and `promised` is past the limit.
    pub fn review(&mut self, bodies: &Bodies, promised: u64) {
        self.is_short = self.total + promised > self.limit;
        if self.is_short {
            for &(body, work) in &self.charges[self.reviewed..] {
                self.spent.add(Account::of(&bodies[body]), work.into());
            }
            self.reviewed = self.charges.len();
            self.spent.share_out(self.budget * self.total / (2 * (self.total + promised)), &self.favour);
        }
    }

    #[inline]
    pub fn refuses(&self, sim: &BodySim) -> bool {
        self.is_rationing() && self.refuses_account(Account::of(sim))
    }

    /// An account is refused once it has had its share. Many that each take a first helping could still outlast a frame,
    /// so a whole budget past the limit, those that are behind get none.
    pub fn refuses_account(&self, account: Account) -> bool {
        (self.is_short && self.spent.is_over(account))
            || (self.is_overdrawn_by(1) && self.favour.behind.contains(&account))
    }

    /// Whether a character's proxy that is in this many pairs may be in no more. It is never held, so each of its pairs
    /// costs something in every tick.
    pub fn refuses_proxy(&self, pairs: u32) -> bool {
        self.budget != 0 && pairs >= LEAST_PROXY_PAIRS && self.proxy_pairs * WORK_PER_PROXY_PAIR >= self.budget
    }

    pub fn is_overdrawn_by(&self, budgets: u64) -> bool {
        self.total.saturating_sub(self.limit) > budgets * self.budget
    }

    /// The most that may be spent on one thing at a stroke.
    pub fn allowance(&self) -> u64 {
        self.limit.saturating_sub(self.total).max(self.budget)
    }

    #[inline]
    pub fn is_rationing(&self) -> bool {
        self.reviewed > 0
    }
}

#[cfg(test)]
mod tests {
    use super::fair_level;

    #[test]
    fn the_modest_are_served_in_full_and_the_rest_share_alike() {
        assert_eq!(fair_level(&mut [900, 10, 500, 30], 240), 100);
        assert_eq!(fair_level(&mut [100, 140], 240), u64::MAX);
    }
}
