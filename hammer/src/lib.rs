//! Live collection: one async HTTP engine, and three users of it.
//!
//! - [`hammer`] GETs each record's URL, and adds the response body to the record.
//! - [`fetch`] records the response heads of a list of URLs in a header file.
//! - [`poll`] takes results from an HTTP queue, and hands them to a callback.
//!
//! Each runs on the caller's Tokio runtime until its work is done or its [`Control`] stops it.
//! [`command`] holds their command lines.
//!
//! ```no_run
//! use headcount_hammer::{Control, fetch};
//!
//! # async fn example() -> Result<(), headcount_hammer::Error> {
//! let list = fetch::List::open("top-sites.csv".as_ref())?;
//! let summary = fetch::run(fetch::Config::new("live.gz"), list, &Control::new()).await?;
//! println!("{} responses", summary.responses);
//! # Ok(())
//! # }
//! ```

pub mod command;
mod control;
mod engine;
mod error;
pub mod fetch;
pub mod hammer;
mod input;
mod json;
mod outbox;
pub mod poll;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub use control::Control;
pub use engine::{Failure, Header, HttpConfig, RequestError, Resolve, Resolving};
pub use error::Error;

/// No lock here guards anything that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn acquire(semaphore: Arc<Semaphore>, permits: u32) -> OwnedSemaphorePermit {
    semaphore
        .acquire_many_owned(permits)
        .await
        .expect("no semaphore here is closed")
}

/// A task's result. No task here is aborted, so a failure is a panic, which is passed on.
fn joined<T>(result: Result<T, tokio::task::JoinError>) -> T {
    result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Runs file or callback work where it cannot hold up the requests' timers.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    joined(tokio::task::spawn_blocking(work).await)
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
