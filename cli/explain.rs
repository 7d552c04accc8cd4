use headcount_console::Failure;
use headcount_runner::Question;
use headcount_runner::cli::ExplainArgs;

const EXAMPLES: &str = "\
Examples:
  headcount explain cache-control misspelt s-max-age feb.gz
  headcount explain all lint/etag etag/unquoted feb.gz
  headcount explain top server nginx feb.gz
  headcount explain count count 'etag and not last-modified' feb.gz

For the URLs that have a finding:
  headcount top :url feb.gz --where :finding=etag/unquoted";

/// Show the values, origins and URLs behind a row of a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The analysis that made the report, or `all`, `top`, `count` or `stats:EXPRESSION`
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
