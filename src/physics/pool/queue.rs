//! The tasks that one world offers to the workers. `tests/pool-model` checks this file with loom.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering;

use super::sync::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, Mutex, pause};

pub(super) type Job<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Debug, Default)]
#[repr(align(64))]
pub(super) struct TaskQueue {
    /// The range of unclaimed tasks: its end in the high half, its start in the low.
    unclaimed: AtomicU64,
    unfinished: AtomicU32,
    job: AtomicPtr<()>,
    /// Some call of `run` is under way.
    is_busy: AtomicBool,
    /// What the first task to panic said.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl TaskQueue {
    /// Runs every task once, with whoever helps. A task's panic goes on from here, once all have finished.
    pub fn run(&self, tasks: u32, job: Job<'_>) {
        if self.is_busy.swap(true, Ordering::Acquire) {
            return (0..tasks as usize).for_each(job);
        }
        self.unfinished.store(tasks, Ordering::Relaxed);
        self.job.store((&raw const job).cast_mut().cast(), Ordering::Relaxed);
        self.unclaimed.store(u64::from(tasks) << 32, Ordering::Release);
        while self.run_one(true) {}
        let mut spins = 0;
        while self.unfinished.load(Ordering::Acquire) != 0 {
            pause(&mut spins);
        }
        let panic = self.panic.lock().ok().and_then(|mut panic| panic.take());
        self.is_busy.store(false, Ordering::Release);
        if let Some(payload) = panic {
            resume_unwind(payload);
        }
    }

    /// Runs one task for a worker, if any is left.
    pub fn help(&self) -> bool {
        self.run_one(false)
    }

    /// The owner starts from the front and workers from the back, so that from stage to stage each meets the data that
    /// its cache already holds.
    fn run_one(&self, from_front: bool) -> bool {
        let claim = |range: u64| {
            ((range as u32) < (range >> 32) as u32).then(|| if from_front { range + 1 } else { range - (1 << 32) })
        };
        let Ok(range) = self.unclaimed.fetch_update(Ordering::Acquire, Ordering::Relaxed, claim) else { return false };
        let task = if from_front { range as u32 } else { (range >> 32) as u32 - 1 };
        // SAFETY: a claimed task keeps `unfinished` above zero, and until it is zero `run` does not return, so the job
        // that it stored before offering the tasks is alive.
        let job = unsafe { *self.job.load(Ordering::Relaxed).cast::<Job<'_>>() };
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| job(task as usize))) {
            match self.panic.lock().as_deref_mut() {
                Ok(first @ None) => *first = Some(payload),
                // Dropping it could panic again, while other tasks still use the job.
                _ => std::mem::forget(payload),
            }
        }
        self.unfinished.fetch_sub(1, Ordering::Release);
        true
    }
}
