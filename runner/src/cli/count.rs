use std::path::PathBuf;

use super::present::PresentArgs;
use super::{Failure, SelectArgs};
use crate::Analyse;
use crate::inquiry::Inquiry;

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
        let (filters, options) = (self.select.filters()?, self.select.read.options());
        let inquiry = Inquiry::new(analyses, &filters, self.by.as_deref(), options.clone())?;
        let destination = self.present.open(self.partial.as_deref(), files)?;
        let dataset = inquiry.open(files)?;
        let answer = inquiry.answer(&dataset, inquiry.selection())?;
        headcount_console::clear_progress();
        destination.answer(inquiry.question, answer)
    }
}
