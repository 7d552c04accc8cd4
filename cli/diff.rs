use headcount_console::Failure;
use headcount_runner::Question;
use headcount_runner::cli::DiffArgs;

/// Compare each row's share in two inputs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount diff cache-control 2019.gz 2020.gz --same-origins")]
pub struct Args {
    /// The analysis, `all`, or `top:FIELD`
    analysis: String,
    /// With `top:FIELD`, compare list members or dictionary keys
    #[arg(long)]
    members: bool,
    #[command(flatten)]
    diff: DiffArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let question = Question::named(&self.analysis, headcount_analyses::ALL)?;
        self.diff.run(question.members(self.members)?)
    }
}
