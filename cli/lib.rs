//! The `headcount` command, which the binary and the Python package both run. Programs that want
//! values use the crate `headcount-runner`.

mod cat;
mod check;
mod completions;
mod convert;
mod count;
mod diff;
mod explain;
mod export;
mod fetch;
mod findings;
mod hammer;
mod info;
mod live;
mod paths;
mod poll;
mod report;
mod site;
mod stats;
mod top;
mod trend;

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use headcount_console::{Failure, exit_status, set_up_process};
use headcount_runner::cli::MergeArgs;

pub use site::{OpenSite, Site, SiteError};

const EXAMPLES: &str = "\
Examples:
  headcount check site.har                          What should this site fix?
  headcount convert shards/ june.gz                 Convert a crawl once, for many questions
  headcount top server june.gz --where :main=true   Which values does a header have?
  headcount report all june.gz --output june.html   Every analysis, as a page to publish";

/// Finds out what servers really send in HTTP headers
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Args),
    Info(info::Args),
    Report(report::Args),
    Check(check::Args),
    Findings(findings::Args),
    Top(top::Args),
    Count(count::Args),
    Stats(stats::Args),
    Explain(explain::Args),
    Diff(diff::Args),
    Trend(trend::Args),
    Cat(cat::Args),
    Export(export::Args),
    /// Join partial results into a report or another partial
    #[command(after_help = "Example:\n  headcount merge a.partial b.partial --output report.html")]
    Merge(MergeArgs),
    Completions(completions::Args),
    Fetch(fetch::Args),
    Hammer(hammer::Args),
    Poll(poll::Args),
}

/// Runs a command line, whose first word is the program's name, and gives the status to exit with.
/// It takes over the process's signals and standard streams, and may end the process itself.
pub fn main(words: &[OsString]) -> u8 {
    let program = Program::try_parse_from(words);
    let program = program.unwrap_or_else(|error| with_tip(error, words).exit());
    set_up_process();
    exit_status(program.command.run(words))
}

/// `hammer` has `-o` and `info` has `--json`, so people try them on reports too, where clap would
/// suggest passing them as values.
fn with_tip(mut error: clap::Error, words: &[OsString]) -> clap::Error {
    let tip = match error.get(ContextKind::InvalidArg) {
        Some(ContextValue::String(typed)) if typed == "-o" => "to write a file, use '--output'",
        Some(ContextValue::String(typed)) if typed == "--json" => "use '--format json'",
        _ => return error,
    };
    let program = Program::command();
    let command = words.get(1).and_then(|name| program.find_subcommand(name));
    if command.is_some_and(|it| {
        it.get_arguments()
            .any(|arg| arg.get_long() == Some("output"))
    }) {
        let tips = ContextValue::StyledStrs(vec![tip.into()]);
        error.insert(ContextKind::Suggested, tips);
    }
    error
}

impl Command {
    fn run(self, words: &[OsString]) -> Result<(), Failure> {
        match self {
            Self::Convert(args) => args.run(),
            Self::Info(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Findings(args) => args.run(),
            Self::Top(args) => args.run(),
            Self::Count(args) => args.run(words),
            Self::Stats(args) => args.run(),
            Self::Trend(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Diff(args) => args.run(),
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

/// Programs that follow the guide of release 0.1.0 must still compile and run.
#[cfg(doctest)]
#[doc = include_str!("../tests/release-0.1.0/guide.md")]
struct FirstGuide;
