//! Gathers records into columns.

use super::{Cell, MAX_BLOCK_RECORDS};
use crate::record::NAMED;
use crate::{Dictionary, Line, Record, varint};

/// Cells wait until a column has this many, so that its dictionary takes them together while it
/// is in the cache. Most names are too rare to get that far, and cost little memory.
const CELLS_AT_A_TIME: usize = 256;
/// No column grows by more than this factor after its first cells.
const MAX_GROWTH: usize = MAX_BLOCK_RECORDS / CELLS_AT_A_TIME;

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

#[derive(Default)]
struct OpenColumn<'a> {
    name: u32,
    records: Vec<u16>,
    /// The last of `records`, which is quicker to reach here.
    last_record: Option<u16>,
    /// The lines that wait, in order.
    lines: Vec<&'a [u8]>,
    /// Those of `lines` that are cut short or are not their record's first, which few are.
    unusual: Vec<Unusual>,
    done: Option<Box<Column>>,
}

struct Unusual {
    line: usize,
    is_first: bool,
    truncated: bool,
}

impl<'a> OpenColumn<'a> {
    /// The block will be about `growth` times as large as it is now.
    #[inline]
    fn add(&mut self, record: u16, line: Line<'a>, growth: impl FnOnce() -> usize) {
        let is_first = self.last_record.replace(record) != Some(record);
        if is_first {
            if self.lines.len() >= CELLS_AT_A_TIME {
                let is_start = self.done.is_none();
                let values = &mut self.flush().values;
                // Values that are nearly all different stay so, and growing would copy them often.
                if is_start && 8 * values.len() > 7 * CELLS_AT_A_TIME {
                    values.reserve_times(growth());
                }
            }
            self.records.push(record);
        }
        if !is_first || line.truncated {
            self.unusual.push(Unusual {
                line: self.lines.len(),
                is_first,
                truncated: line.truncated,
            });
        }
        self.lines.push(line.value);
    }

    fn flush(&mut self) -> &mut Column {
        let done = &mut **self.done.get_or_insert_default();
        let Column { values, ids, .. } = done;
        let (mut next, mut cell) = (0, Vec::new());
        let is_same_cell = |a: &Unusual, b: &Unusual| b.line == a.line + 1 && !b.is_first;
        for unusual in self.unusual.chunk_by(is_same_cell) {
            let first_line = unusual[0].line - usize::from(!unusual[0].is_first);
            values.intern_all(&self.lines[next..first_line], |id| ids.push(id as u16));
            cell.clear();
            if !unusual[0].is_first {
                cell.extend_from_slice(self.lines[first_line]);
            }
            for one in unusual {
                let line = Line {
                    name: b"",
                    value: self.lines[one.line],
                    truncated: one.truncated,
                };
                Cell::push(&mut cell, line, one.is_first);
                next = one.line + 1;
            }
            ids.push(values.intern(&cell) as u16);
        }
        values.intern_all(&self.lines[next..], |id| ids.push(id as u16));
        self.lines.clear();
        self.unusual.clear();
        done
    }

    fn finish(mut self) -> Column {
        self.flush();
        Column {
            records: self.records,
            ..*self.done.unwrap_or_default()
        }
    }
}

/// The columns of a block that is being filled.
pub(super) struct Columns<'a> {
    keep: &'a dyn Fn(&[u8]) -> bool,
    names: Dictionary,
    /// By name: its column, if it is kept.
    column_of_name: Vec<Option<u32>>,
    /// The same by the tag of a numbered name, once it is seen.
    column_of_tag: [Option<Option<u32>>; NAMED as usize],
    columns: Vec<OpenColumn<'a>>,
    shapes: Column,
    shape: Vec<u8>,
    /// What the records took in their batches.
    pub bytes: usize,
    expected_bytes: usize,
}

impl<'a> Columns<'a> {
    /// Only fields whose names `keep` accepts get a column. The records will take about
    /// `expected_bytes` in their batches.
    pub fn new(keep: &'a dyn Fn(&[u8]) -> bool, expected_bytes: usize) -> Self {
        Self {
            keep,
            names: Dictionary::default(),
            column_of_name: Vec::new(),
            column_of_tag: [None; _],
            columns: Vec::new(),
            shapes: Column::default(),
            shape: Vec::new(),
            bytes: 0,
            expected_bytes,
        }
    }

    pub fn records(&self) -> usize {
        self.shapes.records.len()
    }

    /// The number of distinct names so far.
    pub fn names(&self) -> usize {
        self.names.len()
    }

    pub fn push(&mut self, record: Record<'a>) {
        let number = self.records() as u16;
        self.bytes += record.size();
        self.shape.clear();
        for (tag, line) in record.entries() {
            let known = self.column_of_tag.get(tag).copied().flatten();
            if let Some(column) = known.unwrap_or_else(|| self.column(tag, line.name)) {
                varint::write(&mut self.shape, column.into());
                let growth = || (self.expected_bytes / self.bytes).min(MAX_GROWTH);
                self.columns[column as usize].add(number, line, growth);
            }
        }
        let shape = self.shapes.values.intern(&self.shape);
        self.shapes.ids.push(shape as u16);
        self.shapes.records.push(number);
    }

    #[inline(never)]
    fn column(&mut self, tag: usize, text: &[u8]) -> Option<u32> {
        let name = self.names.intern(text);
        if name as usize == self.column_of_name.len() {
            self.column_of_name.push((self.keep)(text).then(|| {
                self.columns.push(OpenColumn {
                    name,
                    ..OpenColumn::default()
                });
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
        let named = columns.map(|open| (self.names.get(open.name), open.finish()));
        (named, std::mem::take(&mut self.shapes))
    }
}
