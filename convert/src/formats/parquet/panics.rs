//! The `parquet` crate panics on some damaged files, which is an error like any other here.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use parquet::errors::{ParquetError, Result};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs library code. Whatever it has borrowed must not be used after an error.
pub(super) fn caught<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !CATCHING.get() {
                report(panic);
            }
        }));
    });
    CATCHING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    CATCHING.set(false);
    outcome.unwrap_or_else(|_| Err(ParquetError::General("it contradicts itself".into())))
}
