//! What a run did.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::control::Control;
use crate::error::Error;
use crate::task::lock;

/// What the header file holds, and what it lacks.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// URLs of the list that are in the file, with those of a run that was resumed.
    pub urls: u64,
    /// Records with a response. Each redirect is one.
    pub responses: u64,
    /// Records without one, by their `:error`.
    pub errors: BTreeMap<String, u64>,
    /// The same records, by their `:cause`.
    pub causes: BTreeMap<String, u64>,
    /// Lines of the list that held no URL.
    pub skipped: Skipped,
    /// URLs that are left out because this machine has no route to them, or its proxy forbids them.
    pub unreachable: u64,
    /// URLs that are left out because the run was stopped. Of a pipe, only those that were read.
    pub left: u64,
    /// Set if a pipe's lines were each fetched as one URL, though all could be rows of a table.
    pub ambiguity: Option<Error>,
}

/// The lines that held no URL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were. Blank lines, comments, and a header row with its titles do not count.
    pub lines: u64,
    /// The first one's number and beginning.
    pub first: Option<String>,
}

/// What the reader of the list and the requests count while they run.
pub(super) struct Counters {
    pub skipped: Arc<Mutex<Skipped>>,
    pub ambiguity: Mutex<Option<Error>>,
    pub listed: AtomicU64,
    pub unreachable: AtomicU64,
    done: AtomicU64,
    control: Control,
}

impl Counters {
    pub fn new(control: Control) -> Self {
        Self {
            skipped: Arc::default(),
            ambiguity: Mutex::default(),
            listed: AtomicU64::new(0),
            unreachable: AtomicU64::new(0),
            done: AtomicU64::new(0),
            control,
        }
    }

    /// Starts the progress, with the number of URLs if that is known.
    pub fn begin(&self, listed: Option<u64>) {
        self.listed.store(listed.unwrap_or(0), Relaxed);
        self.control.begin(listed);
    }

    pub fn count_done(&self) {
        self.done.fetch_add(1, Relaxed);
        self.control.advance();
    }

    /// The part of the summary that the journal cannot tell.
    pub fn summary(&self) -> Summary {
        Summary {
            skipped: lock(&self.skipped).clone(),
            ambiguity: lock(&self.ambiguity).take(),
            unreachable: self.unreachable.load(Relaxed),
            left: self
                .listed
                .load(Relaxed)
                .saturating_sub(self.done.load(Relaxed)),
            ..Summary::default()
        }
    }
}
