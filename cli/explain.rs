use headcount_console::Failure;
use headcount_runner::Question;
use headcount_runner::cli::ExplainArgs;

/// Show the values, origins and URLs behind a row of a report
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount explain cache-control misspelt s-max-age feb.gz")]
pub struct Args {
    /// The analysis, `top` with its expression as the table, or `count count` with a condition as
    /// the key
    analysis: String,
    /// With `top`, explain a row of `top --members`
    #[arg(long)]
    members: bool,
    #[command(flatten)]
    explain: ExplainArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (table, key) = (&self.explain.table, self.explain.key.as_encoded_bytes());
        let question = Question::of_row(&self.analysis, table, key, headcount_analyses::ALL);
        self.explain.run(question?.members(self.members)?)
    }
}
