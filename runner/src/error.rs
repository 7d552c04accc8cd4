use std::io;

/// Why a question could not be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input cannot be read, or lacks a field that is needed.
    #[error(transparent)]
    Input(headcount_convert::Error),
    /// A field, filter, analysis or table is mistyped.
    #[error("{0}")]
    Usage(String),
    /// The analysis read a field that it did not declare.
    #[error("the analysis {0}")]
    Misuse(String),
    /// A partial result is damaged, or does not fit with the others.
    #[error("{path}: {cause}")]
    Partial {
        /// The file.
        path: String,
        /// What is wrong.
        cause: String,
    },
    /// `diff --same-origins` has nothing to compare.
    #[error(
        "the inputs have no origin in common{}; compare them without --same-origins",
        if *filtered { " among the responses that pass --where" } else { "" }
    )]
    NoCommonOrigin {
        /// Whether `--where` was given.
        filtered: bool,
    },
    /// A temporary file could not be written or read.
    #[error(
        "a temporary file in {folder} failed: {0}; free some space, or set TMPDIR to another folder",
        folder = std::env::temp_dir().display()
    )]
    Temporary(#[from] io::Error),
    /// The result could not be written.
    #[error("cannot write: {0}")]
    Output(io::Error),
    /// The caller's [`Progress`](crate::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The failure of a header file or table that is only temporary.
    pub(crate) fn temporary(error: headcount_store::Error) -> Self {
        match error {
            headcount_store::Error::Io(error) => Self::Temporary(error),
            other => Self::Temporary(io::Error::other(other)),
        }
    }
}

impl From<headcount_convert::Error> for Error {
    fn from(error: headcount_convert::Error) -> Self {
        match error {
            headcount_convert::Error::Cancelled => Self::Cancelled,
            headcount_convert::Error::Output(error) => Self::Output(error),
            other => Self::Input(other),
        }
    }
}
