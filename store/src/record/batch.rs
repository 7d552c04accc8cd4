use std::ops::Range;

use super::Fact;
use super::exchange::Exchange;
use super::names::{FIRST_COMMON, NUMBERED};
use crate::{Caveat, ValueHash};

/// An entry is a tag, the value's length in 23 bits, a bit for a value that the source cut short,
/// and the value. The tag is the number of a name in [`NUMBERED`], or else this, and then the name's
/// length in 32 bits and the name precede the value.
pub(crate) const NAMED: u8 = u8::MAX;
pub(super) const TRUNCATED: u32 = 1 << 31;
pub(super) const ENTRY_HEAD: usize = 4;
const STAYS_IN_CACHE: usize = 2 << 20;

/// What a capture's own entries say of whether it has cookies. Later variants outweigh earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CookieEvidence {
    /// Nothing either way.
    #[default]
    None,
    /// A sanitiser has been at it, or its producer leaves cookies out by default.
    Removed,
    /// It has a real cookie header.
    Shown,
}

/// Records in order, packed into one buffer, and the entries that were skipped among them.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) bytes: Vec<u8>,
    pub(super) ends: Vec<usize>,
    /// Each reason, after the number of records that came before it.
    skipped: Vec<(usize, &'static str)>,
    /// Each caveat, after the number of its record.
    caveats: Vec<(usize, Caveat)>,
    /// For each record, if the source has them: see [`note_exact_time`](Self::note_exact_time).
    exact_times: Vec<Option<u64>>,
    /// For each record, after [`hash_exchanges`](Self::hash_exchanges).
    exchanges: Vec<Exchange>,
    /// For the values whose hash the source gave: where each starts in `bytes`, and its hash.
    pub(super) hashes: Vec<(usize, ValueHash)>,
    pub(super) cookies: CookieEvidence,
    pub(super) keep_secrets: bool,
}

impl Batch {
    /// An empty batch. Cookies and credentials are redacted unless `keep_secrets` is set.
    pub fn new(keep_secrets: bool) -> Self {
        Self {
            keep_secrets,
            ..Self::default()
        }
    }

    /// Like [`new`](Self::new), with the memory of a batch that is done with.
    pub fn reusing(mut spent: Self, keep_secrets: bool) -> Self {
        // Another core has read this memory last. One quick pass takes it over, where the
        // records would wait for each cache line in turn.
        if spent.bytes.len() <= STAYS_IN_CACHE {
            spent.bytes.fill(0);
        }
        spent.clear();
        Self {
            keep_secrets,
            ..spent
        }
    }

    /// About the memory that the batch holds, in bytes.
    pub fn capacity(&self) -> usize {
        self.bytes.capacity() + self.hashes.capacity() * size_of::<(usize, ValueHash)>()
    }

    /// Makes room for about this many more bytes of records.
    pub fn reserve(&mut self, bytes: usize) {
        if self.bytes.is_empty() && self.bytes.capacity() < bytes {
            // Growing would copy the whole of the old memory, and double it.
            self.bytes = Vec::new();
        }
        self.bytes.reserve(bytes);
    }

    /// Gives back the room that the records do not need, if it is much. Otherwise a batch that is
    /// used again would stay as large as it ever was.
    pub fn trim(&mut self) {
        let enough = self.bytes.len() + self.bytes.len() / 8;
        if self.bytes.capacity() > enough + self.bytes.len() / 8 {
            self.bytes.shrink_to(enough);
        }
    }

    /// Counts a caveat. If the batch is split, it goes with the record before it.
    pub fn caveat(&mut self, caveat: Caveat) {
        self.caveats.push((self.len().saturating_sub(1), caveat));
    }

    /// Each caveat that was counted.
    pub fn caveats(&self) -> impl Iterator<Item = Caveat> {
        self.caveats.iter().map(|&(_, caveat)| caveat)
    }

    /// Adds to what is known of the source's cookies. A `set-cookie` line is noticed without this.
    pub fn note_cookies(&mut self, evidence: CookieEvidence) {
        self.cookies = self.cookies.max(evidence);
    }

    /// Notes when the latest record was requested, as a hash of a time that is finer than the
    /// seconds of `:time`. It is not stored, but helps to tell whether two captures overlap.
    pub fn note_exact_time(&mut self, hash: Option<u64>) {
        self.exact_times.resize(self.len().saturating_sub(1), None);
        self.exact_times.push(hash);
    }

    /// Works out the hashes that a [`Sampler`](crate::Sampler) takes. This is a step of its own so
    /// that it can run on any thread, while the records are in the processor's cache.
    pub fn hash_exchanges(&mut self) {
        let mut exchanges = std::mem::take(&mut self.exchanges);
        let exact_time = |index: usize| self.exact_times.get(index).copied().flatten();
        let records = self.iter().enumerate().skip(exchanges.len());
        exchanges.extend(records.map(|(index, record)| Exchange::of(record, exact_time(index))));
        self.exchanges = exchanges;
    }

    pub(crate) fn exchanges(&self) -> &[Exchange] {
        &self.exchanges
    }

    /// What is known of the source's cookies.
    pub fn cookies(&self) -> CookieEvidence {
        self.cookies
    }

    /// Counts an entry of the source that gives no record.
    pub fn skip(&mut self, reason: &'static str) {
        self.skipped.push((self.len(), reason));
    }

