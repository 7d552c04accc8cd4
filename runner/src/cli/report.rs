use std::mem::ManuallyDrop;
use std::path::PathBuf;

use headcount_console::Failure;

use super::output::OutputArgs;
use super::select::SelectArgs;
use super::shape::ShapeArgs;
use crate::{Query, Question};

/// The options of a report.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReportArgs {
    #[command(flatten)]
    shape: ShapeArgs,
    /// Write the counts for `merge`, instead of a report
    #[arg(long, value_name = "PATH", conflicts_with_all = ["output", "format"])]
    partial: Option<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl ReportArgs {
    /// Answers the question for the files. It is meant to be a program's last step, and leaves the
    /// dataset and the report for the exit to free, which is quicker.
    pub fn run(&self, question: Question<'_>, files: &[PathBuf]) -> Result<(), Failure> {
        self.run_with(question, files, Query::new())
    }

    /// Like [`run`](Self::run), adding to a query.
    pub fn run_with(
        &self,
        question: Question<'_>,
        files: &[PathBuf],
        query: Query,
    ) -> Result<(), Failure> {
        let query = self
            .output
            .choose_rows(self.shape.add_to(self.select.add_to(query)?)?);
        let destination = self.output.open(self.partial.as_deref(), files)?;
        let dataset = ManuallyDrop::new(self.select.open(files)?);
        match self.partial {
            Some(_) => destination.partial(&dataset.partial(question, &query)?),
            None => destination.report(&ManuallyDrop::new(dataset.report(question, &query)?)),
        }
    }
}
