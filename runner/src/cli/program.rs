use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::{CountArgs, DiffArgs, ExplainArgs, MergeArgs, exit_status, set_up_process};
use crate::Analyse;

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
    count: CountArgs,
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
    exit_status(match program.command {
        None => program.count.run(&[&analysis], &program.files),
        Some(Command::Explain(args)) => args.run(&analysis),
        Some(Command::Diff(args)) => args.run(&[&analysis]),
        Some(Command::Merge(args)) => args.run(),
    })
}