    /// The reason for each skipped entry.
    pub fn skipped(&self) -> impl Iterator<Item = &'static str> {
        self.skipped.iter().map(|&(_, reason)| reason)
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no record.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The bytes that the records and skipped entries take in memory.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.skipped[..]) + size_of_val(&self.caveats[..])
    }

    /// The records in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        (0..self.len()).map(|index| Record(&self.bytes[self.offset(index)..self.ends[index]]))
    }

    /// Some of the records, and the [`hashes`](Self::hashes) from their start on.
    ///
    /// They are brought into the cache first. Each entry says where the next is, so reading them
    /// would wait for one cache line at a time.
    pub(crate) fn run(
        &self,
        records: Range<usize>,
    ) -> (impl Iterator<Item = Record<'_>>, &[(usize, ValueHash)]) {
        const AT_A_TIME: usize = 32;
        let (start, Range { start: first, end }) = (self.offset(records.start), records.clone());
        let hashes = &self.hashes[self.hashes.partition_point(|&(at, _)| at < start)..];
        let records = records.map(move |index| {
            let start = self.offset(index);
            if (index - first) % AT_A_TIME == 0 {
                crate::prefetch(&self.bytes[start..self.offset(end.min(index + AT_A_TIME))]);
            }
            Record(&self.bytes[start..self.ends[index]])
        });
        (records, hashes)
    }

    /// Keeps the first `records` records, and returns all that follows them.
    #[must_use]
    pub fn split_off(&mut self, records: usize) -> Self {
        let offset = self.offset(records);
        Self {
            skipped: split_marks(&mut self.skipped, records),
            caveats: split_marks(&mut self.caveats, records),
            exact_times: (self.exact_times).split_off(records.min(self.exact_times.len())),
            exchanges: (self.exchanges).split_off(records.min(self.exchanges.len())),
            hashes: split_marks(&mut self.hashes, offset),
            cookies: self.cookies,
            bytes: self.bytes.split_off(offset),
            ends: self.ends.drain(records..).map(|end| end - offset).collect(),
            keep_secrets: self.keep_secrets,
        }
    }

    /// Removes everything and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.skipped.clear();
        self.caveats.clear();
        self.exact_times.clear();
        self.exchanges.clear();
        self.hashes.clear();
        self.cookies = CookieEvidence::None;
    }

    pub(crate) fn keeps_secrets(&self) -> bool {
        self.keep_secrets
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn offset(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before])
    }
}

/// Takes the marks from the place `first` on, and numbers them from there.
fn split_marks<T>(marks: &mut Vec<(usize, T)>, first: usize) -> Vec<(usize, T)> {
    let later = marks.drain(marks.partition_point(|&(at, _)| at < first)..);
    later.map(|(at, mark)| (at - first, mark)).collect()
}

/// A name may be held as its number or as its text, so the bytes alone do not tell.
impl PartialEq for Batch {
    fn eq(&self, other: &Self) -> bool {
        self.skipped == other.skipped && self.iter().eq(other.iter())
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        let line = |(_, line)| line;
        self.entries().map(line).eq(other.entries().map(line))
    }
}

/// One response.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a>(pub(super) &'a [u8]);

/// One header line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// In lower case. It need not be a valid name.
    pub name: &'a [u8],
    /// Without spaces and tabs around it. It holds no newline or NUL.
    pub value: &'a [u8],
    /// Whether the source cut the value short.
    pub truncated: bool,
}

impl<'a> Record<'a> {
    /// The value of a fact.
    pub fn fact(self, wanted: Fact) -> Option<&'a [u8]> {
        self.facts()
            .find_map(|(fact, value)| (fact == wanted).then_some(value))
    }

    /// The facts that the record has.
    pub fn facts(self) -> impl Iterator<Item = (Fact, &'a [u8])> {
        self.entries()
            .filter_map(|(number, entry)| Some((*Fact::ALL.get(number)?, entry.value)))
    }

    /// The header lines in order.
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.entries()
            .filter_map(|(number, line)| (number >= Fact::ALL.len()).then_some(line))
    }

    /// The bytes that the record takes in a batch.
    pub fn size(self) -> usize {
        self.0.len()
    }

    /// The bytes of the entries before the first that is neither a fact nor a dump's column.
    pub(crate) fn numbered_start(self) -> &'a [u8] {
        let numbered = self
            .entries()
            .take_while(|(number, _)| *number < FIRST_COMMON);
        &self.0[..numbered
            .map(|(_, line)| ENTRY_HEAD + line.value.len())
            .sum()]
    }

    /// Facts and lines together, each with its name's place in [`NUMBERED`], or else [`NAMED`].
    #[inline]
    pub(crate) fn entries(self) -> impl Iterator<Item = (usize, Line<'a>)> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (head, mut body) = rest.split_first_chunk()?;
            let head = u32::from_le_bytes(*head);
            let (number, length) = (head as usize & 0xff, (head & !TRUNCATED) >> 8);
            let name = match NUMBERED.get(number) {
                Some(name) => name.as_bytes(),
                None => {
                    let (&length, after) = body.split_first_chunk()?;
                    body = after;
                    body.split_off(..u32::from_le_bytes(length) as usize)?
                }
            };
            let value;
            (value, rest) = body.split_at(length as usize);
            let line = Line {
                name,
                value,
                truncated: head & TRUNCATED != 0,
            };
            Some((number, line))
        })
    }
}
