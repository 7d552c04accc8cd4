use std::path::Path;

use headcount_convert::cli::ReadArgs;

use crate::{Dataset, Error, Inputs, Query};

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
    /// How the inputs are read.
    #[command(flatten)]
    pub read: ReadArgs,
}

impl SelectArgs {
    /// A query with the filters.
    pub fn query(&self) -> Result<Query, Error> {
        let mut filters = self.filters.iter().map(String::as_str);
        filters.try_fold(Query::new(), Query::filter)
    }

    /// Opens files and folders.
    pub fn open(&self, paths: &[impl AsRef<Path>]) -> Result<Dataset, Error> {
        Ok(Dataset::new(Inputs::list(paths)?, self.read.options()))
    }
}
