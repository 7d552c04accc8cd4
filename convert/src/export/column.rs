//! The values of one column, for some rows.

use bytes::Bytes;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;

/// A column's items are its values, and a place-holder for each null or empty list.
#[derive(Default)]
pub(super) struct Values {
    defined: Vec<i16>,
    continues_list: Vec<i16>,
    texts: Vec<u8>,
    /// The integers, the bits of the reals, or where each text ends.
    numbers: Vec<i64>,
    /// Whether the current row has a value.
    in_row: bool,
}

impl Values {
    #[inline]
    pub fn number(&mut self, number: i64) {
        self.defined.push(1);
        self.continues_list.push(self.in_row.into());
        self.numbers.push(number);
        self.in_row = true;
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.texts.extend_from_slice(bytes);
        self.number(self.texts.len() as i64);
    }

    #[inline]
    pub fn end_row(&mut self) {
        if !std::mem::take(&mut self.in_row) {
            self.defined.push(0);
            self.continues_list.push(0);
        }
    }

    /// Hands the rows so far to the encoder.
    pub fn write(&mut self, writer: &mut ColumnWriter<'_>) -> Result<()> {
        let (defined, continues) = (Some(&self.defined[..]), Some(&self.continues_list[..]));
        let numbers = self.numbers.iter().copied();
        match writer {
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                let (texts, mut start) = (Bytes::copy_from_slice(&self.texts), 0);
                let ranges =
                    numbers.map(|end| std::mem::replace(&mut start, end as usize)..end as usize);
                let values =
                    Vec::from_iter(ranges.map(|range| ByteArray::from(texts.slice(range))));
                writer.write_batch(&values, defined, continues)
            }
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(&self.numbers, defined, continues)
            }
            ColumnWriter::Int32ColumnWriter(writer) => writer.write_batch(
                &Vec::from_iter(numbers.map(|value| value as i32)),
                defined,
                continues,
            ),
            ColumnWriter::DoubleColumnWriter(writer) => writer.write_batch(
                &Vec::from_iter(numbers.map(|bits| f64::from_bits(bits as u64))),
                defined,
                continues,
            ),
            ColumnWriter::BoolColumnWriter(writer) => writer.write_batch(
                &Vec::from_iter(numbers.map(|value| value != 0)),
                defined,
                continues,
            ),
            _ => unreachable!("the schema has no other type"),
        }?;
        self.defined.clear();
        self.continues_list.clear();
        self.texts.clear();
        self.numbers.clear();
        Ok(())
    }
}
