use std::path::PathBuf;

use headcount_runner::cli::{CountArgs, Failure, print};

use crate::ANALYSES;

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
    count: CountArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        match &self.analysis {
            Some(name) => ANALYSES.with(name, false, |chosen| match self.files[..] {
                [] => Err(Failure::Usage(format!(
                    "FILE is missing: report {name} FILE..."
                ))),
                _ => self.count.run(chosen, &self.files),
            }),
            None => print(|out| out.write_all(ANALYSES.list().as_bytes())),
        }
    }
}
