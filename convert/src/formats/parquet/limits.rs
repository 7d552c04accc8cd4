//! The `parquet` crate allocates and recurses as far as a file tells it to. These checks come first.

use std::fs::File;
use std::io::BufReader;

use bytes::Bytes;
use headcount_store::varint;
use parquet::basic::Encoding;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use positioned_io::{Cursor, ReadAt};

use super::schema::MAGIC;
use crate::error::OverLimit;

/// How many rows are decoded at a time.
pub(super) const ROWS: usize = 512;
/// DuckDB, whose pages are the largest, stops at 100 MB.
pub(super) const MAX_PAGE_BYTES: usize = 128 << 20;
const MAX_FOOTER_BYTES: usize = 64 << 20;
const MAX_SCHEMA_NODES: u64 = 1000;
/// The crate copies a group's name for each column within it.
const MAX_SCHEMA_BYTES: usize = 256 << 10;
const MAX_DELTA_TEXTS: u64 = 16 << 20;
pub(super) const MAX_DICTIONARY: usize = 4 << 20;
/// Thrift's marks for the next field being a 32-bit integer or a list, and for a long list.
const NEXT_INTEGER: u8 = 0x15;
const NEXT_LIST: u8 = 0x19;
const LONG_LIST: u8 = 0xf0;

pub(super) fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(ParquetError::General(cause.into()))
}

pub(super) fn ends_early() -> ParquetError {
    ParquetError::General("a page ends early".into())
}

/// Checks the bytes that one column of [`ROWS`] rows takes.
pub(super) fn check_run(bytes: usize) -> Result<()> {
    at_most("a run of Parquet pages", bytes as u64, 2 * MAX_PAGE_BYTES)
}

pub(super) fn check_page(bytes: u64) -> Result<()> {
    at_most("a Parquet page", bytes, MAX_PAGE_BYTES)
}

/// The crate unpacks all the lengths of a page's delta-encoded texts at once. DELTA_BYTE_ARRAY has
/// two lists of them, for prefixes and suffixes. Neither can be longer than the page's `items`.
pub(super) fn check_lengths(encoding: Encoding, mut values: &[u8], items: u32) -> Result<()> {
    let lists = match encoding {
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => 0,
    };
    for _ in 0..lists {
        let mut number = || varint::read(&mut values).ok_or_else(ends_early);
        let (block, miniblocks, count) = (number()?, number()?, number()?);
        if count > items.into() {
            return refuse("a page has more lengths than texts");
        } else if count > MAX_DELTA_TEXTS {
            return refuse(format!(
                "a page passes the limit of {MAX_DELTA_TEXTS} delta-encoded texts"
            ));
        }
        skip_deltas(&mut values, block, miniblocks, count).ok_or_else(ends_early)?;
    }
    Ok(())
}

/// Passes over the rest of a DELTA_BINARY_PACKED list: its first number, and blocks of differences.
/// A block has its least difference, a width in bits for each miniblock, and the miniblocks.
fn skip_deltas(bytes: &mut &[u8], block: u64, miniblocks: u64, count: u64) -> Option<()> {
    let (per_miniblock, mut left) = (block.checked_div(miniblocks)?, count.saturating_sub(1));
    varint::read(bytes)?;
    while left > 0 {
        varint::read(bytes)?;
        let widths = bytes.split_off(..usize::try_from(miniblocks).ok()?)?;
        // The last block has widths even for the miniblocks that it does not need.
        for &width in widths {
            if left > 0 {
                let length = per_miniblock.checked_mul(width.into())? / 8;
                bytes.split_off(..usize::try_from(length).ok()?)?;
                left = left.saturating_sub(per_miniblock);
            }
        }
    }
    Some(())
}

fn at_most(what: &'static str, bytes: u64, limit: usize) -> Result<()> {
    match bytes <= limit as u64 {
        true => Ok(()),
        false => Err(OverLimit::error(what, limit).into()),
    }
}

/// The footer, or `None` if the file does not end with one.
pub(super) fn footer(file: &File) -> Result<Option<ParquetMetaData>> {
    let Some(end) = file.len().checked_sub(8) else {
        return Ok(None);
    };
    let tail = file.get_bytes(end, 8)?;
    let length = u32::from_le_bytes([tail[0], tail[1], tail[2], tail[3]]).into();
    if !tail.ends_with(MAGIC) || length > end {
        return Ok(None);
    }
    at_most("the Parquet footer", length, MAX_FOOTER_BYTES)?;
    let footer = file.get_bytes(end - length, length as usize)?;
    let Some(nodes) = schema_nodes(&footer) else {
        return refuse("the footer does not begin with a schema");
    };
    // Only decoding finds where the schema ends, so it is tried on as many bytes as are allowed.
    let is_too_long = |start| ParquetMetaDataReader::decode_schema(start).is_err();
    if nodes > MAX_SCHEMA_NODES || footer.get(..MAX_SCHEMA_BYTES).is_some_and(is_too_long) {
        return refuse(format!(
            "the schema is damaged, or passes the limit of {MAX_SCHEMA_NODES} fields or {} KiB",
            MAX_SCHEMA_BYTES >> 10
        ));
    }
    ParquetMetaDataReader::decode_metadata(&footer).map(Some)
}

/// A footer begins with the format's version and the list of schema nodes.
fn schema_nodes(mut footer: &[u8]) -> Option<u64> {
    footer = footer.strip_prefix(&[NEXT_INTEGER])?;
    varint::read(&mut footer)?;
    match footer {
        [NEXT_LIST, LONG_LIST..=u8::MAX, rest @ ..] => varint::read(&mut &rest[..]),
        [NEXT_LIST, short, ..] => Some((short >> 4).into()),
        _ => None,
    }
}

/// A file whose pages are refused if they claim to be too large. Threads can share it, since reading
/// does not move its position.
pub(super) struct PageSource(pub File);

impl Length for PageSource {
    fn len(&self) -> u64 {
        self.0.len()
    }
}

impl ChunkReader for PageSource {
    type T = BufReader<Cursor<File>>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::new(Cursor::new_pos(self.0.try_clone()?, start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        check_page(length as u64)?;
        if length as u64 > self.len().saturating_sub(start) {
            return Err(ends_early());
        }
        let mut bytes = vec![0; length];
        self.0.read_exact_at(start, &mut bytes)?;
        Ok(bytes.into())
    }
}
