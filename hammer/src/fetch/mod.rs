//! Live sampling: the response heads of a list of URLs, as they were sent, in a header file.

mod config;
mod entry;
mod frame;
mod journal;
mod keyed;
mod list;
mod output;
mod page;
mod parser;
mod schedule;
mod visit;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use headcount_store::{Output, Replace};

pub use self::config::{Config, Existing, Sample};
use self::journal::{Finished, Journal};
use self::list::Entries;
pub use self::list::List;
pub use self::parser::Skipped;
use self::schedule::Schedule;
use self::visit::Visitor;
use crate::control::Control;
use crate::error::Error;
use crate::outbox::Outbox;
use crate::task::{blocking, joined, lock};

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
    /// Lines of the list that held no URL.
    pub skipped: Skipped,
    /// URLs that are left out because this machine has no route to them.
    pub unreachable: u64,
    /// URLs that are left out because the run was stopped, if the list's length is known.
    pub left: u64,
}

/// Fetches some URLs or hosts into a new header file with the default [`Config`], and blocks until
/// that is written. For other settings, progress or cancellation, give [`run`] to
/// [`Control::block_on`].
pub fn urls(urls: &[impl AsRef<str>], output: &Path) -> Result<Summary, Error> {
    let control = Control::new();
    control.block_on(run(Config::new(output), List::of_urls(urls)?, &control))?
}

/// Fetches the list and writes the header file. If `control` is stopped, the file holds what was
/// done, and the journal stays for [`Existing::Resume`].
pub async fn run(config: Config, list: List, control: &Control) -> Result<Summary, Error> {
    let visitor = Visitor::new(&config)?;
    let name = list.name.clone();
    let intake = if list.is_pipe() {
        control.detached()
    } else {
        control.child()
    };
    let config = Arc::new(config);
    let (journal, finished) = blocking({
        let config = config.clone();
        move || open_journal(&config)
    })
    .await?;

    let skipped = Arc::<Mutex<Skipped>>::default();
    let (done, total) = (Arc::<AtomicU64>::default(), &AtomicU64::new(0));
    let (outbox, writing) = Outbox::new(journal, intake.clone());
    let schedule = Schedule {
        visitor,
        outbox,
        keep_secrets: config.keep_secrets,
        control: intake.clone(),
        done: done.clone(),
    };
    let reading = blocking({
        let (config, skipped) = (config.clone(), skipped.clone());
        move || list.entries(&config, skipped)
    });
    let skipped_as_done = done.clone();
    let fetched = async move {
        let Some((entries, length)) = intake.unless_stopped(reading).await.transpose()? else {
            return Ok(0);
        };
        intake.begin(length);
        total.store(length.unwrap_or(0), Relaxed);
        schedule
            .run(unfinished(entries, finished, intake, skipped_as_done))
            .await
    }
    .await;
    let (journal, written) = joined(writing.await);

    let stopped = control.is_stopped();
    let left = total.load(Relaxed).saturating_sub(done.load(Relaxed));
    let mut summary = Summary {
        skipped: lock(&skipped).clone(),
        left,
        ..Summary::default()
    };
    blocking(move || {
        let outcome = written.and(fetched).and_then(|unreachable| {
            summary.unreachable = unreachable;
            if journal.is_empty() && unreachable == 0 && !stopped {
                return Err(no_url(&name, &summary.skipped));
            }
            output::write(&journal, &config, &name, &mut summary)
        });
        match outcome {
            Err(error) if journal.is_empty() => journal.remove().and(Err(error)),
            Err(error) => Err(Error::Unfinished {
                journal: journal.path.clone(),
                source: Box::new(error),
            }),
            Ok(()) if stopped => Ok(summary),
            Ok(()) => journal.remove().map(|()| summary),
        }
    })
    .await
}

fn open_journal(config: &Config) -> Result<(Journal, Finished), Error> {
    if config.output.as_os_str() == "-" {
        return Err(Error::Usage(
            "fetch needs a file to write, since it keeps a journal beside it".into(),
        ));
    }
    Output::check(&config.output, Replace::HeaderFile)?;
    // An unfinished journal is the more useful thing to hear of, so it is looked at first.
    let (journal, finished) = Journal::open(&config.output, config.existing)?;
    match Output::check(&config.output, config.existing.replaces()) {
        Ok(()) => Ok((journal, finished)),
        Err(exists) => journal.remove().and(Err(exists.into())),
    }
}

/// The entries that no earlier run has finished.
fn unfinished(
    entries: Entries,
    mut finished: Finished,
    control: Control,
    done: Arc<AtomicU64>,
) -> Entries {
    Box::new(entries.filter(move |entry| {
        let is_done = entry.as_ref().is_ok_and(|entry| finished.take(&entry.text));
        if is_done {
            control.advance();
            done.fetch_add(1, Relaxed);
        }
        !is_done
    }))
}

fn no_url(list: &str, skipped: &Skipped) -> Error {
    let example = skipped
        .first
        .as_ref()
        .map(|first| format!(" (see {first})"))
        .unwrap_or_default();
    let advice = "give one URL or host on each line, or a field named url, origin or request";
    Error::file(list, format!("holds no URL{example}; {advice}"))
}
