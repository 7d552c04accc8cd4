//! Why a run failed.

use std::io;
use std::path::{Path, PathBuf};

use headcount_store::OutputError;

use crate::failure::{Failure, RequestError};

/// Why a run failed. The text never holds a credential.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings are wrong, or unsafe together.
    #[error("{0}")]
    Usage(String),
    /// The operating system refused.
    #[error("{}: cannot {doing}: {source}", path.display())]
    Io {
        /// A verb, such as "read".
        doing: &'static str,
        /// The file, or a name such as "standard output".
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// Whoever read `hammer`'s output has closed it.
    #[error("the output was closed")]
    OutputClosed,
    /// A line of the input cannot be used.
    #[error("{name}, line {line}: {problem}")]
    Input {
        /// The input's name.
        name: String,
        /// Counted from 1.
        line: u64,
        /// The cause, and what to do.
        problem: String,
    },
    /// A file as a whole cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The cause, and what to do.
        problem: String,
    },
    /// The header file cannot be written.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// A request got no response.
    #[error("{place}: {source}")]
    Request {
        /// The URL without its query, after the input's line where there is one.
        place: String,
        /// What went wrong.
        source: RequestError,
    },
    /// `poll` sent a request and got no whole reply, though the queue may have given up results.
    #[error("{place}: gave up on a reply, so any results in it are lost: {source}")]
    ReplyLost {
        /// The queue's URL without its query.
        place: String,
        /// What went wrong.
        source: RequestError,
    },
    /// `fetch` failed part of the way, and can be resumed.
    #[error("{source}; the work so far is in {}, and --resume carries on", journal.display())]
    Unfinished {
        /// The journal.
        journal: PathBuf,
        /// What stopped the run.
        source: Box<Error>,
    },
    /// The queue answered with a status that gives no results.
    #[error("{url}: the queue answered {status}{}", advice(*status))]
    Status {
        /// The queue's URL without its query.
        url: String,
        /// The status code.
        status: u16,
    },
    /// The queue's reply is not in the expected form.
    #[error("the queue's reply {0}")]
    Reply(String),
    /// The caller's [`Progress`](headcount_store::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The callback of `poll` failed.
    #[error(transparent)]
    Callback(Box<dyn std::error::Error + Send + Sync>),
}

fn advice(status: u16) -> &'static str {
    match status {
        401 | 403 => "; check the token in HEADCOUNT_TOKEN or --token-file",
        _ => "",
    }
}

impl Error {
    pub(crate) fn io(
        doing: &'static str,
        path: &(impl AsRef<Path> + ?Sized),
    ) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io {
            doing,
            path: path.as_ref().to_owned(),
            source,
        }
    }

    /// Whether a request failed through a fault of this machine or its proxy.
    pub(crate) fn is_local(&self) -> bool {
        matches!(self, Self::Request { source, .. } if source.cause.failure == Failure::Local)
    }

    pub(crate) fn file(path: impl AsRef<Path>, problem: impl ToString) -> Self {
        Self::File {
            path: path.as_ref().to_owned(),
            problem: problem.to_string(),
        }
    }
}
