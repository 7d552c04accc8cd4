use std::path::Path;

use headcount_convert::cli::ReadArgs;

use crate::{Dataset, Error, Inputs, Query};

/// Which records are read, and how.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SelectArgs {
    /// Keep only the responses that meet a condition, such as :status=200; may be repeated
    ///
    /// A condition tests a header, a pseudo-field such as :status, or a part of a header:
    ///   etag                        the response has the header
    ///   'not etag'                  it does not
    ///   :main=true                  a comparison, with = != < <= > or >=
    ///   'cache-control.max-age>1d'  a part, compared with a number and its unit
    ///   'server~(?i)nginx'          a regular expression matches; with !~ it does not
    /// Join conditions with and, or, not and parentheses. A comparison with an absent field
    /// is false. `headcount info FILE` lists the pseudo-fields that a file stores.
    #[arg(
        long = "where",
        value_name = "CONDITION",
        help_heading = "Reading",
        verbatim_doc_comment
    )]
    filters: Vec<String>,
    /// How the inputs are read.
    #[command(flatten)]
    pub read: ReadArgs,
}

impl SelectArgs {
    /// A query with the filters.
    pub fn query(&self) -> Result<Query, Error> {
        self.add_to(Query::new())
    }

    /// Adds the filters to a query.
    pub fn add_to(&self, query: Query) -> Result<Query, Error> {
        self.filters
            .iter()
            .map(String::as_str)
            .try_fold(query, Query::filter)
    }

    /// Opens files and folders.
    pub fn open(&self, paths: &[impl AsRef<Path>]) -> Result<Dataset, Error> {
        Ok(Dataset::new(Inputs::list(paths)?, self.read.options()))
    }
}
