//! Encodes one column of a row group in memory.

use bytes::Bytes;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

/// How many items are handed to the encoder at a time.
const ITEMS: usize = 4096;

/// The values of a column. Its items are those values, and a place-holder for each null or empty
/// list.
#[derive(Default)]
pub(super) struct Values {
    defined: Vec<i16>,
    continues_list: Vec<i16>,
    texts: Vec<u8>,
    /// The numbers, or where each text ends.
    numbers: Vec<i64>,
    /// Whether the current row has a value.
    in_row: bool,
}

pub(super) struct Encoded {
    pub bytes: Bytes,
    pub summary: ColumnCloseResult,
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

    pub fn encode(self, column: ColumnDescPtr, properties: WriterPropertiesPtr) -> Result<Encoded> {
        let mut out = TrackedWrite::new(Vec::new());
        let pages = Box::new(SerializedPageWriter::new(&mut out));
        let mut writer = get_column_writer(column, properties, pages);
        let texts = Bytes::from(self.texts);
        let (mut start, mut text_start, mut numbers) = (0, 0, &self.numbers[..]);
        while start < self.defined.len() {
            // The encoder takes whole rows.
            let mut later = start + ITEMS..self.defined.len();
            let end = later
                .find(|&item| self.continues_list[item] == 0)
                .unwrap_or(self.defined.len());
            let (defined, continues) =
                (&self.defined[start..end], &self.continues_list[start..end]);
            let count = defined.iter().filter(|level| **level == 1).count();
            let (defined, continues) = (Some(defined), Some(continues));
            let values = numbers.split_off(..count).unwrap_or_default();
            match &mut writer {
                ColumnWriter::ByteArrayColumnWriter(writer) => {
                    let text = |&end: &i64| {
                        let start = std::mem::replace(&mut text_start, end as usize);
                        ByteArray::from(texts.slice(start..text_start))
                    };
                    writer.write_batch(&Vec::from_iter(values.iter().map(text)), defined, continues)
                }
                ColumnWriter::Int64ColumnWriter(writer) => {
                    writer.write_batch(values, defined, continues)
                }
                ColumnWriter::Int32ColumnWriter(writer) => {
                    let values = Vec::from_iter(values.iter().map(|&value| value as i32));
                    writer.write_batch(&values, defined, continues)
                }
                ColumnWriter::BoolColumnWriter(writer) => {
                    let values = Vec::from_iter(values.iter().map(|&value| value != 0));
                    writer.write_batch(&values, defined, continues)
                }
                _ => unreachable!("the schema has no other type"),
            }?;
            start = end;
        }
        let summary = writer.close()?;
        let bytes = out.into_inner()?.into();
        Ok(Encoded { bytes, summary })
    }
}
