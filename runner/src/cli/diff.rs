use std::path::PathBuf;

use headcount_console::Failure;

use super::output::OutputArgs;
use super::select::SelectArgs;
use crate::{Query, Question};

/// The arguments of `diff`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct DiffArgs {
    /// The earlier file or folder
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Compare only the origins that are in both
    #[arg(long)]
    same_origins: bool,
    /// Give each table once for each value of this header or pseudo-field; may be repeated
    #[arg(long, value_name = "FIELD")]
    by: Vec<String>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl DiffArgs {
    /// Compares each row's share.
    pub fn run(&self, question: Question<'_>) -> Result<(), Failure> {
        let query = self.output.choose_rows(self.select.query()?);
        let mut query = self
            .by
            .iter()
            .map(String::as_str)
            .try_fold(query, Query::by)?;
        if self.same_origins {
            query = query.same_origins();
        }
        let paths = [self.old.clone(), self.new.clone()];
        let destination = self.output.open(None, &paths)?;
        let (old, new) = (
            self.select.open(&paths[..1])?,
            self.select.open(&paths[1..])?,
        );
        destination.report(&old.diff(&new, question, &query)?)
    }
}
