//! What a run did.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use headcount_report::counted;

use crate::control::Control;
use crate::error::Error;
use crate::failure::Cause;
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
}

impl Summary {
    /// What the list held that the file lacks, one sentence each.
    pub fn notes(&self) -> Vec<String> {
        let skipped = self.skipped.first.as_ref().map(|first| {
            let lines = counted(self.skipped.lines, "line");
            format!("skipped {lines} with no URL; the first was {first}")
        });
        let unreachable = self.unreachable_urls().map(|it| format!("left out {it}"));
        skipped.into_iter().chain(unreachable).collect()
    }

    /// The [`unreachable`](Self::unreachable) URLs in words, if there are any.
    pub fn unreachable_urls(&self) -> Option<String> {
        let urls = (self.unreachable > 0).then(|| counted(self.unreachable, "URL"))?;
        Some(format!(
            "{urls} that this machine has no route to, or that its proxy forbids"
        ))
    }

    /// Fails if the run that wrote `output` got no response.
    pub fn check(&self, output: &Path) -> Result<(), Error> {
        match self.responses {
            0 => Err(Error::file(
                output,
                format!("no URL gave a response{}", self.advice()),
            )),
            _ => Ok(()),
        }
    }

    /// The commonest cause of failure and what to do about it, as the end of a sentence.
    pub fn advice(&self) -> String {
        let Some((name, _)) = self.causes.iter().max_by_key(|&(_, count)| count) else {
            return "; check the URLs and the network".into();
        };
        let advice = [
            (Cause::PRIVATE_ADDRESS, "--allow-private permits it"),
            (
                Cause::UNKNOWN_ISSUER,
                "--ca-file trusts a certificate of your own",
            ),
            (Cause::EXPIRED, "--insecure accepts any certificate"),
            (Cause::WRONG_NAME, "--insecure accepts any certificate"),
            (Cause::NOT_TLS, "plain HTTP needs http:// in the URL"),
            (
                Cause::NO_COMMON_CIPHER,
                "servers with only CBC or RSA key-exchange ciphers cannot be fetched",
            ),
        ];
        let known = advice.iter().find(|(cause, _)| cause.name == name);
        let advice = known.map_or("check the URLs and the network", |(_, advice)| advice);
        format!(": {name}; {advice}")
    }
}

/// Such as `3 responses from 4 URLs; failures: 1 timeout`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let responses = counted(self.responses, "response");
        write!(f, "{responses} from {}", counted(self.urls, "URL"))?;
        for (at, (word, count)) in self.errors.iter().enumerate() {
            let before = if at == 0 { "; failures:" } else { "," };
            write!(f, "{before} {count} {word}")?;
        }
        Ok(())
    }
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
    pub listed: AtomicU64,
    pub unreachable: AtomicU64,
    done: AtomicU64,
    control: Control,
}

impl Counters {
    pub fn new(control: Control) -> Self {
        Self {
            skipped: Arc::default(),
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
            unreachable: self.unreachable.load(Relaxed),
            left: self
                .listed
                .load(Relaxed)
                .saturating_sub(self.done.load(Relaxed)),
            ..Summary::default()
        }
    }
}
