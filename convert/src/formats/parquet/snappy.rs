//! Decompresses Snappy pages into buffers that are used again.
//!
//! The `parquet` crate takes a new buffer for each page and fills it with zeros. For pages of tens
//! of megabytes, as DuckDB writes them, that is an eighth of a conversion.

use std::sync::Arc;

use bytes::Bytes;
use parquet::column::page::Page;
use parquet::errors::Result;

use super::limits::{check_page, ends_early};
use crate::buffer_pool::BufferPool;

pub(super) type PageBuffers = Arc<BufferPool<Vec<u8>>>;

/// Decompresses a page that the `parquet` crate has read as if it were not compressed.
pub(super) fn decompress(mut page: Page, pool: &PageBuffers) -> Result<Page> {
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
    let length = (levels.len()).saturating_add(snap::raw::decompress_len(compressed)?);
    check_page(length as u64)?;
    let mut buffer = pool.take();
    buffer.reserve_exact(length.saturating_sub(buffer.len()));
    buffer.resize(length, 0);
    buffer[..levels.len()].copy_from_slice(levels);
    snap::raw::Decoder::new().decompress(compressed, &mut buffer[levels.len()..])?;
    *bytes = Bytes::from_owner(Borrowed(buffer, Arc::clone(pool)));
    Ok(page)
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
