use std::path::{Path, PathBuf};

use headcount_console::Failure;
use headcount_runner::Question;
use headcount_runner::cli::ReportArgs;

/// Count the commonest values of a header or pseudo-field
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount top server feb.gz --where :main=true")]
pub struct Args {
    /// A header name, or a pseudo-field such as :status
    field: String,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Count list members or dictionary keys, instead of whole values
    #[arg(long)]
    members: bool,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let is_missing = |file: &PathBuf| file != Path::new("-") && !file.exists();
        if Path::new(&self.field).exists() && self.files.iter().any(is_missing) {
            return Err(Failure::Usage(format!(
                "{} is a file, but the field comes first: top FIELD FILE...",
                self.field
            )));
        }
        let question = Question::top(&self.field)?.members(self.members)?;
        self.report.run(question, &self.files)
    }
}
