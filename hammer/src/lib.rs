//! Live collection: one async HTTP engine, and three users of it.
//!
//! - [`hammer`] GETs each record's URL, and adds the response body to the record.
//! - [`fetch`] records the response heads of a list of URLs in a header file.
//! - [`poll`] takes results from an HTTP queue, and hands them to a callback.
//!
//! Each runs on the caller's Tokio runtime until its work is done or its [`Control`] stops it.
//! Code that is not async calls [`Control::block_on`], or simply [`fetch::urls`]:
//!
//! ```no_run
//! let summary = headcount_hammer::fetch::urls(&["example.com"], "live.gz".as_ref())?;
//! println!("{} responses", summary.responses);
//! # Ok::<(), headcount_hammer::Error>(())
//! ```

mod control;
mod engine;
mod error;
mod failure;
pub mod fetch;
pub mod hammer;
mod input;
mod json;
mod os;
pub mod poll;
mod stdio;
mod task;
mod write_queue;

pub use control::Control;
#[cfg(feature = "replay")]
#[doc(hidden)]
pub use engine::replay::replay;
pub use engine::{Header, HttpConfig, Resolve, Resolving};
pub use error::Error;
pub use failure::{Cause, Failure, RequestError};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
