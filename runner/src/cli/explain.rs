use std::ffi::OsString;
use std::path::PathBuf;

use headcount_console::Failure;

use super::output::OutputArgs;
use super::select::SelectArgs;
use crate::Question;

/// The arguments of `explain`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ExplainArgs {
    /// The table's id, which the report shows in brackets after its title
    pub table: String,
    /// The row's key, as its first column shows it
    #[arg(allow_negative_numbers = true)]
    pub key: OsString,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl ExplainArgs {
    /// Explains a row of the question's report.
    pub fn run(&self, question: Question<'_>) -> Result<(), Failure> {
        let query = self.output.choose_rows(self.select.query()?);
        let destination = self.output.open(None, &self.files)?;
        let (dataset, key) = (self.select.open(&self.files)?, self.key.as_encoded_bytes());
        destination.report(&dataset.explain(question, &self.table, key, &query)?)
    }
}
