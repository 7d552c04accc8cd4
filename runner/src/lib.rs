//! Runs an analysis of HTTP headers over a crawl, with exact counts of responses, origins and pages.
//!
//! An [`Analyse`] says which fields are interesting, and what to count for one response. [`main`]
//! makes it a program, with all cores, filters, grouping and every output format.
//!
//! ```no_run
//! use headcount_runner::{Analyse, Fields, Response, Tally};
//!
//! struct Immutable;
//!
//! impl Analyse for Immutable {
//!     fn interesting(&self) -> Fields {
//!         Fields::from(["cache-control", ":type"])
//!     }
//!
//!     fn analyse(&self, response: &Response, tally: &mut Tally) {
//!         if response.parsed("cache-control").has("immutable") {
//!             tally.count("immutable by type", response.raw(":type"));
//!         }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     headcount_runner::main(Immutable)
//! }
//! ```
//!
//! A program that wants the results as values opens a [`Dataset`], and asks it questions with a
//! [`Query`]. [`try_out`] tests an analysis, and [`Scan`] is for questions that need state of their own.

mod analyse;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod combinations;
mod compare;
mod count;
mod data;
mod dataset;
mod description;
mod digests;
mod error;
mod executor;
mod explain;
mod expression;
mod fields;
mod hints;
mod job;
mod key;
mod lists;
mod mask;
mod names;
mod pages;
mod part;
mod partial;
mod plan;
mod query;
mod question;
mod rank;
mod records;
mod response;
mod scan;
mod search;
mod selection;
mod short_names;
mod stats;
mod table;
mod table_def;
mod tabulation;
mod tally;
mod try_out;

pub use analyse::Analyse;
#[cfg(feature = "cli")]
#[doc(inline)]
pub use cli::main;
pub use dataset::Dataset;
pub use error::Error;
pub use fields::Fields;
pub use headcount_convert::{Column, ColumnValues, Inputs, Options, Resources, Secrets, Summary};
pub use headcount_fields::{Finding, Reference, findings, rfc, spec};
pub use headcount_report as report;
pub use headcount_report::{Measure, Report};
pub use headcount_store::is_token;
pub use headcount_store::{Progress, Record, Unit};
pub use key::Key;
pub use names::{nearest, pseudo_fields, spelt_out};
pub use part::Part;
pub use partial::Partial;
pub use query::Query;
pub use question::Question;
pub use records::{EncodedColumn, Streamed};
pub use response::{
    Field, Member, OwnedField, OwnedResponse, Parsed, Response, StructuredType, Syntax,
};
pub use scan::Scan;
pub use search::{Baseline, Matches, Search, SearchResult};
pub use sfv;
pub use short_names::short_names;
pub use stats::Per;
pub use table::{Spec, Table, TableFinding};
pub use table_def::{RowDef, TableDef};
pub use tally::{Entry, Tally};
pub use try_out::try_out;

/// Compiles and runs the guide's code.
#[cfg(doctest)]
#[doc = include_str!("../../docs/writing-an-analysis.md")]
struct Guide;

/// Compiles and runs the code in the library's manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
