//! Bounds how far readers run ahead of the input that is being consumed.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::Stop;

/// The current input may queue only enough to keep the workers busy.
const CURRENT_BYTES_PER_WORKER: usize = 8 << 20;
/// What later inputs may queue for each worker but the first.
const LATER_BYTES_PER_WORKER: usize = 16 << 20;

pub(super) struct ReadAhead {
    state: Mutex<State>,
    changed: Condvar,
    workers: usize,
    least_parts: usize,
}

#[derive(Default)]
struct State {
    /// The number of the input that is being consumed.
    current: usize,
    /// The parts that are queued for each input, starting with the current one.
    waiting: std::collections::VecDeque<Waiting>,
    total_bytes: usize,
    closed: bool,
}

#[derive(Clone, Copy, Default)]
struct Waiting {
    bytes: usize,
    parts: usize,
}

impl ReadAhead {
    /// It keeps this many workers supplied. The current input may queue `least_parts` of any size.
    pub fn new(workers: usize, least_parts: usize) -> Self {
        Self {
            state: Mutex::default(),
            changed: Condvar::new(),
            workers,
            least_parts,
        }
    }

    /// Waits until there is room for another part of this input.
    pub fn add(&self, input: usize, bytes: usize) -> Result<(), Stop> {
        let is_full = |state: &mut State| match state.waiting.front() {
            _ if state.closed || input < state.current => false,
            _ if input > state.current => {
                state.total_bytes + bytes > (self.workers - 1) * LATER_BYTES_PER_WORKER
            }
            Some(own) => {
                own.parts >= self.least_parts
                    && own.bytes >= self.workers * CURRENT_BYTES_PER_WORKER
            }
            None => false,
        };
        let waited = self.changed.wait_while(self.lock(), is_full);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.closed || input < state.current {
            return Err(Stop::Cancelled);
        }
        let ahead = input - state.current;
        if state.waiting.len() <= ahead {
            state.waiting.resize(ahead + 1, Waiting::default());
        }
        state.waiting[ahead].bytes += bytes;
        state.waiting[ahead].parts += 1;
        state.total_bytes += bytes;
        Ok(())
    }

    /// A part of the current input has been consumed.
    pub fn remove(&self, bytes: usize) {
        self.update(|state| {
            state.waiting[0].bytes -= bytes;
            state.waiting[0].parts -= 1;
            state.total_bytes -= bytes;
        });
    }

    /// Moves on to the next input, and cancels the reader of the current one.
    pub fn next_input(&self) {
        self.update(|state| {
            state.total_bytes -= state.waiting.pop_front().unwrap_or_default().bytes;
            state.current += 1;
        });
    }

    /// Cancels all readers.
    pub fn close(&self) {
        self.update(|state| state.closed = true);
    }

    pub fn is_closed(&self) -> bool {
        self.lock().closed
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
