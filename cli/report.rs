use std::io::{self, Write};
use std::path::PathBuf;

use headcount_analyses::ALL;
use headcount_console::{Failure, print};
use headcount_runner::Question;
use headcount_runner::cli::ReportArgs;

/// Run an analysis, or with no arguments list them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  headcount report cache-control feb.gz --by :type --output feb.html"
)]
pub struct Args {
    /// The analysis, or `all`
    analysis: Option<String>,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let Some(name) = &self.analysis else {
            return print(list);
        };
        let question = Question::named(name, ALL)?;
        match self.files[..] {
            [] => Err(Failure::Usage(format!(
                "FILE is missing: report {name} FILE..."
            ))),
            _ => self.report.run(question, &self.files),
        }
    }
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    for analysis in ALL {
        writeln!(out, "{:<20}{}", analysis.name(), analysis.title())?;
    }
    writeln!(
        out,
        "{:<20}All that the input can answer, in one pass",
        "all"
    )
}
