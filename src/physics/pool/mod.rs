//! The threads that all worlds of a process share.
//!
//! A step's own thread always works and can finish alone, so no world waits for another. Free workers join a step,
//! and spin only through its short pauses. A stage ends when its work is done, not when all have arrived.
#![allow(unsafe_code)]

mod queue;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use self::queue::{Job, TaskQueue};

/// A worker waits this long for the next stage, which is about what waking it again would cost.
const LONGEST_SPIN: Duration = Duration::from_micros(40);

/// What the queue is made of. Its model takes loom's instead.
mod sync {
    pub use std::sync::Mutex;
    pub use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64};

    /// After this many idle spins a thread starts to offer its core to others.
    const SPINS_BEFORE_YIELDING: u32 = 4000;

    pub fn pause(spins: &mut u32) {
        *spins = spins.saturating_add(1);
        if *spins < SPINS_BEFORE_YIELDING { std::hint::spin_loop() } else { std::thread::yield_now() }
    }
}

struct Pool {
    /// One entry for each worker that some step would welcome, with the epoch of that step's scope.
    invitations: Vec<(PoolHandle, u32)>,
    workers: u32,
}

/// These are the standard library's, since parking_lot would hand the lock to a worker that a fork has left behind.
static POOL: Mutex<Pool> = Mutex::new(Pool { invitations: Vec::new(), workers: 0 });
static INVITED: Condvar = Condvar::new();

fn lock_pool() -> MutexGuard<'static, Pool> {
    POOL.lock().expect("nothing panics with the pool locked")
}

fn work() {
    loop {
        let invited = INVITED.wait_while(lock_pool(), |pool| pool.invitations.is_empty());
        let (PoolHandle(shared), epoch) = invited.expect("nothing panics with the pool locked").invitations.remove(0);
        let mut idle_since = Instant::now();
        while shared.epoch.load(Ordering::Relaxed) == epoch {
            if shared.queue.help() {
                idle_since = Instant::now();
            } else if idle_since.elapsed() > LONGEST_SPIN {
                shared.absent.fetch_add(1, Ordering::Relaxed);
                break;
            }
            std::hint::spin_loop();
        }
    }
}

/// One world's standing place in the pool.
#[derive(Clone, Debug, Default)]
pub(crate) struct PoolHandle(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    queue: TaskQueue,
    /// Counts up when a scope opens and when it closes.
    epoch: AtomicU32,
    /// The workers that the next stage is to invite.
    absent: AtomicU32,
}

/// Workers stay with a world for as long as this lives. There is no handle if none was invited.
pub(crate) struct Scope(Option<PoolHandle>);

impl PoolHandle {
    /// Welcomes `threads - 1` workers. The pool grows to the most that any world has asked for.
    pub fn scope(&self, threads: u32) -> Scope {
        if threads <= 1 {
            return Scope(None);
        }
        self.0.epoch.fetch_add(1, Ordering::Relaxed);
        self.0.absent.store(threads - 1, Ordering::Relaxed);
        let mut pool = lock_pool();
        while pool.workers < threads - 1 && std::thread::Builder::new().name("heft".into()).spawn(work).is_ok() {
            pool.workers += 1;
        }
        Scope(Some(self.clone()))
    }

    fn invite_absent(&self) {
        let absent = self.0.absent.swap(0, Ordering::Relaxed);
        if absent > 0 {
            let epoch = self.0.epoch.load(Ordering::Relaxed);
            lock_pool().invitations.extend((0..absent).map(|_| (self.clone(), epoch)));
            INVITED.notify_all();
        }
    }
}

impl Scope {
    pub fn executor(&self) -> Executor<'_> {
        Executor { pool: self.0.as_ref() }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if let Some(PoolHandle(shared)) = &self.0 {
            shared.epoch.fetch_add(1, Ordering::Relaxed);
            lock_pool().invitations.retain(|(handle, _)| !Arc::ptr_eq(&handle.0, shared));
        }
    }
}

/// Whoever is there to share work with. Work that a task hands out through it runs on that task's own thread.
#[derive(Clone, Copy)]
pub(crate) struct Executor<'a> {
    pool: Option<&'a PoolHandle>,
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
    pub const SOLO: Self = Self { pool: None };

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
        let chunk_len = if self.pool.is_none() { len.max(1) } else { chunk_len };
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
        match (self.pool, u32::try_from(tasks)) {
            (Some(pool), Ok(tasks @ 2..)) => {
                pool.invite_absent();
                pool.0.queue.run(tasks, job);
            }
            _ => (0..tasks).for_each(job),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_item_is_worked_once_in_every_stage() {
        let (pool, mut items) = (PoolHandle::default(), vec![0; 1000]);
        for _ in 0..20 {
            let scope = pool.scope(3);
            for chunk_len in 1..=10 {
                scope.executor().chunks(&mut items, 7 * chunk_len, |start, chunk| {
                    scope.executor().chunks(chunk, 3, |offset, part| {
                        part.iter_mut().zip(start + offset..).for_each(|(item, index)| *item += index);
                    });
                });
            }
        }
        assert!(items.iter().enumerate().all(|(index, &item)| item == 200 * index));
    }

    #[test]
    fn a_workers_panic_reaches_the_caller_with_its_message() {
        let (scope, both_began) = (PoolHandle::default().scope(2), Barrier::new(2));
        let fail_on_worker = || {
            scope.executor().chunks(&mut [0; 2], 1, |start, _| {
                both_began.wait();
                assert!(start == 0, "task {start} failed");
            });
        };
        let payload = catch_unwind(AssertUnwindSafe(fail_on_worker)).unwrap_err();
        assert_eq!(payload.downcast_ref::<String>().unwrap(), "task 1 failed");
    }
}
