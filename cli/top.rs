use std::path::PathBuf;

use headcount_console::Failure;
use headcount_runner::Question;
use headcount_runner::cli::{ReportArgs, WeightArgs};

use crate::paths::refuse_file_first;

/// Count the commonest values of a header, a pseudo-field or any other expression
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  headcount top server feb.gz --where :main=true\n  \
    headcount top 'params(alt-svc)' feb.gz"
)]
pub struct Args {
    /// A header, a pseudo-field such as :status, a part such as link.rel, or any other expression
    expression: String,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Count the names of a header's members or directives, instead of whole values
    #[arg(long)]
    members: bool,
    #[command(flatten)]
    weight: WeightArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        refuse_file_first("top", &self.expression, &self.files)?;
        let question = Question::top(&self.expression)?.members(self.members)?;
        self.report
            .run_with(question, &self.files, self.weight.query()?)
    }
}
