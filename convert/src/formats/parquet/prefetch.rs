//! Reads and decompresses a column's next page while the one before is decoded.
//!
//! That is most of what one thread would otherwise do alone for a file, and many cores wait for it.

use std::sync::mpsc;
use std::thread;

use parquet::column::page::Page;
use parquet::errors::Result;

use super::panics::caught;

/// The same pages, from a thread that ends with them or when they are no longer wanted.
pub(super) fn prefetch(
    mut pages: impl Iterator<Item = Result<Page>> + Send + 'static,
) -> Result<mpsc::IntoIter<Result<Page>>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::Builder::new().spawn(move || {
        while let Some(page) = caught(|| pages.next().transpose()).transpose() {
            let is_last = page.is_err();
            if sender.send(page).is_err() || is_last {
                break;
            }
        }
    })?;
    Ok(receiver.into_iter())
}
