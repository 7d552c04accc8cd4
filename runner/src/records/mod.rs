//! Whole records that pass a query's filters, streamed as they are read.

mod json_lines;

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use headcount_convert::{self as convert, Group, Options, Summary};
use headcount_store::{Batch, Block, Coverage, Fact, Record};

use crate::data::{Frame, Projection};
use crate::executor::lock;
use crate::hints::{Hints, nothing_passes};
use crate::selection::Selection;
use crate::{Dataset, Error, Query};

/// What a stream of records came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Streamed {
    /// What was read, before the filters.
    pub summary: Summary,
    /// Signs that a filter is not the one that was meant, one sentence each.
    pub hints: Vec<String>,
}

impl Dataset {
    /// Gives `map` the records that pass the filters, some at a time and on any thread. `consume`
    /// gets its results on this thread, in input order. Failed live fetches are records too.
    pub fn records<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(&mut dyn Iterator<Item = Record<'_>>) -> T + Sync,
        consume: impl FnMut(T) -> io::Result<()>,
    ) -> Result<Streamed, Error> {
        let filter = RecordFilter::new(self, query)?;
        let map = |batches: &[Batch]| {
            let records = batches
                .iter()
                .flat_map(Batch::iter)
                .zip(filter.passes(batches));
            map(&mut records.filter_map(|(record, passes)| passes.then_some(record)))
        };
        filter.finish(convert::read(
            &self.inputs,
            &filter.options,
            Group::Streamed,
            map,
            consume,
        )?)
    }

    /// Writes the records that pass the filters as JSON Lines.
    pub fn write_json_lines(&self, query: &Query, mut out: impl Write) -> Result<Streamed, Error> {
        let to_lines = |records: &mut dyn Iterator<Item = Record<'_>>| {
            let mut lines = Vec::new();
            records.for_each(|record| json_lines::write_line(record, &mut lines));
            lines
        };
        self.records(query, to_lines, |lines| out.write_all(&lines))
    }

    /// Writes the records that pass the filters as Parquet, which reads back without loss.
    pub fn export(&self, query: &Query, out: impl Write + Send) -> Result<Streamed, Error> {
        let filter = RecordFilter::new(self, query)?;
        let passes = |batches: &[Batch]| filter.passes(batches);
        filter.finish(convert::export(
            &self.inputs,
            &filter.options,
            out,
            &passes,
        )?)
    }
}

/// Tests records by making blocks of the fields that the filters read, so that a filter means here
/// just what it does in a report.
struct RecordFilter<'a> {
    dataset: &'a Dataset,
    query: &'a Query,
    projection: Projection,
    options: Options,
    hints: Mutex<Hints>,
    has_kept_any: AtomicBool,
}

impl<'a> RecordFilter<'a> {
    /// Checks what can be checked before the inputs are read.
    fn new(dataset: &'a Dataset, query: &'a Query) -> Result<Self, Error> {
        let (mut projection, mut options) = (query.projection(), dataset.options.clone());
        projection.add(Fact::Error.name());
        projection.check_formats(&mut options);
        if let Some(known) = convert::plan_header_files(&dataset.inputs, &options)? {
            projection.check(&known.inputs)?;
        }
        Ok(Self {
            dataset,
            query,
            hints: Mutex::new(Hints::new(&projection.typed)),
            projection,
            options,
            has_kept_any: AtomicBool::new(query.filters.is_empty()),
        })
    }

    /// For each record, whether it passes.
    fn passes(&self, batches: &[Batch]) -> Vec<bool> {
        if self.query.filters.is_empty() {
            return vec![true; batches.iter().map(Batch::len).sum()];
        }
        let selection = Selection {
            filters: &self.query.filters,
            with_failures: true,
            narrow: None,
        };
        let mut passes = Vec::new();
        for block in Block::of_batches(batches, &|name| self.projection.keeps(name)) {
            let (input, records) = (&self.dataset.inputs.files[0], block.len());
            let mut frame = Frame::new(input, block, records, Coverage::everything());
            let observed = Hints::observe(&self.hints, &mut frame, selection);
            let selected = observed.and_then(|()| selection.apply(&mut frame));
            let marks = selected.expect("a block in memory is sound").marks;
            self.has_kept_any.fetch_or(marks.is_some(), Relaxed);
            let marks = marks.unwrap_or_else(|| vec![0; records]);
            passes.extend(marks.into_iter().map(|mark| mark == 1));
        }
        passes
    }

    /// Fails if an input turned out to lack a filter's field.
    fn finish(&self, summary: Summary) -> Result<Streamed, Error> {
        self.projection.check(&summary.inputs)?;
        let mut hints = Vec::from_iter(lock(&self.hints).notes());
        if !self.has_kept_any.load(Relaxed) {
            hints.push(nothing_passes(self.query.filters.iter().map(|it| &it.text)));
        }
        Ok(Streamed { summary, hints })
    }
}
