//! Sharing a work budget among characters.
//!
//! All have equal parts of half a budget. One that needs more tries again by itself, with four times as much each time,
//! and then waits until it has made that up out of another half, which all such share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::character::Character;

/// However few there are, a character's part is no more than that of one in this many.
const FEWEST_SHARERS: usize = 8;
/// A character whose tick would take more than this many budgets stays where it is.
const LARGEST_TRY_BUDGETS: u32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Allowances {
    /// What each may do without asking, what all may share beyond that, and the most for one try.
    pub part: u32,
    shared: u64,
    most: u32,
}

impl Allowances {
    pub fn new(budget: u32, characters: usize) -> Self {
        if budget == 0 {
            return Self { part: u32::MAX, shared: u64::MAX, most: u32::MAX };
        }
        let part = budget / 2 / characters.max(FEWEST_SHARERS) as u32;
        Self { part, shared: u64::from(budget / 2), most: budget.saturating_mul(LARGEST_TRY_BUDGETS) }
    }

    /// Whether it wants the tick, and owes no more than one tick could repay it.
    pub fn may_try(self, character: &Character) -> bool {
        character.is_waiting && character.debt <= self.shared / 2
    }

    /// Gives more to those whose part was too little, in the order in which they would finish if all were served at once
    /// (weighted fair queueing: Demers, Keshav and Shenker 1989). While one owes more than a tick repays, no other may
    /// come to.
    pub fn serve_waiting(self, all: &mut [Character], tick: u64, mut try_tick: impl FnMut(&mut Character, u32)) {
        // They start from another in each tick, so that none is always last.
        let in_turn = (0..all.len()).map(|place| (place + tick as usize) % all.len());
        let waiting = with_company(all, in_turn.filter(|&place| self.may_try(&all[place])).collect());
        let entry = |character: &Character, turn: usize| {
            Reverse((character.lead + u64::from(self.wanted(character)) * u64::from(waiting[turn].0), turn))
        };
        let mut queue: BinaryHeap<_> =
            (0..).zip(&waiting).map(|(turn, &(_, place))| entry(&all[place], turn)).collect();
        let (is_overdrawn, mut spent) = (all.iter().any(|character| character.debt > self.shared), 0);
        while let Some(Reverse((_, turn))) = queue.pop().filter(|_| spent < self.shared) {
            let (company, character) = (waiting[turn].0, &mut all[waiting[turn].1]);
            let (wanted, before) = (self.wanted(character), character.work);
            let allowance = match is_overdrawn {
                false => wanted,
                true if wanted < self.most => wanted.min(self.shared as u32),
                true => continue,
            };
            try_tick(character, allowance);
            let work = u64::from(character.work - before);
            (spent, character.lead) = (spent + work, character.lead + work * u64::from(company));
            character.note_appetite(allowance == self.most, work < u64::from(allowance / 4));
            queue.extend(character.is_waiting.then(|| entry(character, turn)));
        }
        let shares: f32 = waiting.iter().map(|&(company, _)| (company as f32).recip()).sum();
        let due = (self.shared as f32 / shares) as u64;
        all.iter_mut().for_each(|character| character.lead = character.lead.saturating_sub(due));
    }

    fn wanted(self, character: &Character) -> u32 {
        self.part.max(1).saturating_mul(4_u32.saturating_pow(1 + character.appetite)).min(self.most)
    }

    /// Adds to the debts, and repays them. Half goes to the smallest, so that one who only passes by a crowd does not
    /// wait as long as those in it.
    pub fn settle(self, all: &mut [Character]) {
        all.iter_mut().for_each(|character| character.debt += u64::from(character.work.saturating_sub(self.part)));
        let mut debtors = with_company(all, (0..all.len()).filter(|&place| all[place].debt > 0).collect());
        debtors.sort_by_key(|&(company, place)| (company, all[place].debt));
        let (each, mut left) = ((self.shared / 2).div_ceil(debtors.len().max(1) as u64), self.shared / 2);
        for (_, place) in debtors {
            let debt = &mut all[place].debt;
            let extra = debt.saturating_sub(each).min(left);
            (*debt, left) = (debt.saturating_sub(each) - extra, left - extra);
        }
    }
}

/// Gives each place the number that split one share with it: those of them that are in its group, or else the bodies
/// that it stands among. So a large group, or a throng, holds up only itself.
fn with_company(all: &[Character], places: Vec<usize>) -> Vec<(u32, usize)> {
    let (group, mut counts) = (|place: usize| all[place].controller.group(), FxHashMap::default());
    for group in places.iter().map(|&place| group(place)).filter(|&group| group != 0) {
        *counts.entry(group).or_default() += 1;
    }
    let company = |place| counts.get(&group(place)).copied().unwrap_or(1).max(all[place].crowding);
    places.into_iter().map(|place| (company(place), place)).collect()
}
