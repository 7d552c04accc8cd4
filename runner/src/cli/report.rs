use std::path::PathBuf;

use headcount_console::Failure;

use super::output::OutputArgs;
use super::select::SelectArgs;
use crate::{Query, Question};

/// The options of a report.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReportArgs {
    /// Give each table once for each value of this header or pseudo-field; may be repeated
    #[arg(long, value_name = "FIELD")]
    by: Vec<String>,
    /// Write the counts for `merge`, instead of a report
    #[arg(long, value_name = "PATH", conflicts_with_all = ["output", "format"])]
    partial: Option<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl ReportArgs {
    /// Answers the question for the files.
    pub fn run(&self, question: Question<'_>, files: &[PathBuf]) -> Result<(), Failure> {
        let query = self.output.choose_rows(self.select.query()?);
        let query = self
            .by
            .iter()
            .map(String::as_str)
            .try_fold(query, Query::by)?;
        let destination = self.output.open(self.partial.as_deref(), files)?;
        let dataset = self.select.open(files)?;
        match self.partial {
            Some(_) => destination.partial(&dataset.partial(question, &query)?),
            None => destination.report(&dataset.report(question, &query)?),
        }
    }
}
