//! The values of one page.
//!
//! The `parquet` crate counts a reference for each text, which takes longer than all else that is
//! done with it. So plain texts, which are most of a crawl, are found here.

use std::sync::Arc;

use bytes::Bytes;
use chrono::NaiveDate;
use parquet::basic::{ConvertedType, Encoding, LogicalType, TimeUnit, Type};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::Result;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::cells::{Cells, Item};
use super::limits::{check_run, ends_early, refuse};

/// A delta-encoded text may repeat a long one before it, so few are decoded between checks.
const TEXTS_AT_A_TIME: usize = 8;

pub(super) enum Values {
    /// The texts that are left, each after its length in four bytes.
    PlainTexts(Bytes),
    /// Any other type or encoding, which the crate reads as a column of one page with no levels.
    Other(Box<ColumnReader>, ColumnDescPtr),
}

impl Values {
    /// `bytes` hold at most `count` values.
    pub fn new(column: &ColumnDescPtr, encoding: Encoding, bytes: Bytes, count: u32) -> Self {
        if (column.physical_type(), encoding) == (Type::BYTE_ARRAY, Encoding::PLAIN) {
            return Self::PlainTexts(bytes);
        }
        // `count` includes nulls, but the crate checks it against the bytes of fixed-length values.
        let count = match (column.physical_type(), column.type_length()) {
            (Type::FIXED_LEN_BYTE_ARRAY, length @ 1..)
                if encoding != Encoding::DELTA_BYTE_ARRAY =>
            {
                (bytes.len() / length as usize) as u32
            }
            _ => count,
        };
        let page = OnePage(Some(Page::DataPage {
            buf: bytes,
            num_values: count,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        }));
        let flat = ColumnDescriptor::new(column.self_type_ptr(), 0, 0, column.path().clone());
        let reader = get_column_reader(Arc::new(flat), Box::new(page));
        Self::Other(Box::new(reader), Arc::clone(column))
    }

    /// Appends the next `count` values. Their texts are all in one new buffer.
    pub fn read(&mut self, count: usize, cells: &mut Cells) -> Result<()> {
        let (reader, column) = match self {
            Self::PlainTexts(bytes) => return read_plain_texts(bytes, count, cells),
            Self::Other(reader, column) => (&mut **reader, column),
        };
        // Times are wanted in seconds, and decimals without their fraction.
        let unit: i128 = match column.logical_type_ref() {
            Some(LogicalType::Timestamp(time)) => match time.unit {
                TimeUnit::MILLIS => 1_000,
                TimeUnit::MICROS => 1_000_000,
                TimeUnit::NANOS => 1_000_000_000,
            },
            _ => 10_i128.saturating_pow(column.type_scale().max(0) as u32),
        };
        let scaled = |value: i128| Item::Integer(value.div_euclid(unit) as i64);
        // Dividing in 128 bits is slow, and most columns need no division.
        let integer = |value: i64| match unit {
            1 => Item::Integer(value),
            _ => scaled(value.into()),
        };
        // pandas makes floats of integers that can be null, and NaN of the nulls.
        let float = |value: f64| match value.is_nan() {
            true => Item::Null,
            false => integer(value as i64),
        };
        let (items, buffer, mut texts) = (&mut cells.items, cells.buffers.len(), Vec::new());
        let mut text = |text: &[u8]| -> Result<Item> {
            check_run(texts.len() + text.len())?;
            texts.extend_from_slice(text);
            Ok(Item::text(buffer, texts.len() - text.len(), text.len()))
        };
        match reader {
            ColumnReader::ByteArrayColumnReader(reader) => {
                for done in (0..count).step_by(TEXTS_AT_A_TIME) {
                    for value in take(reader, TEXTS_AT_A_TIME.min(count - done))? {
                        items.push(text(value.data())?);
                    }
                }
            }
            // Dates become the text that JSON Lines has. A crawl has one date.
            ColumnReader::Int32ColumnReader(reader)
                if column.converted_type() == ConvertedType::DATE =>
            {
                for run in take(reader, count)?.chunk_by(i32::eq) {
                    let date = NaiveDate::from_epoch_days(run[0]);
                    let date = date.map_or_else(|| run[0].to_string(), |date| date.to_string());
                    items.extend(std::iter::repeat_n(text(date.as_bytes())?, run.len()));
                }
            }
            ColumnReader::Int32ColumnReader(reader) => {
                items.extend(take(reader, count)?.into_iter().map(i64::from).map(integer));
            }
            ColumnReader::Int64ColumnReader(reader) => {
                items.extend(take(reader, count)?.into_iter().map(integer));
            }
            // Spark writes times in this way.
            ColumnReader::Int96ColumnReader(reader) => {
                items.extend(
                    take(reader, count)?
                        .iter()
                        .map(|it| integer(it.to_seconds())),
                );
            }
            // BigQuery's NUMERIC is a big-endian integer.
            ColumnReader::FixedLenByteArrayColumnReader(reader)
                if column.converted_type() == ConvertedType::DECIMAL
                    && (1..=16).contains(&column.type_length()) =>
            {
                let number = |bytes: &[u8]| {
                    let sign = i128::from(bytes[0] as i8 >> 7);
                    bytes
                        .iter()
                        .fold(sign, |high, &byte| high << 8 | i128::from(byte))
                };
                items.extend(
                    take(reader, count)?
                        .iter()
                        .map(|it| scaled(number(it.data()))),
                );
            }
            ColumnReader::FloatColumnReader(reader) => {
                items.extend(take(reader, count)?.into_iter().map(f64::from).map(float));
            }
            ColumnReader::DoubleColumnReader(reader) => {
                items.extend(take(reader, count)?.into_iter().map(float));
            }
            ColumnReader::BoolColumnReader(reader) => {
                items.extend(take(reader, count)?.into_iter().map(Item::Boolean));
            }
            _ => {
                let path = column.path();
                return refuse(format!("column {path} is not text, a number or a boolean"));
            }
        }
        cells.buffers.push(texts.into());
        Ok(())
    }
}

fn read_plain_texts(bytes: &mut Bytes, count: usize, cells: &mut Cells) -> Result<()> {
    let (page, buffer, mut at) = (&bytes[..], cells.buffers.len(), 0_u64);
    // Once a length is missing, `at` stays past the end. In 64 bits it cannot overflow.
    cells.items.extend((0..count).map(|_| {
        let length = page.get(at as usize..).and_then(<[u8]>::first_chunk);
        let length = length.map_or(0, |length| u32::from_le_bytes(*length));
        let start = at + 4;
        at = start + u64::from(length);
        Item::text(buffer, start as usize, length as usize)
    }));
    if at > page.len() as u64 {
        return Err(ends_early());
    }
    cells.buffers.push(bytes.split_to(at as usize));
    Ok(())
}

fn take<T: DataType>(reader: &mut ColumnReaderImpl<T>, count: usize) -> Result<Vec<T::T>> {
    let mut values = Vec::with_capacity(count);
    reader.read_records(count, None, None, &mut values)?;
    (values.len() == count)
        .then_some(values)
        .ok_or_else(ends_early)
}

struct OnePage(Option<Page>);

impl PageReader for OnePage {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        Ok(self.0.take())
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        Ok(self.0.as_ref().map(|page| PageMetadata {
            num_rows: None,
            num_levels: Some(page.num_values() as usize),
            is_dict: false,
        }))
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}

impl Iterator for OnePage {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}
