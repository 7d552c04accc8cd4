use std::io;

/// Why a question could not be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input cannot be read, or lacks a field that is needed.
    #[error(transparent)]
    Input(#[from] headcount_convert::Error),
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
        "the two inputs have no origin in common{}; compare them without --same-origins",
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
}
