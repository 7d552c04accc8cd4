//! The entries that a run is to fetch: checked, sampled, and without those that are done.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;
use url::Url;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::config::{Config, Existing, Sample};
use super::entry::Entry;
use super::journal::Appender;
use super::list::{List, Source};
use super::parser::Parser;
use super::pipe::{Backlog, PipeReader};
use super::resume::Resumed;
use super::summary::{Counters, Skipped};
use crate::engine::{Header, same_origin};
use crate::error::Error;
use crate::input::{Lines, read_ahead};
use crate::task::lock;

type Entries = Box<dyn Iterator<Item = Result<Entry, Error>> + Send>;

pub(super) struct Intake {
    pub entries: mpsc::Receiver<Result<Entry, Error>>,
    /// Paces the reading of a stream.
    pub backlog: Option<Arc<Backlog>>,
}

/// Reads the list through unless it is a stream, so that a fault in it shows before a request is made
/// or an earlier run's journal is touched. It gives what is to be fetched, and how many URLs that is.
pub(super) fn check(
    mut list: List,
    config: &Config,
    mut skipped: Arc<Mutex<Skipped>>,
) -> Result<(List, usize), Error> {
    let count = match (&mut list.source, config.sample) {
        (Source::Stream { .. }, _) => return Ok((list, 0)),
        (Source::File(file), None) => {
            // The file is read again for the run, and its skipped lines are counted then.
            skipped = Arc::default();
            check_file(&list.name, file, config, skipped.clone())?
        }
        _ => {
            let chosen = choose(entries(&list.name, list.source, skipped.clone())?, config)?;
            let count = chosen.len();
            list.source = Source::Urls(chosen);
            count
        }
    };
    match count == 0 && config.existing != Existing::Resume {
        true => Err(no_url(&list.name, &lock(&skipped))),
        false => Ok((list, count)),
    }
}

/// Counts the URLs of a file, and leaves it at the position that it had.
fn check_file(
    name: &str,
    file: &mut File,
    config: &Config,
    skipped: Arc<Mutex<Skipped>>,
) -> Result<usize, Error> {
    let failed = Error::io("read", name);
    let start = file.stream_position().map_err(&failed)?;
    let copy = Source::File(file.try_clone().map_err(&failed)?);
    let (mut guard, mut count) = (CredentialGuard::new(config), 0);
    for entry in entries(name, copy, skipped)? {
        guard.check(entry)?;
        count += 1;
    }
    file.seek(SeekFrom::Start(start)).map_err(&failed)?;
    Ok(count)
}

fn entries(name: &str, source: Source, skipped: Arc<Mutex<Skipped>>) -> Result<Entries, Error> {
    let reader: Box<dyn Read + Send> = match source {
        Source::Urls(entries) => return Ok(Box::new(entries.into_iter().map(Ok))),
        Source::File(file) => Box::new(file),
        Source::Stream { reader, .. } => reader,
    };
    Ok(Box::new(Parser::new(Lines::new(name, reader)?, skipped)))
}

/// All the entries, or the sample of them that is asked for.
fn choose(all: Entries, config: &Config) -> Result<Vec<Entry>, Error> {
    let mut guard = CredentialGuard::new(config);
    let all = all.map(|entry| guard.check(entry));
    match config.sample {
        Some(sample) => draw(all, sample),
        None => all.collect(),
    }
}

pub(super) fn no_url(list: &str, skipped: &Skipped) -> Error {
    let example = skipped
        .first
        .as_ref()
        .map(|first| format!(" (see {first})"))
        .unwrap_or_default();
    let advice = "give one URL or host on each line, or a column or field of them";
    Error::file(list, format!("holds no URL{example}; {advice}"))
}

impl Intake {
    /// `list` and `checked` are what [`check`] gave.
    pub fn open(
        list: List,
        checked: usize,
        mut resumed: Resumed,
        config: &Config,
        journal: Appender,
        counters: Arc<Counters>,
    ) -> Result<Self, Error> {
        let (name, skipped) = (list.name, counters.skipped.clone());
        let (entries, count) = match (list.source, config.sample) {
            (
                Source::Stream {
                    reader,
                    is_pipe,
                    is_ready,
                },
                None,
            ) => {
                counters.begin(None);
                let backlog = Arc::new(Backlog::new(config.concurrency, is_pipe));
                let pipe = PipeReader {
                    name,
                    resumed,
                    journal,
                    folder: config.output.with_file_name(""),
                    keep_secrets: config.keep_secrets,
                    backlog: backlog.clone(),
                    counters,
                };
                let (entries, backlog) = (pipe.start(reader, is_ready)?, Some(backlog));
                return Ok(Self { entries, backlog });
            }
            (stream @ Source::Stream { .. }, Some(_)) => {
                let chosen = choose(entries(&name, stream, skipped.clone())?, config)?;
                let count = chosen.len();
                (entries(&name, Source::Urls(chosen), skipped)?, count)
            }
            (source, _) => (entries(&name, source, skipped)?, checked),
        };

        let pending = std::mem::take(&mut resumed.pending);
        counters.begin(Some((pending.len() + count) as u64));
        let new = entries.filter(move |entry| {
            let is_known = entry.as_ref().is_ok_and(|entry| resumed.take(entry));
            if is_known {
                counters.count_done();
            }
            !is_known
        });
        let entries = read_ahead(pending.into_iter().map(Ok).chain(new), |entry| {
            entry.as_ref().map_or(0, |entry| entry.text.len())
        })?;
        let backlog = None;
        Ok(Self { entries, backlog })
    }
}

/// Keeps an Authorization or Cookie header from going to a second origin.
pub(super) struct CredentialGuard {
    is_needed: bool,
    first: Option<Url>,
}

impl CredentialGuard {
    pub fn new(config: &Config) -> Self {
        let has_credentials = config.http.headers.iter().any(Header::is_credential);
        Self {
            is_needed: has_credentials && !config.allow_credentials,
            first: None,
        }
    }

    pub fn check(&mut self, entry: Result<Entry, Error>) -> Result<Entry, Error> {
        let entry = entry?;
        if self.is_needed
            && !same_origin(
                self.first.get_or_insert_with(|| entry.url.clone()),
                &entry.url,
            )
        {
            let problem = "the list has several origins, and all would get the Authorization or \
                           Cookie header; --allow-credentials permits that";
            return Err(Error::Usage(problem.into()));
        }
        Ok(entry)
    }
}

/// The entries whose URLs hash lowest, in the list's order. So a seed draws the same sites from a
/// list in any order, and mostly the same from next month's.
fn draw(
    entries: impl Iterator<Item = Result<Entry, Error>>,
    sample: Sample,
) -> Result<Vec<Entry>, Error> {
    let mut lowest = BTreeMap::new();
    for (position, entry) in entries.enumerate() {
        let entry = entry?;
        let hash = xxh3_64_with_seed(entry.url.as_str().as_bytes(), sample.seed);
        lowest.insert((hash, position), entry);
        if lowest.len() > sample.size {
            lowest.pop_last();
        }
    }
    let mut drawn: Vec<_> = lowest.into_iter().collect();
    drawn.sort_unstable_by_key(|&((_, position), _)| position);
    Ok(drawn.into_iter().map(|(_, entry)| entry).collect())
}
