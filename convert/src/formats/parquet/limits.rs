//! The `parquet` crate allocates and recurses as far as a file tells it to. These checks come first.

use std::fs::File;
use std::io::{BufRead, BufReader};

use bytes::Bytes;
use headcount_store::varint;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};

use super::schema::MAGIC;
use crate::error::OverLimit;
use crate::formats::json::MAX_HEADERS;

/// How many rows are decoded at a time.
pub(super) const ROWS: usize = 512;
/// DuckDB, whose pages are the largest, stops at 100 MB.
const MAX_PAGE_BYTES: usize = 128 << 20;
const MAX_FOOTER_BYTES: usize = 64 << 20;
const MAX_SCHEMA_NODES: u64 = 1000;
const MAX_DICTIONARY: usize = 4 << 20;
/// Thrift's marks for the next field being a 32-bit integer or a list, and for a long list.
const NEXT_INTEGER: u8 = 0x15;
const NEXT_LIST: u8 = 0x19;
const LONG_LIST: u8 = 0xf0;

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(ParquetError::General(cause.into()))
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
    match schema_nodes(&footer) {
        Some(..=MAX_SCHEMA_NODES) => ParquetMetaDataReader::decode_metadata(&footer).map(Some),
        Some(_) => refuse(format!(
            "the schema passes the limit of {MAX_SCHEMA_NODES} fields"
        )),
        None => refuse("the footer does not begin with a schema"),
    }
}

/// A footer begins with the format's version and the list of schema nodes.
fn schema_nodes(mut footer: &[u8]) -> Option<u64> {
    integer_field(&mut footer)?;
    match footer {
        [NEXT_LIST, LONG_LIST..=u8::MAX, rest @ ..] => varint::read(&mut &rest[..]),
        [NEXT_LIST, short, ..] => Some((short >> 4).into()),
        _ => None,
    }
}

fn integer_field(bytes: &mut &[u8]) -> Option<u64> {
    *bytes = bytes.strip_prefix(&[NEXT_INTEGER])?;
    varint::read(bytes).map(|zigzag| zigzag >> 1)
}

/// A file whose pages are refused if they claim to be too large.
pub(super) struct PageSource(pub File);

impl Length for PageSource {
    fn len(&self) -> u64 {
        self.0.len()
    }
}

impl ChunkReader for PageSource {
    type T = BufReader<File>;

    /// Called at the start of each page's header, which begins with its type and size.
    fn get_read(&self, start: u64) -> Result<Self::T> {
        let mut reader = self.0.get_read(start)?;
        let mut header = reader.fill_buf()?;
        if let Some(size) = integer_field(&mut header).and_then(|_| integer_field(&mut header)) {
            at_most("a Parquet page", size, MAX_PAGE_BYTES)?;
        }
        Ok(reader)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        at_most("a Parquet page", length as u64, MAX_PAGE_BYTES)?;
        self.0.get_bytes(start, length)
    }
}

/// Pages, as long as no [`ROWS`] rows in them hold too much.
pub(super) struct LimitedPages<P> {
    pages: P,
    is_list: bool,
    recent: Recent,
}

/// What has been seen since the count of rows last reached [`ROWS`].
#[derive(Default)]
struct Recent {
    rows: usize,
    further_items: usize,
    bytes: usize,
}

impl<P: PageReader> LimitedPages<P> {
    pub fn new(pages: P, is_list: bool) -> Self {
        let recent = Recent::default();
        Self {
            pages,
            is_list,
            recent,
        }
    }

    fn check(&mut self, page: &Page) -> Result<()> {
        let (bytes, values) = (&page.buffer()[..], page.num_values() as usize);
        let levels = match page {
            // Each entry takes four bytes or more.
            Page::DictionaryPage { .. } if values <= (bytes.len() / 4).min(MAX_DICTIONARY) => {
                return Ok(());
            }
            Page::DictionaryPage { .. } => return refuse("a dictionary has too many entries"),
            Page::DataPage { .. } => bytes.get(4..).unwrap_or_default(),
            Page::DataPageV2 { .. } => bytes,
        };
        self.recent.bytes += bytes.len();
        at_most(
            "a run of Parquet pages",
            self.recent.bytes as u64,
            2 * MAX_PAGE_BYTES,
        )?;
        match self.is_list {
            true => self.count_items(levels, values),
            false => self.recent.add(values, 0),
        }
    }

    /// Walks the repetition levels, in which 0 begins a row and 1 continues its list. They are
    /// runs of one level, and runs of bytes that hold eight.
    fn count_items(&mut self, mut levels: &[u8], mut left: usize) -> Result<()> {
        while left > 0 {
            let (Some(run), Some(&first)) = (varint::read(&mut levels), levels.first()) else {
                return refuse("a page ends early");
            };
            let length = usize::try_from(run >> 1).unwrap_or(usize::MAX);
            let (bytes, count) = match run & 1 {
                0 => (1, length.min(left)),
                _ => (length.min(levels.len()), length.saturating_mul(8).min(left)),
            };
            match (run & 1, first) {
                (0, 0) => self.recent.add(count, 0)?,
                (0, _) => self.recent.add(0, count)?,
                _ => levels[..bytes].iter().try_for_each(|byte| {
                    self.recent
                        .add(byte.count_zeros() as usize, byte.count_ones() as usize)
                })?,
            }
            (levels, left) = (&levels[bytes..], left - count);
        }
        Ok(())
    }
}

impl Recent {
    #[inline]
    fn add(&mut self, rows: usize, further_items: usize) -> Result<()> {
        self.rows += rows;
        self.further_items += further_items;
        if self.further_items > MAX_HEADERS {
            return refuse(format!(
                "{ROWS} rows pass the limit of {MAX_HEADERS} headers"
            ));
        }
        if self.rows >= ROWS {
            *self = Self::default();
        }
        Ok(())
    }
}

impl<P: PageReader> PageReader for LimitedPages<P> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let page = self.pages.get_next_page()?;
        page.map(|page| self.check(&page).map(|()| page))
            .transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}

impl<P: PageReader> Iterator for LimitedPages<P> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
