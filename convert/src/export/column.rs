//! The values of one column of a row group.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Type;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::errors::Result;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::texts::Texts;

/// One column of a row group.
pub(super) type Encoded = (Bytes, ColumnCloseResult);

/// A column's items are its values, and a place-holder for each null or empty list.
#[derive(Default)]
pub(super) struct Values {
    defined: Vec<i16>,
    continues_list: Vec<i16>,
    texts: Texts,
    /// The integers, or the bits of the reals.
    numbers: Vec<i64>,
    /// Whether the current row has a value.
    in_row: bool,
}

impl Values {
    #[inline]
    pub fn number(&mut self, number: i64) {
        self.numbers.push(number);
        self.add_levels();
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.texts.push(bytes);
        self.add_levels();
    }

    #[inline]
    fn add_levels(&mut self) {
        self.defined.push(1);
        self.continues_list.push(self.in_row.into());
        self.in_row = true;
    }

    #[inline]
    pub fn end_row(&mut self) {
        if !std::mem::take(&mut self.in_row) {
            self.defined.push(0);
            self.continues_list.push(0);
        }
    }

    pub fn encode(
        self,
        column: &ColumnDescPtr,
        properties: &WriterPropertiesPtr,
    ) -> Result<Encoded> {
        let mut output = TrackedWrite::new(Vec::new());
        let mut pages = SerializedPageWriter::new(&mut output);
        let summary = match column.physical_type() {
            Type::BYTE_ARRAY => {
                self.texts
                    .write([&self.continues_list, &self.defined], column, &mut pages)
            }
            _ => self.write_numbers(get_column_writer(
                Arc::clone(column),
                Arc::clone(properties),
                Box::new(pages),
            )),
        }?;
        Ok((output.into_inner()?.into(), summary))
    }

    fn write_numbers(&self, mut writer: ColumnWriter<'_>) -> Result<ColumnCloseResult> {
        let (defined, continues) = (Some(&self.defined[..]), Some(&self.continues_list[..]));
        let numbers = self.numbers.iter().copied();
        match &mut writer {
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
        writer.close()
    }
}
