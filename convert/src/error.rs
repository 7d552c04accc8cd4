use std::io;

/// Why reading or converting failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input cannot be used.
    #[error("{path}: {cause}")]
    Input {
        /// The input.
        path: String,
        /// What is wrong, where, and what to do.
        cause: String,
    },
    /// No input gave a record.
    #[error("{inputs}: no HTTP response found{why}")]
    NoResponses {
        /// The input, or how many there were.
        inputs: String,
        /// What was skipped or lost instead.
        why: String,
    },
    /// The records could not be written.
    #[error("cannot write: {0}")]
    Output(io::Error),
    /// The operating system gave no threads.
    #[error("cannot start threads: {0}; try a smaller --threads")]
    Threads(String),
    /// The caller's [`Progress`](headcount_store::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// Why a format's reader stopped before the end of its input.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The input is cut short, damaged or of no known format. `--salvage` keeps what came before.
    /// The text gives the place and the cause.
    Damaged(String),
    /// The same, at the row that follows the last one handed over.
    DamagedRow(String),
    /// Salvaging would not help, as when the operating system refuses.
    Refused(String),
    /// No more records are wanted.
    Cancelled,
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            _ if error.get_ref().is_some_and(|cause| cause.is::<OverLimit>()) => {
                Self::Damaged(error.to_string())
            }
            _ if error
                .get_ref()
                .is_some_and(|cause| cause.is::<Unreadable>()) =>
            {
                Self::Refused(error.to_string())
            }
            _ if error.raw_os_error().is_some() => Self::Refused(error.to_string()),
            io::ErrorKind::UnexpectedEof => Self::Damaged("the file is cut short".into()),
            _ => Self::Damaged(format!(
                "the compressed data is damaged here or earlier ({error}), so earlier records may \
                 be altered too"
            )),
        }
    }
}

impl Stop {
    /// Places damage at the row that follows the last one handed over.
    pub fn at_next_row(self) -> Self {
        match self {
            Self::Damaged(cause) => Self::DamagedRow(cause),
            other => other,
        }
    }
}

/// Something in the input is larger than anything real.
#[derive(Debug, thiserror::Error)]
#[error("{} is longer than the limit of {} MiB", .0, .1 >> 20)]
pub(crate) struct OverLimit(&'static str, usize);

impl OverLimit {
    pub fn error(what: &'static str, bytes: usize) -> io::Error {
        io::Error::other(Self(what, bytes))
    }
}

/// A container may be sound, but is not read. The text gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unreadable(String);

impl Unreadable {
    pub fn error(cause: impl Into<String>) -> io::Error {
        io::Error::other(Self(cause.into()))
    }
}
