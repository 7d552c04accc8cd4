use std::collections::BTreeMap;

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Batch, Coverage};

/// Where a header file's records came from, and what was left behind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Metadata {
    /// The fields that all sources could capture.
    pub coverage: Coverage,
    /// The sources, in the order of their records.
    pub sources: Vec<Source>,
    /// How many entries were skipped, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// The damage that was passed over when salvaging, one sentence each.
    pub losses: Vec<String>,
    /// The limit on records, if reading stopped at one.
    pub first: Option<u64>,
}

impl Metadata {
    /// Metadata with no source yet.
    pub fn new(coverage: Coverage) -> Self {
        Self {
            coverage,
            ..Self::default()
        }
    }

    /// Counts skipped entries.
    pub fn skip(&mut self, reason: &str, entries: u64) {
        match self.skipped.get_mut(reason) {
            Some(count) => *count = count.saturating_add(entries),
            None => drop(self.skipped.insert(reason.to_owned(), entries)),
        }
    }

    /// Adds the metadata of records that follow these.
    pub fn append(&mut self, other: Self) {
        self.coverage = self.coverage.and(other.coverage);
        self.sources.extend(other.sources);
        for (reason, entries) in &other.skipped {
            self.skip(reason, *entries);
        }
        self.losses.extend(other.losses);
        self.first = other.first.or(self.first);
    }
}

/// One file or run that records came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Source {
    /// The file's name, without its folder.
    pub name: String,
    /// The format, such as `dump`.
    pub format: String,
    /// The number of records.
    pub records: u64,
    /// The [`Digest`] of the records, by which a shard that is counted twice is noticed.
    pub digest: [u8; 16],
}

/// A hash of a sequence of records. It does not depend on how they are split into batches.
#[derive(Clone, Default)]
pub struct Digest(Xxh3Default);

impl Digest {
    /// Adds the batch's records.
    pub fn update(&mut self, batch: &Batch) {
        self.0.update(batch.as_bytes());
    }

    /// Like [`update`](Self::update), for rows of a dump that end with their other headers. Those
    /// are left out, so that a dump is known again whether or not they were read.
    pub fn update_without_other_headers(&mut self, batch: &Batch) {
        batch
            .iter()
            .for_each(|record| self.0.update(record.numbered_start()));
    }

    /// The hash of the records so far.
    pub fn finish(&self) -> [u8; 16] {
        self.0.digest128().to_le_bytes()
    }
}
