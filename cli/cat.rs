use std::io::{self, IsTerminal};
use std::path::PathBuf;

use headcount_console::{Failure, progress_bar, tell};
use headcount_convert::notes;
use headcount_runner::cli::{SelectArgs, failure_writing};
use headcount_runner::{Dataset, Error, Inputs, Query, Streamed};

/// Print records as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount cat feb.gz --where :host=www.example.com")]
pub struct Args {
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    columns: ColumnArgs,
}

/// The derived columns of `cat` and `export`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ColumnArgs {
    /// Add a column with the value of an expression, such as cache-control.max-age; may be repeated
    #[arg(long = "select", value_name = "EXPRESSION", help_heading = None)]
    expressions: Vec<String>,
}

impl ColumnArgs {
    pub fn query(&self, select: &SelectArgs) -> Result<Query, Error> {
        self.expressions
            .iter()
            .map(String::as_str)
            .try_fold(select.query()?, Query::select)
    }
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (query, mut options) = (
            self.columns.query(&self.select)?,
            self.select.read.options(),
        );
        // A bar would be drawn among the records.
        options.progress = progress_bar(self.select.read.quiet || io::stdout().is_terminal());
        let dataset = Dataset::new(Inputs::list(&self.files)?, options);
        let streamed = dataset.write_json_lines(&query, io::stdout());
        let streamed = streamed.map_err(|error| failure_writing("standard output", error))?;
        tell_notes(&streamed, &self.select);
        Ok(())
    }
}

/// Says what was left out of the records. `--quiet` does not hide a loss or a doubtful filter.
pub fn tell_notes(streamed: &Streamed, select: &SelectArgs) {
    let metadata = &streamed.summary.metadata;
    if !select.read.quiet || !metadata.losses.is_empty() {
        notes(metadata).iter().for_each(tell);
    }
    streamed.hints.iter().for_each(tell);
}
