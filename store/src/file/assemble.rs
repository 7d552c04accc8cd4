//! From a block's columns back to whole records.

use super::{Cell, MAX_BLOCK_BYTES, Shapes, Values};
use crate::error::Damage;
use crate::{Batch, CommonName, Fact, Line, RecordBuilder};

const MISMATCH: Damage = Damage("a column does not match the shapes");
pub(super) const TOO_LARGE: Damage = Damage("a block's records pass the size limit");

/// A column that the shapes refer to.
pub(super) struct Column<'a> {
    pub name: &'a [u8],
    pub values: Values,
    /// The code of each record that has the field, in order.
    pub codes: Vec<u16>,
}

/// Appends a record to `batch` for each of the shapes' codes.
pub(super) fn assemble(
    shapes: &Shapes,
    columns: &[Column<'_>],
    batch: &mut Batch,
) -> Result<(), Damage> {
    let mut cursors = Vec::from_iter(columns.iter().map(Cursor::new));
    let limit = batch.size() + MAX_BLOCK_BYTES;
    for &shape in shapes.codes() {
        let mut record = RecordBuilder::new(batch);
        for &column in shapes.shape(shape) {
            let cursor = cursors.get_mut(column as usize);
            let added = cursor.and_then(|cursor| cursor.add_next(&mut record));
            added.ok_or(MISMATCH)?;
        }
        if record.finish().is_err() || batch.size() > limit {
            return Err(TOO_LARGE);
        }
    }
    match cursors.iter().any(Cursor::has_more) {
        true => Err(MISMATCH),
        false => Ok(()),
    }
}

/// How far a column has been turned back into facts or lines.
struct Cursor<'a> {
    name: &'a [u8],
    fact: Option<Fact>,
    common: Option<CommonName>,
    values: &'a Values,
    codes: std::slice::Iter<'a, u16>,
    rest_of_cell: Option<Cell<'a>>,
}

impl<'a> Cursor<'a> {
    fn new(column: &'a Column<'_>) -> Self {
        Self {
            name: column.name,
            fact: Fact::named(column.name),
            common: CommonName::of(column.name),
            values: &column.values,
            codes: column.codes.iter(),
            rest_of_cell: None,
        }
    }

    #[inline]
    fn add_next(&mut self, record: &mut RecordBuilder<'_>) -> Option<()> {
        if self.rest_of_cell.is_none() {
            let value = self.values.get(*self.codes.next()?);
            if let Some(fact) = self.fact {
                record.fact(fact, value);
                return Some(());
            }
            self.rest_of_cell = Some(Cell(value));
        }
        let (value, truncated) = Cell::take_line(&mut self.rest_of_cell)?;
        let name = self.name;
        match self.common {
            Some(name) => record.common_header(name, value, truncated),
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
