//! Which exception each of the libraries' errors becomes.

use std::fmt::Display;
use std::path::Path;

use headcount::SiteError;
use headcount_store::OutputError;
use pyo3::PyErr;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};

mod exceptions {
    pyo3::import_exception!(headcount._errors, AnalysisError);
    pyo3::import_exception!(headcount._errors, FetchError);
    pyo3::import_exception!(headcount._errors, InputError);
    pyo3::import_exception!(headcount._errors, OutputError);
    pyo3::import_exception!(headcount._errors, UsageError);
}

pub type Result<T> = std::result::Result<T, Error>;

/// An exception that any thread can make, and whose message it can read, without the interpreter.
pub struct Error {
    raise: fn(String) -> PyErr,
    pub message: String,
}

impl Error {
    fn new(raise: fn(String) -> PyErr, message: impl Display) -> Self {
        let message = message.to_string();
        Self { raise, message }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(exceptions::UsageError::new_err, message)
    }

    pub fn analysis(message: impl Display) -> Self {
        Self::new(exceptions::AnalysisError::new_err, message)
    }

    pub fn runtime(message: impl Display) -> Self {
        Self::new(PyRuntimeError::new_err, message)
    }

    /// The failure of a call that was writing to `path`.
    pub fn writing(path: &Path, error: headcount_runner::Error) -> Self {
        match error {
            headcount_runner::Error::Output(error) => OutputError::Io(path.into(), error).into(),
            other => other.into(),
        }
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        (error.raise)(error.message)
    }
}

impl From<headcount_runner::Error> for Error {
    fn from(error: headcount_runner::Error) -> Self {
        use headcount_runner::Error::*;
        let raise = match error {
            Usage(_) => exceptions::UsageError::new_err,
            Misuse(_) => exceptions::AnalysisError::new_err,
            Temporary(_) | Output(_) => exceptions::OutputError::new_err,
            Cancelled => PyKeyboardInterrupt::new_err,
            _ => exceptions::InputError::new_err,
        };
        Self::new(raise, error)
    }
}

impl From<headcount_convert::Error> for Error {
    fn from(error: headcount_convert::Error) -> Self {
        headcount_runner::Error::from(error).into()
    }
}

impl From<OutputError> for Error {
    fn from(error: OutputError) -> Self {
        Self::new(exceptions::OutputError::new_err, error)
    }
}

impl From<headcount_hammer::Error> for Error {
    fn from(error: headcount_hammer::Error) -> Self {
        use headcount_hammer::Error::*;
        let raise = match error {
            Usage(_) => exceptions::UsageError::new_err,
            Output(_) => exceptions::OutputError::new_err,
            Cancelled => PyKeyboardInterrupt::new_err,
            _ => exceptions::FetchError::new_err,
        };
        Self::new(raise, error)
    }
}

impl From<SiteError> for Error {
    fn from(error: SiteError) -> Self {
        match error {
            SiteError::Read(error) => error.into(),
            SiteError::Url(error) => error.into(),
            SiteError::NoResponse(_) => Self::new(exceptions::FetchError::new_err, error),
        }
    }
}
