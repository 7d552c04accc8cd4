//! Gathers records into columns.

use super::{Cell, MAX_BLOCK_RECORDS};
use crate::record::NAMED;
use crate::{Batch, Dictionary, Line, Record, ValueHash, varint};

/// Lines wait for this many records, so that each dictionary takes its own together while it is in
/// the cache.
const RECORDS_AT_A_TIME: usize = 512;
/// A block is cut short at this many distinct names, each of which takes memory of its own.
const MAX_NAMES: usize = 1 << 15;
/// A block that has come to this many bytes is likely to grow to about [`GROWTH`] times as many.
const SIZEABLE: usize = 4 << 20;
const GROWTH: usize = 8;

/// One field of some records.
#[derive(Debug, Default)]
pub(super) struct Column {
    /// The distinct values, by first use.
    pub values: Dictionary,
    /// The records that have the field.
    pub records: Vec<u16>,
    /// For each of those, its value's number in `values`.
    pub ids: Vec<u16>,
}

/// A line or a fact that waits to be looked up.
#[derive(Clone, Copy)]
struct Waiting {
    /// Where its value lies in the batch.
    start: u32,
    length: u32,
    hash: Option<ValueHash>,
    record: u16,
    truncated: bool,
}

impl Column {
    /// Adds the lines of some whole records. `cell` is only room to work in.
    fn add(&mut self, mut lines: &[Waiting], batch: &[u8], cell: &mut Vec<u8>) {
        let value = |line: Waiting| &batch[line.start as usize..][..line.length as usize];
        while let Some(last) = lines.last() {
            // Most lines are whole, and alone in their record, and so are stored as they are.
            let is_unusual =
                |pair: &[Waiting]| pair[0].truncated | (pair[0].record == pair[1].record);
            let count = lines.windows(2).position(is_unusual);
            let (usual, rest) =
                lines.split_at(count.unwrap_or(lines.len() - usize::from(last.truncated)));
            self.records.extend(usual.iter().map(|line| line.record));
            self.values
                .intern_all(usual, |line| (value(line), line.hash), &mut self.ids);
            let Some(own) = rest.chunk_by(|a, b| a.record == b.record).next() else {
                break;
            };
            cell.clear();
            for (number, &line) in own.iter().enumerate() {
                let line = Line {
                    name: b"",
                    value: value(line),
                    truncated: line.truncated,
                };
                Cell::push(cell, line, number == 0);
            }
            self.records.push(own[0].record);
            self.ids.push(self.values.intern(cell) as u16);
            lines = &rest[own.len()..];
        }
    }
}

/// The columns of a block that is being filled. They keep nothing of a batch that they have taken.
pub(super) struct Columns<'a> {
    keep: &'a dyn Fn(&[u8]) -> bool,
    names: Dictionary,
    /// By name: its column, if it is kept.
    column_of_name: Vec<Option<u32>>,
    /// The same by the tag of a numbered name, once it is seen.
    column_of_tag: [Option<Option<u32>>; NAMED as usize],
    /// For each column: the number of its name, and itself.
    columns: Vec<(u32, Column)>,
    /// By column: the lines that wait, in order.
    waiting: Vec<Vec<Waiting>>,
    /// The columns that have some.
    due: Vec<u32>,
    shapes: Column,
    /// The shapes that wait, end to end.
    shape_bytes: Vec<u8>,
    /// Where each of them starts and ends.
    shape_places: Vec<(usize, usize)>,
    /// What the records took in their batches.
    pub bytes: usize,
}

impl<'a> Columns<'a> {
    /// Only fields whose names `keep` accepts get a column.
    pub fn new(keep: &'a dyn Fn(&[u8]) -> bool) -> Self {
        Self {
            keep,
            names: Dictionary::default(),
            column_of_name: Vec::new(),
            column_of_tag: [None; _],
            columns: Vec::new(),
            waiting: Vec::new(),
            due: Vec::new(),
            shapes: Column::default(),
            shape_bytes: Vec::new(),
            shape_places: Vec::new(),
            bytes: 0,
        }
    }

