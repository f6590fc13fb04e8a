//! The bodies that the work budget is holding, in turns that are let go whole.
//!
//! The next turn is that of the account which has had the least, as in start-time fair queueing (Goyal, Vin and Cheng
//! 1996). An account is remembered for a while, whatever becomes of its bodies.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::physics::work::Account;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Turn {
    pub id: u64,
    pub bodies: usize,
    /// What a tick of it is expected to cost.
    pub work: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Queue {
    turns: VecDeque<Turn>,
    /// Those of all its turns, in order. Some may have been destroyed or let go since.
    bodies: VecDeque<u32>,
    work: u64,
    /// The work that it has been given, on the common clock.
    served: u64,
    /// The last tick in which one of its bodies was held.
    last_held: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Turns {
    queues: BTreeMap<Account, Queue>,
    /// The accounts that have turns waiting, by what they have been given.
    order: BTreeSet<(u64, Account)>,
    /// What the account that was last served had had by then.
    clock: u64,
    last_id: u64,
}

impl Turns {
    /// That of the turn that is pushed next.
    pub fn next_id(&self) -> u64 {
        self.last_id + 1
    }

    /// Returns the last tick before `now` in which the account had to wait.
    pub fn push(&mut self, account: Account, bodies: impl Iterator<Item = u32>, work: u64, now: u64) -> Option<u64> {
        let queue = self.queues.entry(account).or_default();
        let before = queue.bodies.len();
        self.order.remove(&(queue.served, account));
        queue.bodies.extend(bodies);
        self.last_id += 1;
        queue.turns.push_back(Turn { id: self.last_id, bodies: queue.bodies.len() - before, work });
        (queue.work, queue.served) = (queue.work + work, queue.served.max(self.clock));
        self.order.insert((queue.served, account));
        queue.last_held.replace(now)
    }

    /// The account whose turn is next.
    pub fn next(&self) -> Option<Account> {
        self.order.first().map(|&(_, account)| account)
    }

    pub fn is_waiting(&self, account: Account) -> bool {
        self.queues.get(&account).is_some_and(|queue| !queue.turns.is_empty())
    }

    /// A waiting account's first turn, and its bodies.
    pub fn front(&self, account: Account) -> (Turn, impl Iterator<Item = u32>) {
        let queue = &self.queues[&account];
        (queue.turns[0], queue.bodies.iter().copied().take(queue.turns[0].bodies))
    }

    /// Removes an account's first turn, and gives its bodies.
    pub fn pop(&mut self, account: Account) -> impl Iterator<Item = u32> {
        let queue = self.queues.get_mut(&account).expect("the account is waiting");
        let turn = queue.turns.pop_front().expect("the account is waiting");
        // One that goes out of turn does not set the clock.
        self.clock = self.order.first().map_or(self.clock, |&(least, _)| least.max(self.clock));
        self.order.remove(&(queue.served, account));
        (queue.work, queue.served) = (queue.work - turn.work, queue.served + turn.work);
        self.order.extend((!queue.turns.is_empty()).then_some((queue.served, account)));
        queue.bodies.drain(..turn.bodies)
    }

    /// The work that each account has waiting.
    pub fn demands(&self) -> impl Iterator<Item = (Account, u64)> {
        self.queues.iter().filter(|(_, queue)| queue.work > 0).map(|(account, queue)| (*account, queue.work))
    }

    /// Forgets the accounts that have not had to wait since a tick.
    pub fn forget_before(&mut self, tick: u64) {
        self.queues.retain(|_, queue| !queue.turns.is_empty() || queue.last_held >= Some(tick));
    }

    /// Each body with the id of its turn.
    pub fn all(&self) -> impl Iterator<Item = (u64, u32)> {
        self.queues.values().flat_map(|queue| {
            let ids = queue.turns.iter().flat_map(|turn| std::iter::repeat_n(turn.id, turn.bodies));
            ids.zip(queue.bodies.iter().copied())
        })
    }
}
