//! Limits what one input may unpack to, so that a decompression bomb is refused early.

use std::cell::Cell;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use headcount_store::Progress;

use crate::error::Unreadable;

/// Any input may unpack to this much, however small it is.
const FREE_BYTES: u64 = 2 << 30;
/// Real captures shrink to between a fifth and a fiftieth.
const MAX_RATIO: u64 = 250;
const MAX_ENTRIES: u64 = 1_000_000;

/// It is shared by all the archives and layers of compression within an input.
pub(crate) struct Budget {
    /// The input's size, if it is a regular file.
    size: Option<u64>,
    read: Arc<BytesRead>,
    unpacked: Cell<u64>,
    entries: Cell<u64>,
}

impl Budget {
    pub fn new(size: Option<u64>, progress: Arc<dyn Progress>) -> Self {
        Self {
            size,
            read: Arc::new(BytesRead(AtomicU64::new(0), progress)),
            unpacked: Cell::new(0),
            entries: Cell::new(0),
        }
    }

    /// The progress to open the input with. It tells the budget how large a pipe is so far.
    pub fn progress(&self) -> Arc<dyn Progress> {
        Arc::clone(&self.read) as _
    }

    /// Counts all that is read from `unpacked`, and fails once that is too much.
    pub(super) fn meter<'a>(&'a self, unpacked: impl Read + 'a) -> impl Read + 'a {
        Metered(unpacked, self)
    }

    /// Fails unless this many more bytes may be unpacked.
    pub(super) fn check(&self, more: u64) -> io::Result<()> {
        let packed = (self.size).unwrap_or_else(|| self.read.0.load(Ordering::Relaxed));
        let limit = packed.saturating_mul(MAX_RATIO).saturating_add(FREE_BYTES);
        if self.unpacked.get().saturating_add(more) <= limit {
            return Ok(());
        }
        Err(Unreadable::error(format!(
            "it unpacks to more than the limit of {} GiB plus {MAX_RATIO} times its size; if it is \
             genuine, unpack it first",
            FREE_BYTES >> 30
        )))
    }

    /// Counts entries of an archive, and fails once there are too many.
    pub(super) fn count_entries(&self, more: u64) -> io::Result<()> {
        self.entries.set(self.entries.get().saturating_add(more));
        if self.entries.get() <= MAX_ENTRIES {
            return Ok(());
        }
        let cause = format!("it holds more than the limit of {MAX_ENTRIES} files; split it");
        Err(Unreadable::error(cause))
    }
}

struct BytesRead(AtomicU64, Arc<dyn Progress>);

impl Progress for BytesRead {
    fn advance(&self, bytes: u64) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
        self.1.advance(bytes);
    }
}

struct Metered<'a, R>(R, &'a Budget);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(unpacked, budget) = self;
        budget.check(0)?;
        let read = unpacked.read(buffer)?;
        budget.unpacked.set(budget.unpacked.get() + read as u64);
        Ok(read)
    }
}
