//! Reading one block, a column at a time or whole.

use super::layout::{Directory, MAX_PAYLOAD, Tagged};
use super::{Cell, Column, HeaderFile, MAX_BLOCK_BYTES, Shapes};
use crate::error::Damage;
use crate::{Batch, DUMP_HEADERS, Error, Fact, Line, RecordBuilder};

const MISMATCH: Damage = Damage("a column does not match the shapes");

/// A block of a [`HeaderFile`]. Only the columns that are asked for are read and inflated.
#[derive(Debug)]
pub struct Block<'a> {
    file: &'a HeaderFile,
    offset: u64,
    directory: Directory,
    /// Where each member begins, and where the last one ends.
    offsets: Vec<u64>,
    /// The last member read that holds several columns.
    shared: Option<(u32, Vec<u8>)>,
    /// Bounds the work that a block which lies about its sizes can cause.
    inflated: usize,
    decoded: usize,
}

impl<'a> Block<'a> {
    pub(super) fn read(file: &'a HeaderFile, offset: u64) -> Result<Self, Error> {
        let length = file.member_length(offset)?;
        let directory = Directory::from_bytes(&file.payload(offset, length, MAX_PAYLOAD)?)
            .map_err(|damage| damage.at(offset))?;
        let mut offsets = vec![offset + length];
        for &length in &directory.members {
            offsets.push(offsets[offsets.len() - 1] + u64::from(length));
        }
        Ok(Self {
            file,
            offset,
            directory,
            offsets,
            shared: None,
            inflated: 0,
            decoded: 0,
        })
    }

    pub(super) fn end(&self) -> u64 {
        self.offsets[self.offsets.len() - 1]
    }

    /// The number of records.
    #[allow(clippy::len_without_is_empty, reason = "no block is empty")]
    pub fn len(&self) -> usize {
        self.directory.records.into()
    }

    /// The name of each column: a lower-case header name, or a fact's name with its colon.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.directory.columns.iter().map(|place| &place.name[..])
    }

    /// The number of the column with this name, if any record has the field.
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        self.names().position(|other| other == name)
    }

    /// Reads the shapes.
    pub fn shapes(&mut self) -> Result<Shapes, Error> {
        let payload = self.member(0)?;
        Shapes::decode(&payload, self.len(), self.directory.columns.len())
            .map_err(|damage| damage.at(self.offset))
    }

    /// Reads the column with this number.
    pub fn column(&mut self, number: usize) -> Result<Column, Error> {
        let place = &self.directory.columns[number];
        let (member, start, length) = (place.member, place.start as usize, place.length as usize);
        let payload = match self.shared.take_if(|shared| shared.0 == member) {
            Some((_, payload)) => payload,
            None => self.member(member as usize)?,
        };
        let column = payload
            .get(start..start.saturating_add(length))
            .ok_or(Damage("a column lies outside its part"))
            .and_then(Column::decode)
            .map_err(|damage| damage.at(self.offset))?;
        if length < payload.len() {
            self.shared = Some((member, payload));
        }
        self.decoded += column.size();
        if self.decoded > 4 * MAX_PAYLOAD {
            return Err(self.too_large());
        }
        Ok(column)
    }

    /// The code of every record in a column, with 0 where the record lacks the field. `presence`
    /// is the column's [`Shapes::presence`].
    pub fn spread(&self, column: &Column, mut presence: Vec<u16>) -> Result<Vec<u16>, Error> {
        let codes = column.codes();
        if presence.iter().map(|&has| usize::from(has)).sum::<usize>() != codes.len() {
            return Err(self.mismatch());
        }
        let mut next = 0;
        for slot in &mut presence {
            let has = *slot;
            *slot = codes.get(next).map_or(0, |&code| code * has);
            next += usize::from(has);
        }
        Ok(presence)
    }

    /// The error for a column that has more or fewer codes than the shapes call for.
    pub fn mismatch(&self) -> Error {
        MISMATCH.at(self.offset)
    }

    /// Reads and checks the whole block, and appends its records to `batch`.
    pub fn read_into(mut self, batch: &mut Batch) -> Result<(), Error> {
        let shapes = self.shapes()?;
        let columns = (0..self.directory.columns.len())
            .map(|number| self.column(number))
            .collect::<Result<Vec<_>, _>>()?;
        let cursor = |(name, column)| Cursor::new(name, column);
        let mut cursors: Vec<_> = self.names().zip(&columns).map(cursor).collect();
        let limit = batch.size() + MAX_BLOCK_BYTES;
        for &shape in shapes.codes() {
            let mut record = RecordBuilder::new(batch);
            for &column in shapes.shape(shape) {
                let added = cursors[column as usize].add_next(&mut record);
                added.ok_or_else(|| self.mismatch())?;
            }
            if record.finish().is_err() || batch.size() > limit {
                return Err(self.too_large());
            }
        }
        if cursors.iter().any(Cursor::has_more) {
            return Err(self.mismatch());
        }
        Ok(())
    }

    fn member(&mut self, number: usize) -> Result<Vec<u8>, Error> {
        let Some(&[start, end]) = self.offsets.get(number..number + 2) else {
            return Err(Damage("a column is in a part that does not exist").at(self.offset));
        };
        let payload = self.file.payload(start, end - start, MAX_PAYLOAD)?;
        self.inflated += payload.len();
        if self.inflated > 4 * MAX_PAYLOAD {
            return Err(self.too_large());
        }
        Ok(payload)
    }

    fn too_large(&self) -> Error {
        Damage("a block's records pass the size limit").at(self.offset)
    }
}

/// How far a column has been turned back into facts or lines.
struct Cursor<'a> {
    name: &'a [u8],
    fact: Option<Fact>,
    /// Using it keeps the batch no larger than the one that was written.
    dump_header: Option<usize>,
    column: &'a Column,
    codes: std::slice::Iter<'a, u16>,
    rest_of_cell: Option<Cell<'a>>,
}

impl<'a> Cursor<'a> {
    fn new(name: &'a [u8], column: &'a Column) -> Self {
        Self {
            name,
            fact: Fact::named(name),
            dump_header: DUMP_HEADERS
                .iter()
                .position(|known| known.as_bytes() == name),
            column,
            codes: column.codes().iter(),
            rest_of_cell: None,
        }
    }

    #[inline]
    fn add_next(&mut self, record: &mut RecordBuilder<'_>) -> Option<()> {
        if self.rest_of_cell.is_none() {
            let value = self.column.value(*self.codes.next()?);
            if let Some(fact) = self.fact {
                record.fact(fact, value);
                return Some(());
            }
            self.rest_of_cell = Some(Cell(value));
        }
        let (value, truncated) = Cell::take_line(&mut self.rest_of_cell)?;
        let name = self.name;
        match self.dump_header {
            Some(index) => record.dump_header(index, value, truncated),
            None => record.line(Line {
                name,
                value,
                truncated,
            }),
        }
        Some(())
    }

    fn has_more(&self) -> bool {
        self.rest_of_cell.is_some() || self.codes.len() > 0
    }
}
