//! A few hashes from anywhere in a capture, which show that another capture has a stretch of it.
//!
//! Each run of [`RUN_RECORDS`] records has a pseudo-random rank. A run is a *landmark* if it ranks
//! below all runs before it, or below all runs after it. Where two captures share a stretch that
//! reaches an end of each, the lowest run of that stretch is therefore a landmark of both, although
//! a capture of *n* records has only about 2 ln *n* of them. The lowest runs of all are landmarks
//! too, which gives a good chance of noticing a stretch from the middle.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Batch, Fact, Record};

/// One equal record proves nothing, since a cache may give the same answer, with the same Date,
/// to two visits.
const RUN_RECORDS: usize = 8;
/// The lowest runs that are kept: at most this many, and only of the lowest sixteenth of ranks.
const MOST_LOWEST: usize = 64;
const LOW_RANK: u64 = u64::MAX / 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    /// A hash of its URLs, which is quick to work out for every run.
    rank: u64,
    /// A hash of its whole records, which is worked out only for the few runs of low rank.
    hash: u64,
}

#[derive(Clone, Default)]
pub(super) struct Landmarks {
    /// The hashes of the latest URLs, oldest first.
    urls: [u64; RUN_RECORDS],
    /// The hashes of the whole records that came last before this batch, oldest first.
    earlier: [u64; RUN_RECORDS - 1],
    records: usize,
    /// The runs below all before them, in falling order.
    from_start: Vec<Run>,
    /// The runs below all after them, in rising order.
    from_end: Vec<Run>,
    lowest: BTreeSet<Run>,
}

impl Landmarks {
    /// Adds the runs that end in this batch. `hash` is called for only a few of the records,
    /// with their places in the batch.
    pub fn update(&mut self, batch: &Batch, hash: impl Fn(usize, Record<'_>) -> u64) {
        let (records, earlier) = (Vec::from_iter(batch.iter()), self.earlier);
        let ranked = (records.iter().zip(0..)).filter_map(|(&it, at)| Some((self.rank(it)?, at)));
        let ranked = Vec::from_iter(ranked);
        // Places count from the first of the earlier records, so the run that ends with the
        // batch's record `at` begins at the place `at`.
        let hash_at = |place: usize| match place.checked_sub(earlier.len()) {
            None => earlier[place],
            Some(at) => hash(at, records[at]),
        };
        self.earlier = std::array::from_fn(|place| hash_at(records.len() + place));
        let run_below = |&(rank, at): &(u64, usize), limit: Option<&Run>| {
            if limit.is_some_and(|limit| rank > limit.rank) || !is_dated(records[at]) {
                return None;
            }
            let hashes = (at..at + RUN_RECORDS).map(hash_at);
            let hash = hashes.fold(0, |all, own| xxh3_64_with_seed(&own.to_le_bytes(), all));
            Some(Run { rank, hash }).filter(|run| limit.is_none_or(|limit| run < limit))
        };
        for run in &ranked {
            let first = run_below(run, self.from_start.last());
            self.from_start.extend(first);
            if run.0 <= LOW_RANK {
                let limit = (self.lowest.last()).filter(|_| self.lowest.len() == MOST_LOWEST);
                let low = run_below(run, limit);
                self.lowest.extend(low);
                if self.lowest.len() > MOST_LOWEST {
                    self.lowest.pop_last();
                }
            }
        }
        let mut falling = Vec::new();
        for run in ranked.iter().rev() {
            falling.extend(run_below(run, falling.last()));
        }
        if let Some(lowest) = falling.last() {
            self.from_end.retain(|run| run < lowest);
        }
        self.from_end.extend(falling.iter().rev());
    }

    /// The hashes of the landmarks, in ascending order.
    pub fn hashes(&self) -> BTreeSet<u64> {
        let runs = self
            .lowest
            .iter()
            .chain(&self.from_start)
            .chain(&self.from_end);
        runs.map(|run| run.hash).collect()
    }

    /// The rank of the run that ends with this record. There is none if the run has that URL
    /// twice, since a page that polls makes equal runs, and a split may fall between them.
    fn rank(&mut self, record: Record<'_>) -> Option<u64> {
        let url = xxh3_64(record.fact(Fact::Url).unwrap_or_default());
        let [_, before @ ..] = self.urls;
        self.urls[..RUN_RECORDS - 1].copy_from_slice(&before);
        self.urls[RUN_RECORDS - 1] = url;
        self.records += 1;
        let rank = (before.iter()).fold(url, |rank, earlier| rank.rotate_left(7) ^ earlier);
        (self.records >= RUN_RECORDS && !before.contains(&url)).then_some(rank)
    }
}

/// Whether the record says when it was sent. If not, another month's crawl may have its equal.
/// The page of a BigQuery row begins with the date of its crawl, where the export has that.
fn is_dated(record: Record<'_>) -> bool {
    record.fact(Fact::Time).is_some()
        || matches!(record.fact(Fact::Page), Some([b'0'..=b'9', ..]))
        || record.lines().any(|line| line.name == b"date")
}
