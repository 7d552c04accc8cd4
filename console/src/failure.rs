//! The ways in which a command can fail, and the exit status of each.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use headcount_store::OutputError;

use crate::message::tell;
use crate::progress::clear_progress;

/// The status that shells give a program which Ctrl-C ended.
pub(crate) const INTERRUPTED: u8 = 130;

/// Why a command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The work failed: status 1.
    Failed(String),
    /// The command line is wrong: status 2.
    Usage(String),
    /// The work was done, and its output shows faults that the user asked to fail on: status 3,
    /// and no message.
    Findings,
    /// A signal stopped the work: status 130, and no message.
    Interrupted,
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
}

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Prints the failure, if any, and gives the status to exit with.
pub fn exit_status(outcome: Result<(), Failure>) -> u8 {
    clear_progress();
    let (message, status) = match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => (None, 0),
        Err(Failure::Failed(message)) => (Some(message), 1),
        Err(Failure::Usage(message)) => (Some(message), 2),
        Err(Failure::Findings) => (None, 3),
        Err(Failure::Interrupted) => (None, INTERRUPTED),
    };
    if let Some(message) = message {
        tell(format_args!("error: {message}"));
    }
    status
}

/// Writes to standard output, after wiping the progress bar.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    clear_progress();
    let mut out = BufWriter::new(io::stdout().lock());
    let written = write(&mut out).and_then(|()| out.flush());
    written.map_err(|error| Failure::writing("standard output", &error))
}
