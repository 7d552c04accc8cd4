//! Live sampling: the response heads of a list of URLs, as they were sent, in a header file.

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
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use headcount_store::{Output, Replace};

use self::journal::{Finished, Journal};
use self::list::Entries;
pub use self::list::List;
pub use self::parser::Skipped;
use self::schedule::Schedule;
use self::visit::Visitor;
use crate::outbox::Outbox;
use crate::{Control, Error, HttpConfig, blocking, joined, lock};

/// Where to write, and how hard to ask.
#[derive(Clone)]
pub struct Config {
    /// How requests are made.
    pub http: HttpConfig,
    /// The header file. Its journal has the same name, with `.journal` added.
    pub output: PathBuf,
    /// What to do about an earlier run's output and journal.
    pub existing: Existing,
    /// How many requests may be in flight.
    pub concurrency: usize,
    /// How many of them may be to one host.
    pub per_host: usize,
    /// The most requests per second to one IP address.
    pub address_rate: f64,
    /// Fetch only a part of the list.
    pub sample: Option<Sample>,
    /// Send an Authorization or Cookie header even if the list has several origins.
    pub allow_credentials: bool,
    /// Keep the values of cookies.
    pub keep_secrets: bool,
}

impl Config {
    /// 64 requests at a time, 2 to a host and 20 a second to an address, each with 10 seconds
    /// and one more try.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self {
            http: HttpConfig {
                timeout: Duration::from_secs(10),
                retries: 1,
                ..HttpConfig::default()
            },
            output: output.into(),
            existing: Existing::Keep,
            concurrency: 64,
            per_host: 2,
            address_rate: 20.0,
            sample: None,
            allow_credentials: false,
            keep_secrets: false,
        }
    }
}

/// What to do about an earlier run's output and journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail, and leave them alone.
    Keep,
    /// Start again. Nothing but a header file is replaced.
    Replace,
    /// Keep their records, and fetch the URLs that they lack.
    Resume,
}

impl Existing {
    fn replaces(self) -> Replace {
        if self == Self::Keep {
            Replace::Nothing
        } else {
            Replace::HeaderFile
        }
    }
}

/// A random draw from a list.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// How many URLs to draw.
    pub size: usize,
    /// The same seed draws the same URLs.
    pub seed: u64,
}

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
    let (outbox, writing) = Outbox::new(journal, intake.clone());
    let schedule = Schedule {
        visitor,
        outbox,
        keep_secrets: config.keep_secrets,
        control: intake.clone(),
    };
    let reading = blocking({
        let (config, skipped) = (config.clone(), skipped.clone());
        move || list.entries(&config, skipped)
    });
    let fetched = async move {
        let Some((entries, total)) = intake.unless_stopped(reading).await.transpose()? else {
            return Ok(0);
        };
        intake.set_total(total.unwrap_or(0));
        schedule.run(unfinished(entries, finished, intake)).await
    }
    .await;
    let (journal, written) = joined(writing.await);

    let stopped = control.is_stopped();
    let (done, total) = control.progress();
    let left = total.unwrap_or(0).saturating_sub(done);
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
fn unfinished(entries: Entries, mut finished: Finished, control: Control) -> Entries {
    Box::new(entries.filter(move |entry| {
        let is_done = entry.as_ref().is_ok_and(|entry| finished.take(&entry.text));
        if is_done {
            control.advance();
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
