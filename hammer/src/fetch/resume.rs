//! Finds out what an earlier run did, from its journal or from its finished output.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use foldhash::HashMap;
use headcount_store::{Batch, Fact, HeaderFile, Output, Replace};
use xxhash_rust::xxh3::xxh3_128;

use super::config::Existing;
use super::entry::Entry;
use super::frame::{self, Frame};
use super::journal::{Contents, Journal, MAGIC, MAGIC_V1};
use super::output::FORMAT;
use super::page::listed_url;
use crate::error::Error;
use crate::write_queue::Sink;

/// A URL's hash. As bytes it needs no padding beside its count.
type UrlHash = [u8; 16];

fn hash(url: &[u8]) -> UrlHash {
    xxh3_128(url).to_le_bytes()
}

/// The work of earlier runs.
#[derive(Default)]
pub(super) struct Resumed {
    /// What was read from a pipe and not fetched, in order.
    pub pending: Vec<Entry>,
    /// How often each URL is fetched or pending. A list may name one several times.
    known: HashMap<UrlHash, u32>,
}

impl Resumed {
    /// Whether an earlier run accounts for this occurrence of the entry in the list.
    pub fn take(&mut self, entry: &Entry) -> bool {
        let left = self.known.get_mut(&hash(entry.text.as_bytes()));
        left.filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_some()
    }
}

/// Opens the journal of `output`, ready for more frames.
pub(super) fn open(output: &Path, existing: Existing) -> Result<(Journal, Resumed), Error> {
    let path = output.with_added_extension("journal");
    if existing == Existing::Resume && !path.exists() && HeaderFile::is_at(output) {
        restore(&path, output)?;
    }
    let (journal, contents) = Journal::open(path)?;
    let resumed = match (contents, existing) {
        (Contents::Nothing, _) | (_, Existing::Replace) => {
            journal.truncate(0)?;
            Resumed::default()
        }
        (_, Existing::Keep) => {
            let problem = "an earlier fetch did not finish; carry on with --resume, or start \
                           again with --force";
            return Err(Error::file(&journal.path, problem));
        }
        (_, Existing::Resume) => recover(&journal, contents)?,
    };
    Ok((journal, resumed))
}

/// Reads the journal, and cuts off a frame that a kill left half written.
fn recover(journal: &Journal, contents: Contents) -> Result<Resumed, Error> {
    let mut known = HashMap::<UrlHash, u32>::default();
    let mut pending = BTreeMap::new();
    let (mut position, mut saw_https, mut saw_h2) = (0_u64, false, false);
    let (end, _) = journal.read(|frame| {
        position += 1;
        match frame {
            Frame::Queued(entry) => {
                let url = hash(entry.text.as_bytes());
                *known.entry(url).or_default() += 1;
                pending.insert((url, position), entry);
            }
            Frame::Page(page) => {
                let url = hash(listed_url(page));
                match pending.range((url, 0)..(url, position)).next() {
                    Some((&queued, _)) => drop(pending.remove(&queued)),
                    None => *known.entry(url).or_default() += 1,
                }
                for record in page.iter() {
                    let (origin, version) = (record.fact(Fact::Origin), record.fact(Fact::Version));
                    saw_https |= version
                        .and(origin)
                        .is_some_and(|to| to.starts_with(b"https:"));
                    saw_h2 |= version == Some(b"h2");
                }
            }
            Frame::VersionNotCaptured => {}
        }
        Ok(())
    })?;
    journal.truncate(end)?;
    // Release 0.1.0 stored `:version` even when it had not offered HTTP/2, as it did by default.
    if contents == Contents::Version1 && saw_https && !saw_h2 {
        let mut appender = journal.appender();
        appender.put(frame::version_not_captured())?;
        appender.flush()?;
    }
    let mut pending = Vec::from_iter(pending);
    pending.sort_unstable_by_key(|&((_, position), _)| position);
    let pending = pending.into_iter().map(|(_, entry)| entry).collect();
    Ok(Resumed { pending, known })
}

/// Makes the journal again from the output of a fetch that finished, so that more can be added.
fn restore(path: &Path, output: &Path) -> Result<(), Error> {
    let damaged = |error| Error::file(output, error);
    let file = HeaderFile::open(output).map_err(damaged)?;
    if !matches!(&file.metadata().sources[..], [source] if source.format == FORMAT) {
        return Err(Error::file(
            output,
            "was not written by fetch, so it cannot be resumed",
        ));
    }
    let mut journal = Output::create(path, Replace::Nothing)?;
    let coverage = file.metadata().coverage;
    let start = match (coverage.has(Fact::Version), coverage.has(Fact::Cause)) {
        (false, _) => [MAGIC, &frame::version_not_captured()].concat(),
        (true, true) => MAGIC.to_vec(),
        // Release 0.1.0 had no `:cause`.
        (true, false) => MAGIC_V1.to_vec(),
    };
    journal
        .write_all(&start)
        .map_err(Error::io("write", path))?;
    let mut page = Batch::new(true);
    for number in 0..file.block_records().len() {
        let (mut block, mut frames) = (Batch::new(true), Vec::new());
        file.read_block(number, &mut block).map_err(damaged)?;
        for record in block.iter() {
            page.start_copy(record)
                .finish()
                .map_err(|error| Error::file(output, error))?;
            if record.fact(Fact::Main) == Some(b"true") {
                frames.extend(frame::page(&page));
                page.clear();
            }
        }
        journal
            .write_all(&frames)
            .map_err(Error::io("write", path))?;
    }
    Ok(journal.commit()?)
}
