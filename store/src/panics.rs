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

/// Keeps the process's panic hook from seeing the panics that [`catch_panic`] turns into errors.
pub fn hide_caught_panics() {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !CATCHING.get() {
            hook(panic);
        }
    }));
}
