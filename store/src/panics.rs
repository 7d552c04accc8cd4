//! Some decoders panic on damaged input, which headcount reports as an error like any other.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs a decoder, and gives `None` if it panics. What it has borrowed must not be used after that.
pub fn catch_panic<T>(decode: impl FnOnce() -> T) -> Option<T> {
    let outer = CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    CATCHING.set(outer);
    outcome.ok()
}

/// Whether this thread is inside [`catch_panic`]. A program's panic hook asks, so that it can stay
/// silent about a panic that will become an error.
pub fn is_catching_panics() -> bool {
    CATCHING.get()
}
