//! What a file says about its records: where they came from, and what was left out.

mod duplicates;
mod fingerprint;
mod sample;
mod source;
pub(crate) mod version_1;

use std::collections::{BTreeMap, BTreeSet};

use bincode::{Decode, Encode};

pub use self::duplicates::{Overlap, SourceSet, Verdict, find_duplicates};
pub use self::fingerprint::{Fingerprint, Fingerprinter, OPENING_RECORDS};
pub use self::sample::{Sample, Sampler};
pub use self::source::Source;
use crate::{Caveat, Coverage};

/// The most names that a [`FileList`] keeps.
const NAMES_KEPT: usize = 20;

/// Where a header file's records came from, and what was left behind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Metadata {
    /// The fields that all sources could capture.
    pub coverage: Coverage,
    /// The sources, in the order of their records.
    pub sources: Vec<Source>,
    /// How many entries were skipped, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// How often each caveat applies.
    pub caveats: BTreeMap<Caveat, u64>,
    /// The damage that was passed over when salvaging, one sentence each.
    pub losses: Vec<String>,
    /// The limit on records, if reading stopped at one.
    pub first: Option<u64>,
    /// The files in folders and archives that were passed over because they are no captures.
    pub not_captures: FileList,
    /// The files that were left out because another input holds their responses.
    pub duplicates: FileList,
    /// Hashes of some of the responses, which show whether another file has them too.
    pub sample: Sample,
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

    /// Counts a caveat.
    pub fn caveat(&mut self, caveat: Caveat, times: u64) {
        let count = self.caveats.entry(caveat).or_default();
        *count = count.saturating_add(times);
    }

    /// Notes that the file `name` was left out, because the file `holder` has its responses.
    pub fn add_duplicate(&mut self, name: &str, holder: &str) {
        self.duplicates.add(format!("{name} (in {holder})"));
    }

    /// Adds the metadata of records that follow these.
    pub fn append(&mut self, other: Self) {
        self.coverage = self.coverage.joined(other.coverage);
        self.sources.extend(other.sources);
        for (reason, entries) in &other.skipped {
            self.skip(reason, *entries);
        }
        for (&caveat, &times) in &other.caveats {
            self.caveat(caveat, times);
        }
        self.losses.extend(other.losses);
        self.first = other.first.or(self.first);
        self.not_captures.append(other.not_captures);
        self.duplicates.append(other.duplicates);
        self.sample.append(other.sample);
    }

    /// Cuts the list of sources down to those of the first `records` records. The sample is
    /// dropped, since it does not say which records it is of.
    pub fn truncate_sources(&mut self, mut records: u64) {
        self.sample = Sample::default();
        self.sources.retain_mut(|source| {
            source.is_whole &= source.records <= records;
            source.records = source.records.min(records);
            records -= source.records;
            source.records > 0
        });
    }
}

/// A number of files, and the names of some. It stays small however many there are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct FileList {
    /// How many files there are.
    pub count: u64,
    /// The names that sort first, so that the order of adding does not show.
    pub names: BTreeSet<String>,
}

impl FileList {
    /// Adds one file.
    pub fn add(&mut self, name: String) {
        let names = BTreeSet::from([name]);
        self.append(Self { count: 1, names });
    }

    /// Adds the files of another list.
    pub fn append(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.names.extend(other.names);
        while self.names.len() > NAMES_KEPT {
            self.names.pop_last();
        }
    }
}
