use std::path::Path;

use headcount_convert::cli::ReadArgs;

use crate::{Dataset, Error, Inputs, Query};

/// Which records are read, and how.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SelectArgs {
    /// Keep responses with X, without it (!X), or where X = != < <= > >= ~ !~ a value
    ///
    /// X is a header, a pseudo-field such as :status, or a part such as cache-control.max-age. ~
    /// takes a regular expression. Every comparison with an absent field is false. Join conditions
    /// with and, or, not and parentheses, or repeat the option to require several:
    /// --where ':status=200 and (etag or cache-control.max-age>1d)'
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Reading")]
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
