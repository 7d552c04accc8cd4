//! From records to the bytes of a block.

use super::column::{ColumnBuilder, Layout};
use super::layout::{ColumnPlace, Directory, Tagged};
use super::member::Compressor;
use super::{Cell, MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS};
use crate::record::NUMBERED;
use crate::{Batch, Dictionary, Fact, Line, Record, varint};

/// Columns smaller than this share members, so that thousands of rare names stay cheap.
const SMALL_COLUMN: usize = 2 << 10;
const SHARED_MEMBER: usize = 32 << 10;
/// About as many records as stay in the cache.
const RECORDS_AT_A_TIME: u16 = 512;

/// A block ready for a [`Writer`](crate::Writer). Blocks stand alone, so any thread can make one.
#[derive(Debug)]
pub struct EncodedBlock {
    pub(super) bytes: Vec<u8>,
    pub(super) records: u16,
}

impl EncodedBlock {
    /// Encodes the records of all the batches.
    ///
    /// # Panics
    ///
    /// If together they pass [`MAX_BLOCK_RECORDS`] or [`MAX_BLOCK_BYTES`].
    pub fn new(batches: &[Batch]) -> Self {
        Self::with_fields(batches, &|_| true)
    }

    /// Like [`new`](Self::new), with only the fields whose names `keep` accepts.
    pub fn with_fields(batches: &[Batch], keep: &dyn Fn(&[u8]) -> bool) -> Self {
        let records: usize = batches.iter().map(Batch::len).sum();
        let bytes: usize = batches.iter().map(|batch| batch.as_bytes().len()).sum();
        assert!(records <= MAX_BLOCK_RECORDS && bytes <= MAX_BLOCK_BYTES);
        let mut builder = BlockBuilder::new(keep);
        for record in batches.iter().flat_map(Batch::iter) {
            builder.push(record);
        }
        builder.flush();
        Self {
            bytes: builder.to_bytes(Compressor::for_bytes(bytes)),
            records: builder.records,
        }
    }
}

struct BlockBuilder<'a> {
    keep: &'a dyn Fn(&[u8]) -> bool,
    records: u16,
    /// It begins with [`NUMBERED`].
    names: Dictionary,
    /// By name: its column, once it is seen and if it is kept.
    column_of_name: Vec<Option<Option<u32>>>,
    columns: Vec<OpenColumn<'a>>,
    shapes: ColumnBuilder,
    shape: Vec<u8>,
    /// The columns with cells that wait.
    waiting: Vec<u32>,
}

/// Cells wait, so that each column's dictionary takes many at a time while it is in the cache.
#[derive(Default)]
struct OpenColumn<'a> {
    name: u32,
    builder: ColumnBuilder,
    /// The last record with this field, counted from 1.
    record: u16,
    is_waiting: bool,
    /// Cells that are one whole line.
    cells: Vec<&'a [u8]>,
    /// A cell that is more than that. It comes before `cells`.
    joined: Option<Vec<u8>>,
}

impl<'a> OpenColumn<'a> {
    #[inline]
    fn add(&mut self, record: u16, line: Line<'a>) {
        let first = std::mem::replace(&mut self.record, record) != record;
        if first && !line.truncated {
            return self.cells.push(line.value);
        }
        let earlier_line = if first { None } else { self.cells.pop() };
        if first || earlier_line.is_some() {
            self.flush();
            self.joined = earlier_line.map(<[u8]>::to_vec);
        }
        Cell::push(self.joined.get_or_insert_default(), line, first);
    }

    fn flush(&mut self) {
        if let Some(cell) = self.joined.take() {
            self.builder.push(&cell);
        }
        self.builder.push_all(&self.cells);
        self.cells.clear();
    }
}

impl<'a> BlockBuilder<'a> {
    fn new(keep: &'a dyn Fn(&[u8]) -> bool) -> Self {
        let mut names = Dictionary::default();
        for name in NUMBERED {
            names.intern(name.as_bytes());
        }
        Self {
            keep,
            records: 0,
            column_of_name: vec![None; names.len()],
            names,
            columns: Vec::new(),
            shapes: ColumnBuilder::default(),
            shape: Vec::new(),
            waiting: Vec::new(),
        }
    }

    fn push(&mut self, record: Record<'a>) {
        self.records += 1;
        self.shape.clear();
        for (number, line) in record.entries() {
            let name = match number < NUMBERED.len() {
                true => number as u32,
                false => self.names.intern(line.name),
            };
            if let Some(column) = self.column(name) {
                varint::write(&mut self.shape, column.into());
                let open = &mut self.columns[column as usize];
                open.add(self.records, line);
                if !std::mem::replace(&mut open.is_waiting, true) {
                    self.waiting.push(column);
                }
            }
        }
        self.shapes.push(&self.shape);
        if self.records.is_multiple_of(RECORDS_AT_A_TIME) {
            self.flush();
        }
    }

    fn flush(&mut self) {
        for column in self.waiting.drain(..) {
            let open = &mut self.columns[column as usize];
            open.flush();
            open.is_waiting = false;
        }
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

    fn to_bytes(&self, compressor: Compressor) -> Vec<u8> {
        let mut members = Members {
            compressor,
            bytes: Vec::new(),
            lengths: Vec::new(),
            member_of_column: Vec::new(),
        };
        let mut payload = Vec::new();
        self.shapes.write(Layout::FirstUse, &mut payload);
        members.add(&payload, &[]);

        let mut places = Vec::with_capacity(self.columns.len());
        let (mut shared, mut sharing) = (Vec::new(), Vec::new());
        for (index, column) in self.columns.iter().enumerate() {
            let is_url = column.name == Fact::Url as u32;
            let layout = if is_url {
                Layout::Sorted
            } else {
                Layout::FirstUse
            };
            payload.clear();
            column.builder.write(layout, &mut payload);
            let small = payload.len() < SMALL_COLUMN;
            places.push(ColumnPlace {
                name: self.names.get(column.name).to_vec(),
                member: 0,
                start: if small { shared.len() as u32 } else { 0 },
                length: payload.len() as u32,
            });
            if small {
                shared.extend_from_slice(&payload);
                sharing.push(index);
            } else {
                members.add(&payload, &[index]);
            }
            let last = index + 1 == self.columns.len();
            if shared.len() >= SHARED_MEMBER || last && !shared.is_empty() {
                members.add(&shared, &sharing);
                shared.clear();
                sharing.clear();
            }
        }
        members.into_block(self.records, places)
    }
}

/// A block's members after its directory.
struct Members {
    compressor: Compressor,
    bytes: Vec<u8>,
    lengths: Vec<u32>,
    member_of_column: Vec<(usize, u32)>,
}

impl Members {
    fn add(&mut self, payload: &[u8], columns: &[usize]) {
        let member = self.lengths.len() as u32;
        self.lengths
            .push(self.compressor.write(&mut self.bytes, payload));
        self.member_of_column
            .extend(columns.iter().map(|&column| (column, member)));
    }

    fn into_block(mut self, records: u16, mut columns: Vec<ColumnPlace>) -> Vec<u8> {
        for (column, member) in self.member_of_column {
            columns[column].member = member;
        }
        let directory = Directory {
            records,
            members: self.lengths,
            columns,
        };
        let mut block = Vec::new();
        self.compressor.write(&mut block, &directory.to_bytes());
        block.extend_from_slice(&self.bytes);
        block
    }
}
