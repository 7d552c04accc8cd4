//! Gathers records into columns.

use super::Cell;
use crate::record::NUMBERED;
use crate::{Dictionary, Line, Record, varint};

/// Cells wait until a column has this many, so that its dictionary takes them together while it
/// is in the cache. Most names are too rare to get that far, and cost little memory.
const CELLS_AT_A_TIME: usize = 256;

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
    #[inline]
    fn add(&mut self, record: u16, line: Line<'a>) {
        let is_first = self.records.last() != Some(&record);
        if is_first {
            if self.lines.len() >= CELLS_AT_A_TIME {
                self.flush();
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

    fn flush(&mut self) {
        let Column { values, ids, .. } = &mut **self.done.get_or_insert_default();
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
    /// It begins with [`NUMBERED`].
    names: Dictionary,
    /// By name: its column, once it is seen and if it is kept.
    column_of_name: Vec<Option<Option<u32>>>,
    columns: Vec<OpenColumn<'a>>,
    shapes: Column,
    shape: Vec<u8>,
    /// What the records took in their batches.
    pub bytes: usize,
}

impl<'a> Columns<'a> {
    /// Only fields whose names `keep` accepts get a column.
    pub fn new(keep: &'a dyn Fn(&[u8]) -> bool) -> Self {
        let mut names = Dictionary::default();
        for name in NUMBERED {
            names.intern(name.as_bytes());
        }
        Self {
            keep,
            column_of_name: vec![None; names.len()],
            names,
            columns: Vec::new(),
            shapes: Column::default(),
            shape: Vec::new(),
            bytes: 0,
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
        self.shape.clear();
        for (tag, line) in record.entries() {
            let name = match tag < NUMBERED.len() {
                true => tag as u32,
                false => self.names.intern(line.name),
            };
            if let Some(column) = self.column(name) {
                varint::write(&mut self.shape, column.into());
                self.columns[column as usize].add(number, line);
            }
        }
        let shape = self.shapes.values.intern(&self.shape);
        self.shapes.ids.push(shape as u16);
        self.shapes.records.push(number);
        self.bytes += record.size();
    }

    #[inline]
    fn column(&mut self, name: u32) -> Option<u32> {
        if name as usize == self.column_of_name.len() {
            self.column_of_name.push(None);
        }
        *self.column_of_name[name as usize].get_or_insert_with(|| {
            (self.keep)(self.names.get(name)).then(|| {
                self.columns.push(OpenColumn {
                    name,
                    ..OpenColumn::default()
                });
                self.columns.len() as u32 - 1
            })
        })
    }

    /// Each column with its name, in the order in which shapes number them; and the shapes.
    pub fn finish(&mut self) -> (impl Iterator<Item = (&[u8], Column)>, Column) {
        let columns = self.columns.drain(..);
        let named = columns.map(|open| (self.names.get(open.name), open.finish()));
        (named, std::mem::take(&mut self.shapes))
    }
}
