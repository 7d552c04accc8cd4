//! What takes the lines of a tidy table: the CSV writer, or a data frame.

use std::io;

use super::cell::{Cell, CellType};
use crate::style::Out;

/// Takes the columns and lines that the CSV format has.
pub trait Sheet {
    /// Is called once, before the others.
    fn begin(&mut self, columns: &[(&str, CellType)]) -> io::Result<()>;

    /// Gives a column its cell for this line, and for the following ones until it is set again.
    /// Before it is first set, the cell is missing.
    fn set(&mut self, column: usize, cell: Cell<'_>);

    /// Ends a line.
    fn end_line(&mut self) -> io::Result<()>;
}

pub(crate) struct Csv<'a, 'b> {
    writer: csv::Writer<&'a mut Out<'b>>,
    cells: Vec<String>,
    record: csv::ByteRecord,
}

impl<'a, 'b> Csv<'a, 'b> {
    /// Writes the lines that `fill` gives.
    pub fn write(
        out: &'a mut Out<'b>,
        fill: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut sheet = Self {
            writer: csv::Writer::from_writer(out),
            cells: Vec::new(),
            record: csv::ByteRecord::new(),
        };
        fill(&mut sheet)?;
        sheet.writer.flush()
    }
}

impl Sheet for Csv<'_, '_> {
    fn begin(&mut self, columns: &[(&str, CellType)]) -> io::Result<()> {
        self.cells.resize(columns.len(), String::new());
        let names = columns.iter().map(|(name, _)| name);
        self.writer.write_record(names).map_err(io_error)
    }

    fn set(&mut self, column: usize, cell: Cell<'_>) {
        cell.write(&mut self.cells[column]);
    }

    /// The csv crate writes a whole record faster than its cells one by one.
    fn end_line(&mut self) -> io::Result<()> {
        self.record.clear();
        self.record.extend(&self.cells);
        self.writer
            .write_byte_record(&self.record)
            .map_err(io_error)
    }
}

/// The csv crate's own conversion would hide the kind of an I/O error.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
