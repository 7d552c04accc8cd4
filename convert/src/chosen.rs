//! Some of the records that are read, and columns that are derived from them.

use std::io::{self, Write};
use std::ops::Range;

use headcount_store::{Batch, BlockEncoder, Metadata, Record, Source, Values, Writer};

use crate::pipeline::{Feed, Group, read_groups};
use crate::{Error, Inputs, Options, Summary};

/// Chooses among the records of some batches. An error stops the writing. It runs on several threads
/// at once, and must not call `rayon` itself.
pub type Choose<'a> = &'a (dyn Fn(&[Batch]) -> io::Result<Chosen> + Sync);

/// The records of some batches that are to be written.
#[derive(Debug)]
pub struct Chosen {
    /// For each record.
    pub is_kept: Vec<bool>,
    /// Each has a row for every record that is kept.
    pub columns: Vec<Column>,
}

/// The values of one expression for some records, laid out as Arrow lays out a list.
#[derive(Debug)]
pub struct Column<T = Values> {
    /// The expression.
    pub name: String,
    /// Whether a row may have several values. If not, one without a value is null.
    pub is_list: bool,
    /// Row `n` has the values from `offsets[n]` to before `offsets[n + 1]`.
    pub offsets: Vec<u32>,
    /// The values of all rows, end to end.
    pub values: ColumnValues<T>,
}

/// Values of one type.
#[derive(Debug)]
pub enum ColumnValues<T = Values> {
    /// Bytes, which need not be UTF-8.
    Texts(T),
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Numbers that may have a fraction.
    Reals(Vec<f64>),
    /// Whether a condition holds.
    Truths(Vec<bool>),
}

impl Column {
    /// A column without rows. `values` is empty, and gives the type.
    pub fn new(name: &str, is_list: bool, values: ColumnValues) -> Self {
        Self {
            name: name.into(),
            is_list,
            offsets: vec![0],
            values,
        }
    }

    /// Ends a row, which has the values that were added since the last one ended.
    pub fn end_row(&mut self) {
        self.offsets.push(match &self.values {
            ColumnValues::Texts(values) => values.len(),
            ColumnValues::Integers(values) => values.len(),
            ColumnValues::Reals(values) => values.len(),
            ColumnValues::Truths(values) => values.len(),
        } as u32);
    }
}

impl<T> Column<T> {
    /// The places of a row's values.
    #[inline]
    pub fn row(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }
}

impl Chosen {
    /// Every record, and no derived column.
    pub fn all(batches: &[Batch]) -> Self {
        Self {
            is_kept: vec![true; batches.iter().map(Batch::len).sum()],
            columns: Vec::new(),
        }
    }

    /// The records that are kept, of the batches that this was made for.
    pub fn records<'a>(&self, batches: &'a [Batch]) -> impl Iterator<Item = Record<'a>> {
        let records = batches.iter().flat_map(Batch::iter).zip(&self.is_kept);
        records.filter_map(|(record, is_kept)| is_kept.then_some(record))
    }
}

/// Counts the records that were read and not kept as skipped, and says whether there are any.
pub(crate) fn skip_others(summary: &mut Summary, kept: u64) -> bool {
    let others = summary.records() - kept;
    if others > 0 {
        summary
            .metadata
            .skip(headcount_report::FILTERED_OUT, others);
    }
    others > 0
}

/// Writes the chosen records to `out` as one header file. The others are counted as skipped.
pub fn convert_chosen(
    inputs: &Inputs,
    options: &Options,
    out: impl Write,
    choose: Choose<'_>,
) -> Result<Summary, Error> {
    let (mut writer, mut kept) = (Writer::new(out).map_err(Error::Output)?, 0);
    let encode = |feed: &mut Feed<'_>| {
        let (mut encoder, mut kept) = (BlockEncoder::new(&|_| true), 0);
        let mut batch = [Batch::default()];
        while let Some(batches) = feed.next() {
            batch[0].clear();
            for record in choose(batches)?.records(batches) {
                batch[0].resume(record).finish().map_err(io::Error::other)?;
                kept += 1;
            }
            encoder.add(&batch);
        }
        io::Result::Ok((kept, encoder.finish()))
    };
    let mut summary = read_groups(inputs, options, Group::Block, encode, |encoded| {
        let (records, block) = encoded?;
        kept += records;
        writer.append(&block)
    })?;
    if skip_others(&mut summary, kept) {
        merge_sources(&mut summary.metadata, kept);
    }
    writer
        .finish(summary.metadata.clone())
        .map_err(Error::Output)?;
    Ok(summary)
}

/// It is not known how many records each source gave, so they become one that is not whole.
fn merge_sources(metadata: &mut Metadata, records: u64) {
    let originals = std::mem::take(&mut metadata.sources);
    let Source {
        mut name, format, ..
    } = originals.first().cloned().unwrap_or_default();
    if originals.len() > 1 {
        name += &format!(" and {} more", originals.len() - 1);
    }
    let merged = Source::part_of(originals, name, format, records);
    metadata.sources.extend((records > 0).then_some(merged));
}
