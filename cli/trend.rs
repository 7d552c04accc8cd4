use std::path::PathBuf;

use headcount_console::Failure;
use headcount_runner::cli::CompareArgs;

use crate::diff::QuestionArgs;

/// Follow each row's share through any number of inputs
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  headcount trend security 2023.gz 2024.gz 2025.gz --table present --output trend.html"
)]
pub struct Args {
    #[command(flatten)]
    question: QuestionArgs,
    /// A file or folder for each point, oldest first
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    compare: CompareArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (question, query) = self.question.parse()?;
        self.compare.trend(question, &self.inputs, query)
    }
}
