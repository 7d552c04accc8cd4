//! The commands that every analysis has. `headcount` and a program made with [`main`] share them.
//!
//! This module serves the `headcount` binary, and is not part of the runner's stable interface.

mod diff;
mod explain;
mod merge;
mod output;
mod program;
mod report;
mod select;
mod shape;

use headcount_console::Failure;

pub use self::diff::{CompareArgs, DiffArgs};
pub use self::explain::ExplainArgs;
pub use self::merge::MergeArgs;
pub use self::output::{Destination, OutputArgs, failure_writing};
pub use self::program::main;
pub use self::report::ReportArgs;
pub use self::select::SelectArgs;
pub use self::shape::WeightArgs;
use crate::Error;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Usage(message) => Self::Usage(message),
            Error::Cancelled => Self::Interrupted,
            other => Self::Failed(other.to_string()),
        }
    }
}
