//! Splits a data page into its levels and its values.

use bytes::{Buf, Bytes};
use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::errors::Result;
use parquet::schema::types::ColumnDescPtr;

use super::limits::{check_lengths, ends_early, refuse};
use super::runs::Runs;
use super::values::Values;

#[derive(Default)]
pub(super) struct DataPage {
    /// The number of items that have not been read.
    pub left: usize,
    /// For each item of a list, 0 if it begins a row.
    pub repetitions: Runs,
    /// For each item of a column that can have nulls, the column's highest level if it has a value.
    pub definitions: Runs,
    /// `None` if the page has `indices` instead.
    pub values: Option<Values>,
    /// Each value's place in the column's dictionary.
    pub indices: Runs,
}

impl DataPage {
    pub fn new(page: &Page, column: &ColumnDescPtr) -> Result<Self> {
        let (mut bytes, left) = (page.buffer().clone(), page.num_values() as usize);
        let [repetition, definition] = [column.max_rep_level(), column.max_def_level()]
            .map(|highest| (i16::BITS - highest.leading_zeros()) as usize);
        let (repetitions, definitions) = match *page {
            Page::DataPage {
                rep_level_encoding,
                def_level_encoding,
                ..
            } => (
                take_levels(&mut bytes, rep_level_encoding, repetition, left)?,
                take_levels(&mut bytes, def_level_encoding, definition, left)?,
            ),
            Page::DataPageV2 {
                rep_levels_byte_len,
                def_levels_byte_len,
                ..
            } => (
                Runs::new(take(&mut bytes, rep_levels_byte_len as usize)?, repetition)?,
                Runs::new(take(&mut bytes, def_levels_byte_len as usize)?, definition)?,
            ),
            Page::DictionaryPage { .. } => return refuse("a column has two dictionaries"),
        };
        let (values, indices) = match page.encoding() {
            Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY => {
                // A page of nulls may have no width.
                let width = bytes.try_get_u8().unwrap_or(0);
                (None, Runs::new(bytes, width.into())?)
            }
            other => {
                // A page of nulls may have no lengths.
                if !bytes.is_empty() {
                    check_lengths(other, &bytes, page.num_values())?;
                }
                let values = Values::new(column, other, bytes, page.num_values());
                (Some(values), Runs::default())
            }
        };
        Ok(Self {
            left,
            repetitions,
            definitions,
            values,
            indices,
        })
    }
}

/// Takes the levels of `count` items from a page of version 1.
fn take_levels(bytes: &mut Bytes, encoding: Encoding, width: usize, count: usize) -> Result<Runs> {
    match encoding {
        _ if width == 0 => Ok(Runs::default()),
        Encoding::RLE => {
            let length = take(bytes, 4)?.get_u32_le();
            Runs::new(take(bytes, length as usize)?, width)
        }
        #[expect(deprecated)]
        Encoding::BIT_PACKED => {
            let length = count.saturating_mul(width).div_ceil(8);
            Runs::bit_packed(take(bytes, length)?, width, count)
        }
        _ => refuse(format!("levels are encoded as {encoding}")),
    }
}

fn take(bytes: &mut Bytes, length: usize) -> Result<Bytes> {
    (length <= bytes.len())
        .then(|| bytes.split_to(length))
        .ok_or_else(ends_early)
}
