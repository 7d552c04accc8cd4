//! The `headcount` command.

mod completions;
mod export;
mod fetch;
mod hammer;
mod live;
mod poll;
mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use headcount_convert::cli::ConvertArgs;
use headcount_runner::cli::{
    CatArgs, Catalogue, DiffArgs, ExplainArgs, Failure, InfoArgs, MergeArgs, TopArgs, exit_status,
    set_up_process,
};

const ANALYSES: Catalogue<'_> = Catalogue(headcount_analyses::ALL);

/// Finds out what servers really send in HTTP headers
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  headcount report cache-control capture.har"
)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(ConvertArgs),
    /// Say what a file holds
    #[command(after_help = "Example:\n  headcount info feb.gz --verify")]
    Info(InfoArgs),
    Report(report::Args),
    /// Count the commonest values of a header or pseudo-field
    #[command(after_help = "Example:\n  headcount top server feb.gz --where :main=true")]
    Top(TopArgs),
    /// Show the values, origins and URLs behind a row of a report
    #[command(after_help = "Example:\n  headcount explain cache-control misspelt s-max-age feb.gz")]
    Explain {
        /// The analysis, or `top` with a field as the table
        analysis: String,
        /// With `top`, explain a row of `top --members`
        #[arg(long)]
        members: bool,
        #[command(flatten)]
        args: ExplainArgs,
    },
    /// Compare each row's share in two inputs
    #[command(
        after_help = "Example:\n  headcount diff cache-control 2019.gz 2020.gz --same-origins"
    )]
    Diff {
        /// The analysis, `all`, or `top:FIELD`
        analysis: String,
        /// With `top:FIELD`, compare list members or dictionary keys
        #[arg(long)]
        members: bool,
        #[command(flatten)]
        args: DiffArgs,
    },
    /// Print records as JSON Lines
    #[command(after_help = "Example:\n  headcount cat feb.gz --where :host=www.example.com")]
    Cat(CatArgs),
    Export(export::Args),
    /// Join partial results into a report or another partial
    #[command(after_help = "Example:\n  headcount merge a.partial b.partial --output report.html")]
    Merge(MergeArgs),
    Completions(completions::Args),
    Fetch(fetch::Args),
    Hammer(hammer::Args),
    Poll(poll::Args),
}

fn main() -> ExitCode {
    let program = Program::parse();
    set_up_process();
    exit_status(program.command.run())
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Convert(args) => args.run(),
            Self::Info(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Top(args) => args.run(),
            Self::Explain {
                analysis,
                members,
                args,
            } => args.run_named(ANALYSES, &analysis, members),
            Self::Diff {
                analysis,
                members,
                args,
            } => ANALYSES.with(&analysis, members, |chosen| args.run(chosen)),
            Self::Cat(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Fetch(args) => args.run(),
            Self::Hammer(args) => args.run(),
            Self::Poll(args) => args.run(),
        }
    }
}
