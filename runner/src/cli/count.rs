use std::path::PathBuf;

use headcount_report::Report;

use super::present::PresentArgs;
use super::{Failure, SelectArgs};
use crate::data::Dataset;
use crate::inquiry::Inquiry;
use crate::{Analyse, Error};

/// The options of a report.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct CountArgs {
    /// Give each table once for each value of this header or pseudo-field
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// Write the counts for `merge`, instead of a report
    #[arg(long, value_name = "PATH", conflicts_with_all = ["output", "format"])]
    partial: Option<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    present: PresentArgs,
}

impl CountArgs {
    /// Runs the analyses over the files in one pass.
    pub fn run(&self, analyses: &[&dyn Analyse], files: &[PathBuf]) -> Result<(), Failure> {
        self.run_with(analyses, files, None, |_, _| Ok(()))
    }

    /// Names like `near` stay in the dataset that `finish` is given.
    pub(super) fn run_with(
        &self,
        analyses: &[&dyn Analyse],
        files: &[PathBuf],
        near: Option<&str>,
        finish: impl FnOnce(&mut Report, &Dataset) -> Result<(), Error>,
    ) -> Result<(), Failure> {
        let (filters, options) = (self.select.filters()?, self.select.read.options());
        let mut inquiry = Inquiry::new(analyses, &filters, self.by.as_deref(), options.clone())?;
        inquiry.wants.near = near.map(String::from);
        let destination = self.present.open(self.partial.as_deref(), files)?;
        let dataset = inquiry.open(files)?;
        let answer = inquiry.answer(&dataset, inquiry.selection())?;
        options.progress.clear();
        destination.answer(inquiry.question, answer, |report| finish(report, &dataset))
    }
}
