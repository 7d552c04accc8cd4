//! The identity of a capture, which is worked out from its records.
//!
//! It is therefore the same under any name, compression or container. Records are redacted before
//! they are hashed, and a dump's other headers are left out, so it does not depend on the options
//! of a conversion either, and gives no secret away.

use std::borrow::Cow;

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::{Batch, DUMP_HEADERS, Fact, Record, skipped};

/// Captures that agree in this many first records are taken to overlap.
pub const OPENING_RECORDS: usize = 8;

/// The facts that identify a record. The others are inferred, by rules that a release may correct.
const IDENTIFYING_FACTS: [Fact; 6] = [
    Fact::Url,
    Fact::Status,
    Fact::Time,
    Fact::Page,
    Fact::Client,
    Fact::Rank,
];

/// Identifies a capture, even if only its start was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Fingerprint {
    /// A hash of each of the first [`OPENING_RECORDS`] records. Version 1 of the header file did
    /// not store them.
    pub opening: Vec<u64>,
    /// The number of responses that were read. The capture has at least as many. It includes
    /// the skipped entries that release 0.1.0 kept, so that it matches that release's count.
    pub records: u64,
    /// A hash of all the records, if the capture was read to its end.
    pub digest: Option<[u8; 16]>,
    /// Whether release 0.1.0 made the digest. Such a digest depends on redaction, so it can show
    /// that two captures are the same, but not that they differ.
    pub is_version_1: bool,
}

impl Fingerprint {
    /// Whether all that was read of this capture is in `whole`, which it is known to overlap.
    pub(super) fn is_within(&self, whole: &Self) -> bool {
        match self.digest {
            None => self.records <= whole.records,
            digest if digest == whole.digest => true,
            _ => (self.is_version_1 || whole.is_version_1) && self.records == whole.records,
        }
    }

    /// Whether this capture is the start of `other`, as far as their openings can tell.
    pub(super) fn opens(&self, other: &Self) -> bool {
        let (own, others) = (&self.opening, &other.opening);
        // Two short captures of one length differ in a fact that is not hashed, or are the same.
        let is_conclusive = own.len() == OPENING_RECORDS
            || own.len() < others.len()
            || self.digest.is_none()
            || self.is_within(other);
        !own.is_empty() && others.starts_with(own) && is_conclusive
    }
}

/// Works out a [`Fingerprint`]. It does not matter how the records are split into batches.
#[derive(Clone, Default)]
pub struct Fingerprinter {
    is_dump: bool,
    has_other_headers: bool,
    opening: Vec<u64>,
    records: u64,
    digest: Xxh3Default,
}

impl Fingerprinter {
    /// For the rows of an HTTP Archive dump, read with or without their other headers.
    pub fn for_dump(has_other_headers: bool) -> Self {
        Self {
            is_dump: true,
            has_other_headers,
            ..Self::default()
        }
    }

    /// Adds the batch's records.
    pub fn update(&mut self, batch: &Batch) {
        let once_kept = (batch.skipped()).filter(|why| !skipped::IN_VERSION_1.contains(why));
        self.records += (batch.len() + once_kept.count()) as u64;
        let batch = match batch.keeps_secrets() {
            true => Cow::Owned(batch.redacted()),
            false => Cow::Borrowed(batch),
        };
        let opening = batch.iter().take(OPENING_RECORDS - self.opening.len());
        self.opening
            .extend(opening.map(|record| identity(record, self.is_dump)));
        if self.has_other_headers {
            for record in batch.iter() {
                self.digest.update(record.numbered_start());
            }
        } else {
            self.digest.update(batch.as_bytes());
        }
    }

    /// The fingerprint of the records so far. `is_at_end` says that the capture has no more.
    pub fn finish(&self, is_at_end: bool) -> Fingerprint {
        Fingerprint {
            opening: self.opening.clone(),
            records: self.records,
            digest: is_at_end.then(|| self.digest.digest128().to_le_bytes()),
            is_version_1: false,
        }
    }
}

fn identity(record: Record<'_>, is_dump: bool) -> u64 {
    let has_column = |name| DUMP_HEADERS.iter().any(|header| header.as_bytes() == name);
    let facts = IDENTIFYING_FACTS.map(|fact| record.fact(fact).unwrap_or_default());
    let lines = record.lines();
    let lines = lines.filter(|line| !is_dump || has_column(line.name));
    let parts = facts
        .into_iter()
        .chain(lines.flat_map(|line| [line.name, line.value]));
    parts.fold(0, |hash, part| xxh3_64_with_seed(part, hash))
}
