//! What the collector knows of the file that it is taking records from.

use std::collections::VecDeque;

use headcount_store::{Batch, CookieEvidence, Coverage, Fingerprinter, Metadata, Source};

use crate::formats::Format;
use crate::formats::sink::{Captured, Parsed};

#[derive(Default)]
pub(super) struct SourceState {
    pub format: Option<&'static Format>,
    pub captured: Option<Captured>,
    pub observed: Coverage,
    pub at_most: Option<Coverage>,
    /// `None` for an earlier conversion, which brings the fingerprints of its sources.
    pub fingerprinter: Option<Fingerprinter>,
    /// The first parts, which wait until it is known whether the file is a duplicate.
    pub waiting: Vec<Parsed>,
    /// `None` until that is known.
    pub selection: Option<Selection>,
    pub cookies: CookieEvidence,
    /// Holds the counts of skipped entries and of caveats.
    pub counts: Metadata,
    /// The number of records that were kept.
    pub records: u64,
    /// The number of rows that were read, in the format's unit.
    pub rows: u64,
    /// The first damage that was passed over, and the number of damaged places.
    pub loss: Option<(String, u64)>,
    /// The damage that ended the reading.
    pub stop: Option<String>,
    /// Whether `--first` ended the reading.
    pub cut: bool,
}

/// Which of a file's records are counted. The others are in an earlier input too.
pub(super) enum Selection {
    All,
    Nothing,
    /// The lengths of the runs of records that are still to come, and whether each is counted.
    Runs(VecDeque<(u64, bool)>),
}

impl Selection {
    /// The counted records of the next batch.
    pub fn apply(&mut self, mut batch: Batch) -> Vec<Batch> {
        let runs = match self {
            Self::All => return vec![batch],
            Self::Nothing => return Vec::new(),
            Self::Runs(runs) => runs,
        };
        let mut counted = Vec::new();
        while let Some((left, is_counted)) = runs.front_mut().filter(|_| !batch.is_empty()) {
            let length = (*left).min(batch.len() as u64);
            let rest = batch.split_off(length as usize);
            let run = std::mem::replace(&mut batch, rest);
            counted.extend(is_counted.then_some(run));
            *left -= length;
            runs.pop_front_if(|(left, _)| *left == 0);
        }
        counted
    }
}

impl SourceState {
    /// Counts a batch that is kept.
    pub fn count(&mut self, batch: &Batch) {
        self.records += batch.len() as u64;
        self.cookies = self.cookies.max(batch.cookies());
        batch.skipped().for_each(|why| self.counts.skip(why, 1));
        batch
            .caveats()
            .for_each(|caveat| self.counts.caveat(caveat, 1));
    }

    pub fn is_whole(&self) -> bool {
        self.loss.is_none() && self.stop.is_none() && !self.cut
    }

    /// Puts a row's number before `cause`. `rows_before` counts from the start of the next part.
    pub fn at_row(&self, rows_before: u64, cause: &str) -> String {
        let unit = self.format.map_or("row", |format| format.unit);
        format!("{unit} {}: {cause}", self.rows + rows_before + 1)
    }

    /// The file as a source, unless it is an earlier conversion, which has sources of its own.
    pub fn source(&self, name: String) -> Option<Source> {
        let fingerprint = self.fingerprinter.as_ref()?.finish(self.is_whole());
        Some(Source {
            name,
            format: self.format_name(),
            records: self.records,
            is_whole: self.is_whole(),
            fingerprints: vec![fingerprint],
        })
    }

    /// The metadata of the records that were kept.
    pub fn into_metadata(mut self, name: String) -> Metadata {
        let most = self.format.map(|format| (format.most)());
        let mut metadata = match self.captured.take() {
            Some(Captured::Stored(metadata)) => *metadata,
            Some(Captured::Known(coverage)) => Metadata::new(coverage),
            Some(Captured::AtLeast(coverage)) => Metadata::new(coverage.or(self.observed)),
            None => Metadata::new(most.unwrap_or_default()),
        };
        if let Some(at_most) = self.at_most {
            metadata.coverage = metadata.coverage.and(at_most);
        }
        let coverage = metadata.coverage.with_cookies(self.cookies);
        metadata.append(std::mem::take(&mut self.counts));
        metadata.coverage = coverage;
        let listed = metadata
            .sources
            .iter()
            .map(|source| u128::from(source.records));
        let is_as_listed = listed.sum::<u128>() == self.records.into();
        let is_damaged = self.loss.is_some() || self.stop.is_some();
        if let Some(source) = self.source(name.clone()) {
            metadata.sources = vec![source];
        } else if self.cut && !is_damaged && metadata.sources.iter().all(|source| source.is_whole) {
            metadata.truncate_sources(self.records);
        } else if !is_as_listed {
            let originals = std::mem::take(&mut metadata.sources);
            let part = Source::part_of(originals, name.clone(), self.format_name(), self.records);
            metadata.sources = vec![part];
        }

        let passed_over = self.loss.map(|(cause, places)| match places {
            1 => cause,
            _ => format!("{cause}, and {} more damaged places", places - 1),
        });
        let stop = self
            .stop
            .map(|cause| format!("{cause}; nothing after that was read"));
        if is_damaged {
            let causes = Vec::from_iter(passed_over.into_iter().chain(stop)).join("; ");
            let loss = format!("{name}: {causes}; records kept: {}", self.records);
            metadata.losses.push(loss);
        }
        metadata
    }

    fn format_name(&self) -> String {
        self.format.map_or("", |format| format.name).into()
    }
}
