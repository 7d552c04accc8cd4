//! Shares work among threads, and memory among its uses.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use headcount_convert::Resources;
use headcount_store::Progress;

use crate::Error;

/// One block's columns, and what an analysis makes of them.
const MEMORY_PER_WORKER: usize = 64 << 20;
const BYTES_PER_ROW: usize = 400;
const FEWEST_BYTES: usize = if cfg!(test) { 256 } else { 8 << 20 };

/// The threads and memory of one question.
///
/// Up to half of the memory is for the workers' blocks, and a third for what they have counted.
/// Once the blocks are read, their half is free for the later stages.
#[derive(Clone)]
pub(crate) struct Executor {
    pub workers: usize,
    memory: usize,
    pub progress: Arc<dyn Progress>,
}

impl Executor {
    pub fn new(resources: Resources, progress: Arc<dyn Progress>) -> Self {
        Self {
            workers: resources.workers(2 * MEMORY_PER_WORKER),
            memory: resources.memory(),
            progress,
        }
    }

    /// An executor for each of several inputs whose counts are kept at the same time.
    pub fn shared_by(&self, inputs: usize) -> Self {
        Self {
            memory: self.memory / inputs,
            ..self.clone()
        }
    }

    /// The bytes for counted blocks, past which they go to a temporary file.
    pub fn memory_for_blocks(&self) -> usize {
        self.memory / 3
    }

    /// The bytes for any one structure of a later stage.
    pub fn memory_for_a_stage(&self) -> usize {
        self.memory / 8
    }

    /// Each worker's share of that. Below a minimum, a stage would take too many small steps.
    pub fn memory_for_a_workers_stage(&self) -> usize {
        (self.memory_for_a_stage() / self.workers).max(FEWEST_BYTES)
    }

    /// How many rows a stage can hold while it measures them.
    pub fn rows_in_a_stage(&self) -> usize {
        self.memory_for_a_stage() / BYTES_PER_ROW
    }

    pub fn check_cancelled(&self) -> Result<(), Error> {
        match self.progress.is_cancelled() {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    /// Gives each task to `work` on some thread, with that thread's state, and returns the states.
    pub fn run<T, S: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, T) -> Result<(), Error> + Sync,
    ) -> Result<Vec<S>, Error> {
        let workers = self.workers.min(tasks.size_hint().1.unwrap_or(usize::MAX));
        let queue = Mutex::new(Some(tasks));
        let next = || lock(&queue).as_mut()?.next();
        let work = || {
            let mut state = start();
            while let Some(task) = next() {
                let done = self.check_cancelled().and_then(|()| work(&mut state, task));
                done.inspect_err(|_| *lock(&queue) = None)?;
            }
            Ok(state)
        };
        thread::scope(|scope| {
            // If the system gives fewer threads, the ones that it gives do all the work.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers = Vec::from_iter((1..workers).map_while(spawn));
            let own = work();
            let joined = helpers.into_iter().map(|helper| {
                let state = helper.join();
                state.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            std::iter::once(own).chain(joined).collect()
        })
    }
}

/// Locks a mutex. A panic in another thread is passed on when that thread is joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
