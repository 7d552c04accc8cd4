use std::collections::BTreeMap;

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Batch, Caveat, Coverage};

/// Where a header file's records came from, and what was left behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    }
}

/// Caveats are stored in the list of skipped entries, under their names, which no reason has.
impl Encode for Metadata {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        let skipped = self.skipped.iter().map(|(why, &count)| (&**why, count));
        let caveats = self
            .caveats
            .iter()
            .map(|(caveat, &count)| (caveat.name(), count));
        let counts = BTreeMap::from_iter(skipped.chain(caveats));
        (
            self.coverage,
            &self.sources,
            counts,
            &self.losses,
            self.first,
        )
            .encode(encoder)
    }
}

impl<Context> Decode<Context> for Metadata {
    fn decode<D: Decoder<Context = Context>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let mut metadata = Self::default();
        let counts: BTreeMap<String, u64>;
        (
            metadata.coverage,
            metadata.sources,
            counts,
            metadata.losses,
            metadata.first,
        ) = Decode::decode(decoder)?;
        for (name, count) in counts {
            match Caveat::named(&name) {
                Some(caveat) => metadata.caveat(caveat, count),
                None => metadata.skip(&name, count),
            }
        }
        Ok(metadata)
    }
}

bincode::impl_borrow_decode!(Metadata);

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
