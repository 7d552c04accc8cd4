use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use headcount_console::{exit_status, set_up_process};

use super::diff::DiffArgs;
use super::explain::ExplainArgs;
use super::merge::MergeArgs;
use super::report::ReportArgs;
use crate::{Analyse, Query, Question};

#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
struct Program {
    /// Header files, or anything that `headcount convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show the values, origins and URLs behind a row
    Explain(ExplainArgs),
    /// Compare each row's share in two inputs
    Diff(DiffArgs),
    /// Join partial results
    Merge(MergeArgs),
}

/// Runs an analysis as a program: `PROGRAM FILE...` prints its report, and `explain`, `diff` and
/// `merge` work as they do in `headcount`.
pub fn main(analysis: impl Analyse) -> ExitCode {
    let matches = Program::command().about(analysis.title()).get_matches();
    let program = Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    set_up_process();
    let question = Question::from(&analysis);
    exit_status(match program.command {
        None => program.report.run(question, &program.files),
        Some(Command::Explain(args)) => args.run(question),
        Some(Command::Diff(args)) => args.run(question, Query::new()),
        Some(Command::Merge(args)) => args.run(),
    })
    .into()
}
