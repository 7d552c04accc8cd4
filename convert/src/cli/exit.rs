//! Errors, signals and exit statuses.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use headcount_store::OutputError;

use crate::Error;

/// Why a command did not finish.
#[derive(Debug)]
pub enum Failure {
    /// The work failed: status 1.
    Failed(String),
    /// The command line is wrong: status 2.
    Usage(String),
    /// Whoever read the output has seen enough: status 0, and no message.
    ClosedPipe,
}

impl Failure {
    /// A failure to write to `destination`.
    pub fn writing(destination: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("{destination}: cannot write: {error}")),
        }
    }

    /// A failure to read inputs into `destination`.
    pub fn reading_into(destination: impl Display, error: Error) -> Self {
        match error {
            Error::Output(error) => Self::writing(destination, &error),
            other => other.into(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Prints the failure, if any, and gives the status to exit with.
pub fn exit_status(outcome: Result<(), Failure>) -> ExitCode {
    let (message, status) = match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Failed(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    tell(&format!("error: {message}"));
    ExitCode::from(status)
}

/// Writes a line to standard error. It may quote file names and inputs, so controls are escaped.
pub fn tell(message: &str) {
    let mut line = String::new();
    for character in message.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    let _ = writeln!(io::stderr(), "{line}");
}

/// The first thing that a command does. From then on, Ctrl-C or SIGTERM removes unfinished outputs
/// and exits with status 130.
pub fn set_up_process() {
    super::allocator::tune();
    // Without a handler the signal still ends the program, so a failure here is not fatal.
    let _ = ctrlc::set_handler(|| {
        headcount_store::discard_unfinished_outputs();
        std::process::exit(130);
    });
    // Passing the file size limit then fails the write, as a full disk does.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
