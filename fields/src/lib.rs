//! What is known about each HTTP response header: its grammar, its parts, and the faults that
//! servers make in it. The crate does no I/O.
//!
//! ```
//! use headcount_fields::{Header, headers::etag};
//!
//! let header = Header::named(b"etag").unwrap();
//! let faults = header.check([&b"xyzzy"[..]]);
//! assert_eq!(faults[0].finding, etag::UNQUOTED);
//! assert_eq!(faults[0].finding.title, "ETag without quotes");
//! ```
//!
//! To add a header, copy a file such as `headers/age.rs`, and name it in `headers/mod.rs`. A fault
//! that takes several fields to see is a [`Rule`].

#[macro_use]
mod finding;
#[macro_use]
mod header;
#[macro_use]
pub mod syntax;

pub mod any_field;
mod catalogue;
mod fault;
pub mod freshness;
pub mod headers;
#[cfg(test)]
mod legal_values;
pub mod origin;
mod part;
mod rule;
pub mod rules;
mod structured_types;
#[cfg(test)]
mod testing;

pub use catalogue::findings;
pub use fault::{Fault, Faults, Place};
pub use finding::{Finding, Reference, rfc, spec};
pub use headcount_report::Severity;
pub use header::{Form, Header, LONGEST_JUDGED, Quantity};
pub use part::{Part, Parts, Role};
pub use rule::{Input, Reading, Rule, Value};
pub use sfv;

/// What the file of a header or a rule needs.
mod prelude {
    pub use crate::Value::{Absent, Number, Text};
    pub(crate) use crate::finding::joined;
    pub use crate::syntax::*;
    #[cfg(test)]
    pub(crate) use crate::testing::*;
    pub use crate::*;
}
