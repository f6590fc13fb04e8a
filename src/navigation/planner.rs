//! The thread that searches and makes tiles. Groups take turns by the work that each has had.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use glam::DVec3;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::mesh::{Freshness, Mesh, TileKey};
use super::profile::PathStatus;
use super::search::{Aim, Outcome, Search};
use super::view::{View, Walker};
use crate::{Error, Result};

/// The work of one turn, which is about a millisecond.
const TURN_WORK: u64 = 25_000;
/// Searches that have been paused hold memory, so only this many are. Others run to their end.
const MOST_PAUSED: usize = 4;
/// Under a work budget, it saves up for this long.
const BURST: Duration = Duration::from_secs(1);

/// Receives a search's outcome. Dropping it calls the search off.
pub(super) type Ticket = Arc<OnceLock<Outcome>>;

pub(super) enum Job {
    Search {
        walker: Walker,
        from: DVec3,
        aim: Aim,
        ticket: Weak<OnceLock<Outcome>>,
        paused: Option<Box<Search>>,
    },
    /// Makes a tile anew if the world has changed there.
    Renew(TileKey),
}

#[derive(Default)]
struct Account {
    jobs: VecDeque<Job>,
    /// The group with the least goes next (Goyal, Vin and Cheng's start-time fair queueing).
    turn: u64,
}

#[derive(Default)]
struct Queue {
    accounts: BTreeMap<u32, Account>,
    renewing: rustc_hash::FxHashSet<TileKey>,
    turn: u64,
    /// Each group's work since this was last read.
    spent: BTreeMap<u32, u64>,
    is_closed: bool,
}

struct Shared {
    mesh: Arc<Mesh>,
    queue: Mutex<Queue>,
    has_news: Condvar,
}

pub(super) struct Planner {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Planner {
    pub fn new(mesh: Arc<Mesh>, has_thread: bool) -> Result<Self> {
        let shared = Arc::new(Shared { mesh, queue: Mutex::default(), has_news: Condvar::new() });
        let own = shared.clone();
        let thread =
            has_thread.then(|| std::thread::Builder::new().name("heft-paths".into()).spawn(move || own.serve()));
        let thread = thread.transpose().map_err(|error| Error::Io(format!("cannot start a thread: {error}")))?;
        Ok(Self { shared, thread })
    }

    pub fn search(&self, group: u32, walker: Walker, from: DVec3, aim: Aim) -> Ticket {
        let ticket = Ticket::default();
        self.add(group, Job::Search { walker, from, aim, ticket: Arc::downgrade(&ticket), paused: None });
        ticket
    }

    pub fn add(&self, group: u32, job: Job) {
        let queue = &mut *self.shared.queue.lock();
        if !matches!(job, Job::Renew(key) if !queue.renewing.insert(key)) {
            let jobs =
                &mut queue.accounts.entry(group).or_insert(Account { turn: queue.turn, ..Account::default() }).jobs;
            if jobs.len() == jobs.capacity() {
                jobs.retain(|job| !matches!(job, Job::Search { ticket, .. } if ticket.strong_count() == 0));
            }
            jobs.push_back(job);
        }
    }

    /// Has the jobs done: by its thread, or else here and now.
    pub fn run(&self) {
        if self.thread.is_some() {
            self.shared.has_news.notify_one();
        } else {
            let mut queue = self.shared.queue.lock();
            while self.shared.take_turn(&mut queue, u64::MAX).is_some() {}
        }
    }

    pub fn charge(&self, group: u32, work: u64) {
        *self.shared.queue.lock().spent.entry(group).or_default() += work;
    }

    pub fn take_spent(&self) -> BTreeMap<u32, u64> {
        std::mem::take(&mut self.shared.queue.lock().spent)
    }
}

impl Drop for Planner {
    fn drop(&mut self) {
        self.shared.queue.lock().is_closed = true;
        self.shared.has_news.notify_one();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn serve(&self) {
        let (mut queue, mut paid_until) = (self.queue.lock(), None::<Instant>);
        while !queue.is_closed {
            let now = Instant::now();
            if let Some(until) = paid_until.filter(|&until| until > now + BURST) {
                self.has_news.wait_until(&mut queue, until - BURST);
            } else if let Some(work) = self.take_turn(&mut queue, TURN_WORK) {
                let settings = MutexGuard::unlocked(&mut queue, || self.mesh.world.settings());
                let rate = f64::from(settings.work_budget) * f64::from(settings.tuning.tick_rate);
                let since = paid_until.unwrap_or(now).max(now);
                paid_until = (rate > 0.0).then(|| since + Duration::from_secs_f64(work as f64 / rate));
            } else {
                self.has_news.wait(&mut queue);
            }
        }
    }

    /// Gives the work that was done, if there was a job.
    fn take_turn(&self, queue: &mut MutexGuard<'_, Queue>, allowance: u64) -> Option<u64> {
        queue.accounts.retain(|_, account| !account.jobs.is_empty());
        let (&group, account) = queue.accounts.iter_mut().min_by_key(|(_, account)| account.turn)?;
        let (mut job, turn) = (account.jobs.pop_front()?, account.turn);
        if let Job::Renew(key) = job {
            queue.renewing.remove(&key);
        }
        let is_paused = |account: &&Account| matches!(account.jobs.front(), Some(Job::Search { paused: Some(_), .. }));
        let allowance =
            if queue.accounts.values().filter(is_paused).count() < MOST_PAUSED { allowance } else { u64::MAX };
        let (work, is_done) = MutexGuard::unlocked(queue, || self.work_on(&mut job, allowance));
        *queue.spent.entry(group).or_default() += work;
        queue.turn = turn;
        let account = queue.accounts.entry(group).or_default();
        account.turn = turn + work;
        if !is_done {
            account.jobs.push_front(job);
        }
        Some(work)
    }

    /// Gives the work, and whether the job is done.
    fn work_on(&self, job: &mut Job, allowance: u64) -> (u64, bool) {
        let mut work = 1;
        let outcome = catch_unwind(AssertUnwindSafe(|| match job {
            Job::Renew(key) => {
                self.mesh.tile(*key, Freshness::Recent, &mut work);
                None
            }
            Job::Search { ticket, .. } if ticket.strong_count() == 0 => Some(Err(PathStatus::Unreachable)),
            Job::Search { walker, from, aim, paused, .. } => {
                // Only a search that can fail needs to know of the latest edits.
                let freshness = if matches!(aim, Aim::At(_)) { Freshness::Current } else { Freshness::Recent };
                let start = || Box::new(Search::new(View::new(&self.mesh, walker.clone(), freshness), *from, *aim));
                let search = paused.get_or_insert_with(start);
                let before = search.view.work;
                let outcome = search.advance(before.saturating_add(allowance));
                work += search.view.work - before;
                outcome
            }
        }));
        let outcome = outcome.unwrap_or_else(|_| {
            log::error!("internal error in finding a path");
            Some(Err(PathStatus::Unreachable))
        });
        match (job, outcome) {
            (Job::Search { ticket, .. }, Some(outcome)) => _ = ticket.upgrade().map(|ticket| ticket.set(outcome)),
            (Job::Search { .. }, None) => return (work, false),
            (Job::Renew(_), _) => {}
        }
        (work, true)
    }
}
