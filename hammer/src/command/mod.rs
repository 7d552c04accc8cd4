//! The command lines of `hammer`, `fetch` and `poll`. Unlike the rest of the crate, these print,
//! handle signals and choose the exit status.

mod fetch;
mod hammer;
mod http;
mod poll;
mod process;

use std::process::ExitCode;

/// The three subcommands, to be flattened into a program's own.
#[derive(clap::Subcommand)]
#[allow(
    missing_docs,
    reason = "a comment here would replace the arguments' own help"
)]
pub enum LiveCommand {
    Fetch(fetch::FetchArgs),
    Hammer(hammer::HammerArgs),
    Poll(poll::PollArgs),
}

impl LiveCommand {
    /// Runs the command. It takes over SIGINT and SIGTERM for the rest of the process.
    pub fn run(self) -> ExitCode {
        process::run(async |control| match self {
            Self::Fetch(args) => args.run(control).await,
            Self::Hammer(args) => args.run(control).await,
            Self::Poll(args) => args.run(control).await,
        })
    }
}
