//! The threads that all worlds of a process share.
//!
//! A step's own thread always works and can finish alone, so no world waits for another. Free workers join a step,
//! spin between its stages, and sleep once it is over. A stage ends when its work is done, not when all have arrived.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, Ordering};

use parking_lot::{Condvar, Mutex};

/// After this many idle spins a thread starts to offer its core to others.
const SPINS_BEFORE_YIELDING: u32 = 4000;

type Job<'a> = &'a (dyn Fn(usize) + Sync);

struct Pool {
    /// One entry for each worker that some step would welcome.
    invitations: Vec<(Arc<Stage>, u32)>,
    workers: u32,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { invitations: Vec::new(), workers: 0 });
static INVITED: Condvar = Condvar::new();

/// The tasks that one world is offering.
#[derive(Debug, Default)]
#[repr(align(64))]
struct Stage {
    /// The range of unclaimed tasks: its end in the high half, its start in the low.
    unclaimed: AtomicU64,
    unfinished: AtomicU32,
    job: AtomicPtr<()>,
    panicked: AtomicBool,
    /// Counts up when a team gathers and when it is dismissed.
    meeting: AtomicU32,
}

impl Stage {
    /// Runs one task if any is left. The owner starts from the front and workers from the back, so that from stage to
    /// stage each meets the data that its cache already holds.
    fn run_one(&self, from_front: bool) -> bool {
        let claim = |range: u64| {
            ((range as u32) < (range >> 32) as u32).then(|| if from_front { range + 1 } else { range - (1 << 32) })
        };
        let Ok(range) = self.unclaimed.fetch_update(Ordering::Acquire, Ordering::Relaxed, claim) else { return false };
        let task = if from_front { range as u32 } else { (range >> 32) as u32 - 1 };
        // SAFETY: a claimed task keeps `unfinished` above zero, and until it is zero `Executor::run` does not return, so
        // the job that it stored before offering the tasks is alive.
        let job = unsafe { *self.job.load(Ordering::Relaxed).cast::<Job<'_>>() };
        if catch_unwind(AssertUnwindSafe(|| job(task as usize))).is_err() {
            self.panicked.store(true, Ordering::Relaxed);
        }
        self.unfinished.fetch_sub(1, Ordering::Release);
        true
    }
}

fn pause(spins: &mut u32) {
    *spins = spins.saturating_add(1);
    if *spins < SPINS_BEFORE_YIELDING { std::hint::spin_loop() } else { std::thread::yield_now() }
}

fn work() {
    loop {
        let (stage, meeting) = {
            let mut pool = POOL.lock();
            INVITED.wait_while(&mut pool, |pool| pool.invitations.is_empty());
            pool.invitations.remove(0)
        };
        let mut spins = 0;
        while stage.meeting.load(Ordering::Relaxed) == meeting {
            if stage.run_one(false) { spins = 0 } else { pause(&mut spins) }
        }
    }
}

/// One world's standing place in the pool.
#[derive(Clone, Debug, Default)]
pub(crate) struct PoolHandle(Arc<Stage>);

/// Workers stay with a team for as long as this lives.
pub(crate) struct Scope {
    team: PoolHandle,
    threads: usize,
}

impl PoolHandle {
    /// Invites `threads - 1` workers. The pool grows to the most that any world has asked for.
    pub fn scope(&self, threads: u32) -> Scope {
        if threads > 1 {
            let meeting = self.0.meeting.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
            let mut pool = POOL.lock();
            while pool.workers < threads - 1 && std::thread::Builder::new().name("heft".into()).spawn(work).is_ok() {
                pool.workers += 1;
            }
            pool.invitations.extend((1..threads).map(|_| (self.0.clone(), meeting)));
            INVITED.notify_all();
        }
        Scope { team: self.clone(), threads: threads as usize }
    }
}

impl Scope {
    pub fn executor(&self) -> Executor<'_> {
        Executor { stage: (self.threads > 1).then_some(&self.team.0) }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if self.threads > 1 {
            self.team.0.meeting.fetch_add(1, Ordering::Relaxed);
            POOL.lock().invitations.retain(|(stage, _)| !Arc::ptr_eq(stage, &self.team.0));
        }
    }
}

