//! CSV rows (RFC 4180).

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::lines::Lines;
use super::lines::RECORD_LIMIT;
use crate::error::Error;

/// The most cells of a row. A spreadsheet has a quarter as many columns.
const CELL_LIMIT: usize = 1 << 16;

/// The cells of one row.
#[derive(Default)]
pub(crate) struct Cells {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Cells {
    /// Fails if the row was not split to its end.
    pub fn check_width(&self) -> Result<(), String> {
        match self.len() {
            ..=CELL_LIMIT => Ok(()),
            _ => Err(format!("the row has more than {CELL_LIMIT} cells")),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The cell at `index`, which is empty past the end of the row.
    pub fn get(&self, index: usize) -> &[u8] {
        let start = || index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends
            .get(index)
            .map_or(&[], |&end| &self.bytes[start()..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Whether the cells from `start` on hold nothing but space.
    pub fn is_blank_from(&self, start: usize) -> bool {
        (start..self.len()).all(|index| self.get(index).trim_ascii().is_empty())
    }

    /// The position of the cell that is `name`, or else is that with padding or in another case.
    pub fn position(&self, name: &str) -> Option<usize> {
        let name = name.as_bytes();
        let exact = self.iter().position(|cell| cell == name);
        exact.or_else(|| {
            self.iter()
                .position(|cell| cell.trim_ascii().eq_ignore_ascii_case(name))
        })
    }
}

/// Splits rows at one separator.
pub(crate) struct Splitter {
    reader: csv_core::Reader,
    cells: Cells,
    /// How many of the cells' bytes and ends the row fills so far.
    filled: (usize, usize),
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        Self {
            reader: ReaderBuilder::new().delimiter(separator).build(),
            cells: Cells::default(),
            filled: (0, 0),
        }
    }

    /// The cells of one line up to the limit, even if it leaves a quote open.
    pub fn line(&mut self, line: &[u8]) -> &Cells {
        self.begin();
        if !self.push(line) {
            self.push(b"");
        }
        self.finish()
    }

    /// The row that begins on the current line. A quoted cell may run over the next ones.
    pub fn row(&mut self, lines: &mut Lines) -> Result<&Cells, Error> {
        let first_line = lines.number();
        self.begin();
        while !self.push(lines.raw()) {
            if self.filled.0 > RECORD_LIMIT || !lines.advance_raw()? {
                let limit = RECORD_LIMIT >> 20;
                let problem = format!("a quote in this row is not closed within {limit} MiB");
                return Err(lines.error_at(first_line, problem));
            }
        }
        let cells = self.finish();
        let within_limit = cells.check_width();
        within_limit.map_err(|problem| lines.error_at(first_line, problem))?;
        Ok(cells)
    }

    fn begin(&mut self) {
        self.reader.reset();
        self.filled = (0, 0);
    }

    /// Parses more of the row, and tells whether that ended it. No input is the end of all.
    fn push(&mut self, mut input: &[u8]) -> bool {
        let Cells { bytes, ends } = &mut self.cells;
        let (bytes_filled, ends_filled) = &mut self.filled;
        bytes.resize(*bytes_filled + input.len() + 1, 0);
        loop {
            ends.resize(*ends_filled + 16, 0);
            let (result, read, written, ended) = self.reader.read_record(
                input,
                &mut bytes[*bytes_filled..],
                &mut ends[*ends_filled..],
            );
            input = &input[read..];
            *bytes_filled += written;
            *ends_filled += ended;
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => return true,
                _ if *ends_filled > CELL_LIMIT => return true,
                _ if input.is_empty() => return false,
                _ => {}
            }
        }
    }

    fn finish(&mut self) -> &Cells {
        self.cells.ends.truncate(self.filled.1);
        &self.cells
    }
}
