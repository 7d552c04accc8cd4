use std::path::PathBuf;

use headcount_console::Failure;
use headcount_runner::cli::ReportArgs;
use headcount_runner::{Per, Question};

/// Show the percentiles, sum and histogram of a number
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  headcount stats cache-control.max-age feb.gz --by :type\n  \
    headcount stats 'sum(not cache-control)' feb.gz --per page"
)]
pub struct Args {
    /// A number, such as :bytes or 'date - last-modified'. With --per, its sum(), mean(), min() or
    /// max(), in which a condition is 1 or 0
    expression: String,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Describe one number for each page or origin
    #[arg(long, value_enum, ignore_case = true)]
    per: Option<Per>,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        crate::paths::refuse_file_first("stats", &self.expression, &self.files)?;
        self.report
            .run(Question::stats(&self.expression, self.per)?, &self.files)
    }
}
