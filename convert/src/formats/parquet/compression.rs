//! Decompresses pages into buffers that are used again, and holds them to the limit on a page.
//!
//! The `parquet` crate trusts the size in a page's header, or ignores it for gzip. It also takes a
//! new buffer for each page and fills it with zeros. For Snappy pages of tens of megabytes, as DuckDB
//! writes them, that is an eighth of a conversion.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use headcount_store::gzip;
use parquet::basic::Compression;
use parquet::column::page::Page;
use parquet::errors::Result;

use super::limits::{MAX_PAGE_BYTES, check_page, ends_early};
use crate::buffer_pool::BufferPool;

pub(super) type PageBuffers = Arc<BufferPool<Vec<u8>>>;

/// Fills a buffer with a page's levels, and then with its decompressed values.
pub(super) type Codec = fn(levels: &[u8], values: &[u8], buffer: &mut Vec<u8>) -> Result<()>;

/// `None` if there is no compression, or one that the `parquet` crate will refuse.
pub(super) fn codec(compression: Compression) -> Option<Codec> {
    Some(match compression {
        Compression::SNAPPY => decompress_snappy,
        Compression::GZIP(_) => {
            |levels, values, buffer| read_page(levels.chain(gzip::Decoder::new(values)), buffer)
        }
        Compression::ZSTD(_) => |levels, values, buffer| {
            read_page(levels.chain(zstd::Decoder::with_buffer(values)?), buffer)
        },
        _ => return None,
    })
}

/// Decompresses a page that the `parquet` crate has read as if it were not compressed.
pub(super) fn decompress(mut page: Page, codec: Codec, pool: &PageBuffers) -> Result<Page> {
    let (bytes, levels) = match &mut page {
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        Page::DataPageV2 {
            is_compressed: false,
            ..
        } => return Ok(page),
        // Its levels come first, and are never compressed.
        Page::DataPageV2 {
            buf,
            rep_levels_byte_len,
            def_levels_byte_len,
            ..
        } => (
            buf,
            rep_levels_byte_len.saturating_add(*def_levels_byte_len),
        ),
    };
    let (levels, compressed) = (bytes.split_at_checked(levels as usize)).ok_or_else(ends_early)?;
    // A page that has only nulls may have nothing after its levels.
    if compressed.is_empty() {
        return Ok(page);
    }
    let mut buffer = pool.take();
    codec(levels, compressed, &mut buffer)?;
    *bytes = Bytes::from_owner(Borrowed(buffer, Arc::clone(pool)));
    Ok(page)
}

fn decompress_snappy(levels: &[u8], compressed: &[u8], buffer: &mut Vec<u8>) -> Result<()> {
    let length = (levels.len()).saturating_add(snap::raw::decompress_len(compressed)?);
    check_page(length as u64)?;
    buffer.reserve_exact(length.saturating_sub(buffer.len()));
    buffer.resize(length, 0);
    buffer[..levels.len()].copy_from_slice(levels);
    snap::raw::Decoder::new().decompress(compressed, &mut buffer[levels.len()..])?;
    Ok(())
}

fn read_page(page: impl Read, buffer: &mut Vec<u8>) -> Result<()> {
    buffer.clear();
    page.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(buffer)?;
    check_page(buffer.len() as u64)
}

/// A buffer that goes back to its pool when the page is done with.
struct Borrowed(Vec<u8>, PageBuffers);

impl AsRef<[u8]> for Borrowed {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let bytes = self.0.capacity();
        self.1.give(std::mem::take(&mut self.0), bytes);
    }
}
