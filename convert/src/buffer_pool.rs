//! A pool of buffers to use again, since a new one costs a page fault for every 4 KiB.

use std::sync::{Mutex, PoisonError};

/// Pooled buffers are idle memory, so only about this much is kept.
const MAX_POOLED_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct BufferPool<T>(Mutex<Free<T>>);

#[derive(Default)]
struct Free<T> {
    /// Each buffer, with its size in bytes.
    buffers: Vec<(T, usize)>,
    total_bytes: usize,
}

impl<T: Default> BufferPool<T> {
    /// A used buffer, or a new one if the pool is empty.
    pub fn take(&self) -> T {
        let mut free = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (buffer, bytes) = free.buffers.pop().unwrap_or_default();
        free.total_bytes -= bytes;
        buffer
    }

    /// Returns a buffer of this many bytes to the pool. It is dropped if the pool is full.
    pub fn give(&self, buffer: T, bytes: usize) {
        let mut free = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if free.total_bytes <= MAX_POOLED_BYTES {
            free.total_bytes += bytes;
            free.buffers.push((buffer, bytes));
        }
    }
}
