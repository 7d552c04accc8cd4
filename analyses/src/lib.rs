//! The analyses built into headcount. They use the runner's public interface and the parsers
//! of `headcount-fields`, so each is also a model for your own.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     headcount_runner::main(headcount_analyses::CacheControl)
//! }
//! ```

mod cache_control;
mod check;
mod cookies;
mod delivery;
mod field_key;
mod freshness;
mod lint;
mod security;
mod structured_fields;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod unregistered;
mod weird_values;

use headcount_runner::Analyse;

pub use cache_control::CacheControl;
pub use check::{Check, findings};
pub use cookies::Cookies;
pub use delivery::Delivery;
pub use freshness::Freshness;
pub use lint::Lint;
pub use security::Security;
pub use structured_fields::StructuredFields;
pub use unregistered::Unregistered;
pub use weird_values::WeirdValues;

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
    // Any field
    &Lint,
    &StructuredFields,
    &Unregistered,
    &WeirdValues,
];