    pub fn records(&self) -> usize {
        self.shapes.records.len()
    }

    /// Whether the block has so many names that it takes no more records.
    pub fn is_full(&self) -> bool {
        self.names.len() >= MAX_NAMES
    }

    /// Takes some of the batch's records from `first` on, and says how many.
    pub fn take(&mut self, batch: &Batch, first: usize) -> usize {
        let (records, bytes) = (self.records(), self.bytes);
        let (run, mut hashes) = batch.run(first..batch.len().min(first + RECORDS_AT_A_TIME));
        for record in run {
            self.push(record, batch.as_bytes(), &mut hashes);
            if self.is_full() {
                break;
            }
        }
        self.flush(batch.as_bytes());
        if bytes < SIZEABLE && self.bytes >= SIZEABLE {
            self.make_room();
        }
        self.records() - records
    }

    #[inline]
    fn push(&mut self, record: Record<'_>, batch: &[u8], hashes: &mut &[(usize, ValueHash)]) {
        let number = self.records() as u16;
        self.bytes += record.size();
        let shape_start = self.shape_bytes.len();
        for (tag, line) in record.entries() {
            let start = line.value.as_ptr().addr() - batch.as_ptr().addr();
            let hash = hashes.first().filter(|it| it.0 == start).map(|it| it.1);
            *hashes = &hashes[usize::from(hash.is_some())..];
            let known = self.column_of_tag.get(tag).copied().flatten();
            if let Some(column) = known.unwrap_or_else(|| self.column(tag, line.name)) {
                varint::write(&mut self.shape_bytes, column.into());
                let lines = &mut self.waiting[column as usize];
                if lines.is_empty() {
                    self.due.push(column);
                }
                lines.push(Waiting {
                    start: start as u32,
                    length: line.value.len() as u32,
                    hash,
                    record: number,
                    truncated: line.truncated,
                });
            }
        }
        self.shape_places
            .push((shape_start, self.shape_bytes.len()));
        self.shapes.records.push(number);
    }

    /// Looks up all that waits.
    fn flush(&mut self, batch: &[u8]) {
        let Column { values, ids, .. } = &mut self.shapes;
        let shape = |(start, end)| (&self.shape_bytes[start..end], None);
        values.intern_all(&self.shape_places, shape, ids);
        self.shape_bytes.clear();
        self.shape_places.clear();
        let mut cell = Vec::new();
        for number in self.due.drain(..).map(|it| it as usize) {
            let (lines, (_, column)) = (&mut self.waiting[number], &mut self.columns[number]);
            column.add(lines, batch, &mut cell);
            lines.clear();
        }
    }

    /// Values that are nearly all different stay so, and growing would copy them often.
    fn make_room(&mut self) {
        let times = (GROWTH * SIZEABLE)
            .div_ceil(self.bytes)
            .min(MAX_BLOCK_RECORDS / self.records());
        for (_, Column { values, ids, .. }) in &mut self.columns {
            if ids.len() >= RECORDS_AT_A_TIME && 4 * values.len() > 3 * ids.len() {
                values.reserve_times(times);
            }
        }
    }

    #[inline(never)]
    fn column(&mut self, tag: usize, text: &[u8]) -> Option<u32> {
        let name = self.names.intern(text);
        if name as usize == self.column_of_name.len() {
            self.column_of_name.push((self.keep)(text).then(|| {
                self.columns.push((name, Column::default()));
                self.waiting.push(Vec::new());
                self.columns.len() as u32 - 1
            }));
        }
        let column = self.column_of_name[name as usize];
        if let Some(known) = self.column_of_tag.get_mut(tag) {
            *known = Some(column);
        }
        column
    }

    /// Each column with its name, in the order in which shapes number them; and the shapes.
    pub fn finish(&mut self) -> (impl Iterator<Item = (&[u8], Column)>, Column) {
        let columns = self.columns.drain(..);
        let named = columns.map(|(name, column)| (self.names.get(name), column));
        (named, std::mem::take(&mut self.shapes))
    }
}