/// Whoever is there to share work with. A task must not hand out work through the executor that runs it.
#[derive(Clone, Copy)]
pub(crate) struct Executor<'a> {
    stage: Option<&'a Stage>,
}

/// The start of a slice whose disjoint parts go to different threads.
struct Divided<T>(*mut T);

// SAFETY: each element is handed to exactly one task, so it is only ever sent, never shared.
unsafe impl<T: Send> Sync for Divided<T> {}

impl<T> Divided<T> {
    /// # Safety
    /// The range must lie within the slice, which must outlive the result, and overlap no other range that is taken.
    unsafe fn take<'a>(&self, start: usize, len: usize) -> &'a mut [T] {
        // SAFETY: as the caller promises.
        unsafe { std::slice::from_raw_parts_mut(self.0.add(start), len) }
    }
}

impl Executor<'_> {
    pub const SOLO: Self = Self { stage: None };

    /// Gives `work` each chunk of `items`, with the index of its first item.
    pub fn chunks<T: Send>(self, items: &mut [T], chunk_len: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        self.chunks_with(items, chunk_len, &mut Vec::new(), |start, chunk, ()| work(start, chunk));
    }

    /// The same, with a buffer for each chunk. Reading the buffers in order gives a result that no timing can change.
    pub fn chunks_with<'b, T: Send, B: Send + Default>(
        self,
        items: &mut [T],
        chunk_len: usize,
        buffers: &'b mut Vec<B>,
        work: impl Fn(usize, &mut [T], &mut B) + Sync,
    ) -> &'b mut [B] {
        let len = items.len();
        let chunk_len = if self.stage.is_none() { len.max(1) } else { chunk_len };
        let tasks = len.div_ceil(chunk_len);
        if buffers.len() < tasks {
            buffers.resize_with(tasks, B::default);
        }
        let (all_items, all_buffers) = (Divided(items.as_mut_ptr()), Divided(buffers.as_mut_ptr()));
        self.run(tasks, &|task| {
            let start = task * chunk_len;
            // SAFETY: each task runs once, its chunk and its buffer are in bounds and its own, and both slices stay
            // borrowed until `run` has returned.
            let (chunk, buffer) =
                unsafe { (all_items.take(start, chunk_len.min(len - start)), all_buffers.take(task, 1)) };
            work(start, chunk, &mut buffer[0]);
        });
        &mut buffers[..tasks]
    }

    fn run(self, tasks: usize, job: Job<'_>) {
        let Some(stage) = self.stage.filter(|_| tasks > 1) else { return (0..tasks).for_each(job) };
        assert_eq!(stage.unfinished.swap(tasks as u32, Ordering::Relaxed), 0, "stages cannot nest");
        stage.job.store((&raw const job).cast_mut().cast(), Ordering::Relaxed);
        stage.unclaimed.store((tasks as u64) << 32, Ordering::Release);
        while stage.run_one(true) {}
        let mut spins = 0;
        while stage.unfinished.load(Ordering::Acquire) != 0 {
            pause(&mut spins);
        }
        assert!(!stage.panicked.swap(false, Ordering::Relaxed), "a task of the step panicked");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_worked_once_in_every_stage() {
        let (team, mut items) = (PoolHandle::default(), vec![0; 1000]);
        for _ in 0..20 {
            let meeting = team.scope(3);
            for chunk_len in 1..=10 {
                meeting.executor().chunks(&mut items, 7 * chunk_len, |start, chunk| {
                    chunk.iter_mut().zip(start..).for_each(|(item, index)| *item += index);
                });
            }
        }
        assert!(items.iter().enumerate().all(|(index, &item)| item == 200 * index));
    }

    #[test]
    fn a_panic_in_any_task_reaches_the_caller() {
        let meeting = PoolHandle::default().scope(2);
        let fail_last = || meeting.executor().chunks(&mut [0; 64], 1, |start, _| assert_ne!(start, 63));
        assert!(catch_unwind(AssertUnwindSafe(fail_last)).is_err());
    }
}
