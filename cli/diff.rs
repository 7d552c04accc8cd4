use headcount_console::Failure;
use headcount_runner::cli::{DiffArgs, WeightArgs};
use headcount_runner::{Error, Per, Query, Question};

/// Compare each row's share in two inputs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  headcount diff cache-control 2019.gz 2020.gz --same-origins\n  \
    headcount diff top:server 2019.gz 2020.gz"
)]
pub struct Args {
    #[command(flatten)]
    question: QuestionArgs,
    #[command(flatten)]
    diff: DiffArgs,
}

/// What `diff` and `trend` compare.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct QuestionArgs {
    /// An analysis, `all`, `top:EXPRESSION`, `count:CONDITION` or `stats:EXPRESSION`
    #[arg(value_name = "QUESTION")]
    analysis: String,
    /// With `top:HEADER`, compare its members or directives
    #[arg(long)]
    members: bool,
    /// With `stats:`, describe one number for each page or origin
    #[arg(long, value_enum, ignore_case = true)]
    per: Option<Per>,
    #[command(flatten)]
    weight: WeightArgs,
}

impl QuestionArgs {
    pub fn parse(&self) -> Result<(Question<'static>, Query), Error> {
        let question = Question::named_per(&self.analysis, self.per, headcount_analyses::ALL);
        Ok((question?.members(self.members)?, self.weight.query()?))
    }
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (question, query) = self.question.parse()?;
        self.diff.run(question, query)
    }
}
