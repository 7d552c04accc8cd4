//! The commands that every analysis has. `headcount` and a program made with [`main`] are this
//! same code, with different lists of analyses.
//!
//! This module serves the `headcount` binary, and is not part of the runner's stable interface.

mod cat;
mod catalogue;
mod count;
mod diff;
mod explain;
mod info;
mod merge;
mod present;
mod program;
mod records;
mod top;

use headcount_convert::cli::ReadArgs;

pub use self::cat::CatArgs;
pub use self::catalogue::Catalogue;
pub use self::count::CountArgs;
pub use self::diff::DiffArgs;
pub use self::explain::ExplainArgs;
pub use self::info::InfoArgs;
pub use self::merge::MergeArgs;
pub use self::program::main;
pub use self::records::Records;
pub use self::top::TopArgs;
pub use headcount_console::{Failure, exit_status, print, set_up_process};

use crate::Error;
use crate::filter::Filter;

/// Which records are read, and how.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SelectArgs {
    /// Keep responses with FIELD, without it (!FIELD), or where FIELD = != < <= > >= ~ !~ a value
    ///
    /// ~ takes a regular expression. Every comparison with an absent field is false. Repeat the
    /// option to require several conditions: --where :status=200 --where 'server~(?i)nginx'
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Reading")]
    filters: Vec<String>,
    #[command(flatten)]
    read: ReadArgs,
}

impl SelectArgs {
    fn filters(&self) -> Result<Vec<Filter>, Error> {
        self.filters.iter().map(|text| text.parse()).collect()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Usage(message) => Self::Usage(message),
            other => Self::Failed(other.to_string()),
        }
    }
}
