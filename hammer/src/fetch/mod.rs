//! Live sampling: the response heads of a list of URLs, as they were sent, in a header file.

mod columns;
mod config;
mod entry;
mod fetcher;
mod frame;
mod intake;
mod journal;
mod list;
mod output;
mod page;
mod parser;
mod per_key;
mod pipe;
mod resume;
mod schedule;
mod summary;

use std::path::Path;
use std::sync::Arc;

use headcount_store::{Output, Replace};

pub use self::config::{Config, Existing, Sample};
use self::fetcher::Fetcher;
use self::intake::{Intake, no_url};
use self::journal::Journal;
pub use self::list::List;
use self::resume::Resumed;
use self::schedule::Schedule;
use self::summary::Counters;
pub use self::summary::{Skipped, Summary};
use crate::control::Control;
use crate::error::Error;
use crate::stdio::is_standard_stream;
use crate::task::{blocking, joined};
use crate::write_queue::WriteQueue;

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
    let fetcher = Fetcher::new(&config)?;
    let (name, config) = (list.name.clone(), Arc::new(config));
    let counters = Arc::new(Counters::new(control.clone()));
    let checking = blocking({
        let (config, skipped) = (config.clone(), counters.skipped.clone());
        move || intake::check(list, &config, skipped)
    });
    let Some((list, checked)) = control.unless_stopped(checking).await.transpose()? else {
        return Ok(Summary::default());
    };
    let (journal, resumed) = blocking({
        let config = config.clone();
        move || open_journal(&config)
    })
    .await?;

    // A failure stops only `requests`, so that `control` still tells whether the caller stopped the run.
    let requests = control.child();
    let (write_queue, writing) = WriteQueue::new(journal.appender(), requests.clone());
    let opening = blocking({
        let (config, counters, appender) = (config.clone(), counters.clone(), journal.appender());
        move || Intake::open(list, checked, resumed, &config, appender, counters)
    });
    let schedule = Schedule {
        fetcher,
        write_queue,
        config: config.clone(),
        control: requests,
        counters: counters.clone(),
    };
    let fetched = async move {
        match schedule.control.unless_stopped(opening).await {
            Some(intake) => schedule.run(intake?, control).await,
            None => Ok(()),
        }
    };
    let fetched = fetched.await;
    let (_, written) = joined(writing.await);

    let stopped = control.is_stopped();
    blocking(move || {
        let mut summary = counters.summary();
        let outcome = written.and(fetched).and_then(|()| {
            if journal.is_empty() && summary.unreachable == 0 && !stopped {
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

fn open_journal(config: &Config) -> Result<(Journal, Resumed), Error> {
    if is_standard_stream(&config.output) {
        return Err(Error::Usage(
            "fetch needs a file to write, since it keeps a journal beside it".into(),
        ));
    }
    Output::check(&config.output, Replace::HeaderFile)?;
    // An unfinished journal is the more useful thing to hear of, so it is looked at first.
    let (journal, resumed) = resume::open(&config.output, config.existing)?;
    match Output::check(&config.output, config.existing.replaces()) {
        Ok(()) => Ok((journal, resumed)),
        Err(exists) => journal.remove().and(Err(exists.into())),
    }
}
