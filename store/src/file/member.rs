//! One gzip member (RFC 1952). An extra field holds its length, so that members can be walked
//! without inflating, and a CRC of its deflated bytes, so that no flipped bit goes unnoticed.

use std::cell::RefCell;

use crc32fast::hash as crc32;
use sirocco::Format;
use sirocco::deflate::{Encoder, Flush, Level};
use sirocco::inflate::Decoder;

use crate::error::Damage;

/// Deflate, with an extra field, no time, an unknown system; then the subfield `hc` of 8 bytes.
const SIGNATURE: &[u8; 16] = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x0c\0hc\x08\0";
pub(super) const HEAD_LENGTH: usize = SIGNATURE.len() + 8;
const TAIL_LENGTH: usize = 8;
const STORED_BLOCK_HEAD: usize = 5;
const SMALL_INPUT: usize = 4 << 20;

thread_local! {
    static DECODER: RefCell<Decoder> = const { RefCell::new(Decoder::new(Format::Deflate)) };
}

pub(super) const fn stored_length(payload: usize) -> u64 {
    (HEAD_LENGTH + STORED_BLOCK_HEAD + payload + TAIL_LENGTH) as u64
}

/// Writes compressed members.
pub(super) struct Compressor(Encoder);

impl Compressor {
    /// For members made from about this many bytes of records. Searching harder saves little space
    /// for much time, so it is done only where that time is too short to notice.
    pub fn for_bytes(bytes: usize) -> Self {
        let level = if bytes < SMALL_INPUT {
            Level::new(4)
        } else {
            Level::FASTEST
        };
        Self(Encoder::new(Format::Deflate, level))
    }

    /// Appends a member, and returns its length.
    pub fn write(&mut self, out: &mut Vec<u8>, payload: &[u8]) -> u32 {
        frame(out, payload, |out| {
            let mut buffer = [0; 64 << 10];
            self.0.reset();
            loop {
                let step = self.0.compress(payload, &mut buffer, Flush::Finish);
                out.extend_from_slice(step.output);
                if step.done {
                    break;
                }
            }
        })
    }
}

/// A member of [`stored_length`] bytes, for a short payload.
pub(super) fn stored(payload: &[u8]) -> Vec<u8> {
    let mut member = Vec::new();
    frame(&mut member, payload, |out| {
        let length = payload.len() as u16;
        out.push(1);
        out.extend_from_slice([length, !length].map(u16::to_le_bytes).as_flattened());
        out.extend_from_slice(payload);
    });
    member
}

fn frame(out: &mut Vec<u8>, payload: &[u8], deflate: impl FnOnce(&mut Vec<u8>)) -> u32 {
    let start = out.len();
    out.extend_from_slice(SIGNATURE);
    out.extend_from_slice(&[0; 8]);
    deflate(out);
    let deflated_crc = crc32(&out[start + HEAD_LENGTH..]);
    out.extend_from_slice(&pair(crc32(payload), payload.len() as u32));
    let length = (out.len() - start) as u32;
    out[start + SIGNATURE.len()..][..8].copy_from_slice(&pair(length, deflated_crc));
    length
}

/// The length of the member that begins with `head`.
pub(super) fn length(head: &[u8]) -> Result<u32, Damage> {
    extra_field(head).map(|(length, _)| length)
}

/// Checks a whole member and inflates it, if its payload is no larger than `limit`.
pub(super) fn read(member: &[u8], limit: usize) -> Result<Vec<u8>, Damage> {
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
    let is_whole = DECODER.with_borrow_mut(|decoder| {
        decoder.reset();
        let step = decoder.decompress(deflated, &mut payload, true);
        step.is_ok_and(|step| step.done && step.output.len() == size as usize)
    });
    if !is_whole || crc32(&payload) != payload_crc {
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
