//! One gzip member (RFC 1952). An extra field holds its length, so that members can be walked
//! without inflating, and a CRC of its deflated bytes, so that no flipped bit goes unnoticed.

use std::cell::RefCell;

use crc32fast::hash as crc32;
use libdeflater::{CompressionLvl, Compressor, Decompressor};

use crate::error::Damage;

/// Deflate, with an extra field, no time, an unknown system; then the subfield `hc` of 8 bytes.
const SIGNATURE: &[u8; 16] = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x0c\0hc\x08\0";
/// The bytes that [`length`] needs.
pub const HEAD_LENGTH: usize = SIGNATURE.len() + 8;
const TAIL_LENGTH: usize = 8;
const STORED_BLOCK_HEAD: usize = 5;

/// How hard to compress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Not at all, so that reading is only a copy.
    Stored,
    /// As fast as possible.
    Fast,
    /// Several times more slowly, for a little less space.
    Small,
}

thread_local! {
    static FAST: RefCell<Compressor> = compressor(1);
    static SMALL: RefCell<Compressor> = compressor(6);
    static DECOMPRESSOR: RefCell<Decompressor> = Decompressor::new().into();
}

fn compressor(level: i32) -> RefCell<Compressor> {
    Compressor::new(CompressionLvl::new(level).unwrap_or_default()).into()
}

/// The length of a [stored](Level::Stored) member whose payload is shorter than 64 KiB.
pub(crate) const fn stored_length(payload: usize) -> u64 {
    (HEAD_LENGTH + STORED_BLOCK_HEAD + payload + TAIL_LENGTH) as u64
}

/// Appends a member.
pub fn write(out: &mut Vec<u8>, payload: &[u8], level: Level) {
    write_in_parts(out, &[], payload, level);
}

/// Appends a member whose payload is `stored`, which is not worth compressing, and then `payload`.
pub(crate) fn write_in_parts(out: &mut Vec<u8>, stored: &[u8], payload: &[u8], level: Level) {
    let start = out.len();
    out.extend_from_slice(SIGNATURE);
    out.extend_from_slice(&[0; 8]);
    if !stored.is_empty() {
        store(out, stored, false);
    }
    match level {
        Level::Stored => store(out, payload, true),
        Level::Fast => FAST.with_borrow_mut(|fast| deflate(out, payload, fast)),
        Level::Small => SMALL.with_borrow_mut(|small| deflate(out, payload, small)),
    }
    let deflated_crc = crc32(&out[start + HEAD_LENGTH..]);
    let mut crc = crc32fast::Hasher::new();
    crc.update(stored);
    crc.update(payload);
    out.extend_from_slice(&pair(crc.finalize(), (stored.len() + payload.len()) as u32));
    let length = (out.len() - start) as u32;
    out[start + SIGNATURE.len()..][..8].copy_from_slice(&pair(length, deflated_crc));
}

fn deflate(out: &mut Vec<u8>, payload: &[u8], compressor: &mut Compressor) {
    let start = out.len();
    out.resize(start + compressor.deflate_compress_bound(payload.len()), 0);
    let length = compressor.deflate_compress(payload, &mut out[start..]);
    out.truncate(start + length.expect("the bound leaves enough room"));
}

/// Writes uncompressed deflate blocks (RFC 1951 §3.2.4).
fn store(out: &mut Vec<u8>, mut payload: &[u8], ends_stream: bool) {
    loop {
        let block;
        (block, payload) = payload.split_at(payload.len().min(u16::MAX.into()));
        let length = block.len() as u16;
        out.push((ends_stream && payload.is_empty()).into());
        out.extend_from_slice([length, !length].map(u16::to_le_bytes).as_flattened());
        out.extend_from_slice(block);
        if payload.is_empty() {
            return;
        }
    }
}

/// The length of the member that begins with `head`.
pub fn length(head: &[u8]) -> Result<u32, Damage> {
    extra_field(head).map(|(length, _)| length)
}

/// Checks a whole member and inflates it, if its payload is no larger than `limit`.
pub fn read(member: &[u8], limit: usize) -> Result<Vec<u8>, Damage> {
    let (length, deflated_crc) = extra_field(member)?;
    let (deflated, tail) = member[HEAD_LENGTH..]
        .split_last_chunk()
        .filter(|_| length as usize == member.len())
        .ok_or(Damage("a part has the wrong length"))?;
    let (payload_crc, size) = unpair(tail);
    let wrong_checksum = Damage("a checksum does not match");
    if crc32(deflated) != deflated_crc {
        return Err(wrong_checksum);
    }
    if size as usize > limit {
        return Err(Damage("a part claims a size past the limit"));
    }
    let mut payload = vec![0; size as usize];
    let inflated = DECOMPRESSOR
        .with_borrow_mut(|decompressor| decompressor.deflate_decompress(deflated, &mut payload));
    if inflated != Ok(payload.len()) || crc32(&payload) != payload_crc {
        return Err(wrong_checksum);
    }
    Ok(payload)
}

fn extra_field(member: &[u8]) -> Result<(u32, u32), Damage> {
    let extra = member.strip_prefix(SIGNATURE).and_then(<[u8]>::first_chunk);
    extra.map(unpair).ok_or(Damage("a part has a wrong header"))
}

fn pair(first: u32, second: u32) -> [u8; 8] {
    (u64::from(second) << 32 | u64::from(first)).to_le_bytes()
}

fn unpair(bytes: &[u8; 8]) -> (u32, u32) {
    let both = u64::from_le_bytes(*bytes);
    (both as u32, (both >> 32) as u32)
}
