//! The pool's own task queue, built on loom's atomics, which also report any data race on the tasks' data.
#![allow(unsafe_code)]

#[path = "../../src/physics/pool/queue.rs"]
mod queue;

mod sync {
    pub use loom::sync::Mutex;
    pub use loom::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64};

    pub fn pause(_: &mut u32) {
        loom::thread::yield_now();
    }
}

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use loom::cell::UnsafeCell;
use loom::sync::Arc;
use queue::TaskQueue;

#[derive(Default)]
struct Counter(UnsafeCell<u32>);

// SAFETY: loom fails the test before an access that is not ordered after the last one.
unsafe impl Sync for Counter {}

impl Counter {
    fn add(&self, amount: u32) -> u32 {
        // SAFETY: as above.
        self.0.with_mut(|count| unsafe {
            *count += amount;
            *count
        })
    }
}

/// Runs `owner` beside workers, each of which does `worker`.
fn model(workers: usize, worker: fn(&TaskQueue), owner: fn(&TaskQueue)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(if workers == 1 { 5 } else { 2 });
    builder.check(move || {
        let queue = Arc::new(TaskQueue::default());
        let workers: Vec<_> =
            (0..workers).map(|_| queue.clone()).map(|queue| loom::thread::spawn(move || worker(&queue))).collect();
        owner(&queue);
        workers.into_iter().for_each(|worker| worker.join().unwrap());
    });
}

fn help_twice(queue: &TaskQueue) {
    queue.help();
    queue.help();
}

fn two_stages(queue: &TaskQueue) {
    let counters = [Counter::default(), Counter::default()];
    queue.run(2, &|task| assert_eq!(counters[task].add(1), 1));
    queue.run(2, &|task| assert_eq!(counters[1 - task].add(10), 11));
    assert_eq!(counters.map(|counter| counter.add(0)), [11; 2]);
}

#[test]
fn each_task_runs_once_and_sees_the_stage_before() {
    model(1, help_twice, two_stages);
}

#[test]
fn a_second_worker_changes_nothing() {
    model(2, |queue| _ = queue.help(), two_stages);
}

#[test]
fn two_owners_never_mix_their_jobs() {
    model(1, two_stages, two_stages);
}

#[test]
fn a_panic_waits_for_the_other_tasks_and_does_not_linger() {
    model(1, help_twice, |queue| {
        let counter = Counter::default();
        let job = |task| if task == 1 { resume_unwind(Box::new("the cause")) } else { _ = counter.add(1) };
        let payload = catch_unwind(AssertUnwindSafe(|| queue.run(2, &job))).unwrap_err();
        assert_eq!((payload.downcast_ref(), counter.add(0)), (Some(&"the cause"), 1));
        queue.run(1, &job);
        assert_eq!(counter.add(0), 2);
    });
}
