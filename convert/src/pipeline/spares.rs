use std::sync::{Mutex, PoisonError};

use super::BLOCK_BYTES;

/// Buffers to use again. New ones cost a page fault for every 4 KiB.
#[derive(Default)]
pub(super) struct Spares<T>(Mutex<(Vec<(T, usize)>, usize)>);

impl<T: Default> Spares<T> {
    pub fn take(&self) -> T {
        let (spares, total) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (spare, bytes) = spares.pop().unwrap_or_default();
        *total -= bytes;
        spare
    }

    /// Keeps a buffer of this many bytes, unless about a block's worth is kept already.
    pub fn give(&self, spare: T, bytes: usize) {
        let (spares, total) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *total <= BLOCK_BYTES / 4 * 5 {
            *total += bytes;
            spares.push((spare, bytes));
        }
    }
}
