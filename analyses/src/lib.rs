//! The analyses built into headcount. They use the runner's public interface and nothing else, so
//! each is also a model for your own.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     headcount_runner::main(headcount_analyses::CacheControl)
//! }
//! ```

mod cache_control;
mod cookies;
#[allow(dead_code)]
mod date;
mod delivery;
mod etag;
mod freshness;
mod security;
#[cfg(test)]
mod testing;
mod text;

use headcount_runner::Analyse;

pub use cache_control::CacheControl;
pub use cookies::Cookies;
pub use delivery::Delivery;
pub use freshness::Freshness;
pub use security::Security;

/// Every analysis, in the order of `report all`.
pub const ALL: &[&dyn Analyse] = &[
    // Caching
    &CacheControl,
    &Freshness,
    // Safety
    &Security,
    &Cookies,
    // Transport
    &Delivery,
];
