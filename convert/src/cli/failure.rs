use std::fmt::Display;

use headcount_console::Failure;

use crate::Error;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Interrupted,
            other => Self::Failed(other.to_string()),
        }
    }
}

/// The failure of a call that was reading inputs and writing them to `destination`.
pub fn failure_writing(destination: impl Display, error: Error) -> Failure {
    match error {
        Error::Output(error) => Failure::writing(destination, &error),
        other => other.into(),
    }
}
