//! Memory for the large buffers of a selection.
//!
//! A selection writes hundreds of megabytes once. With pages of 4 KiB, the page faults take longer than
//! all else, and one block's buffers are too small for huge pages. So they are cut from larger chunks.

use std::sync::Mutex;

use arrow_buffer::Buffer;
use bytemuck::Pod;
use bytes::BytesMut;

use crate::task::lock;

/// Above 32 MiB glibc always uses `mmap`, whose pages are already zero.
const CHUNK_BYTES: usize = 33 << 20;
/// A small selection, or a small buffer, is not worth keeping a chunk alive for.
const SMALL_BYTES: usize = 128 << 10;
/// What Arrow recommends.
const ALIGNMENT: usize = 64;

/// What is left of the current chunk. A chunk is freed with the last of its buffers.
#[derive(Default)]
pub struct Arena(Mutex<BytesMut>);

impl Arena {
    /// A buffer of `length` values, which are zero until `fill` sets them.
    pub fn buffer<T: Pod>(&self, length: usize, fill: impl FnOnce(&mut [T])) -> Buffer {
        let size = length * size_of::<T>();
        let mut bytes = self.take(size + ALIGNMENT);
        let start = bytes.as_ptr().align_offset(ALIGNMENT);
        fill(bytemuck::cast_slice_mut(&mut bytes[start..start + size]));
        Buffer::from(bytes.freeze()).slice_with_length(start, size)
    }

    fn take(&self, size: usize) -> BytesMut {
        if size < SMALL_BYTES {
            return BytesMut::zeroed(size);
        }
        let mut rest = lock(&self.0);
        if rest.len() < size {
            *rest = BytesMut::zeroed(size.max(CHUNK_BYTES));
            headcount_store::prefer_huge_pages(&mut rest);
        }
        rest.split_to(size)
    }
}
