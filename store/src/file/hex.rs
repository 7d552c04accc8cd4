//! Packs long runs of hexadecimal digits, two to a byte.
//!
//! Hashes and request ids are much of a crawl's text. Deflate is at its slowest on them, and does
//! not quite halve them. Packed, they need no compression at all.

use std::borrow::Cow;

use super::MAX_BLOCK_BYTES;
use super::decode::{MALFORMED, bounded};
use crate::error::Damage;
use crate::varint;

const SHORTEST_RUN: usize = 14;
const LONGEST_RUN: usize = 254;
const RECENT_BITS: u32 = 12;
const ONES: u64 = u64::MAX / 255;
/// Among the digits, only the letters have this bit.
const LETTER_BIT: u64 = 0x40;

/// Bytes in two parts, which [`unpack`] takes end to end.
#[derive(Default)]
pub(super) struct Packed {
    /// The number of packed bytes, and those bytes.
    pub digits: Vec<u8>,
    /// For each run, its distance from the one before and its packed length. Then all other bytes.
    pub rest: Vec<u8>,
}

/// Packs the runs that begin at `from` or later.
pub(super) fn pack(bytes: &[u8], from: usize) -> Packed {
    let (mut digits, mut runs, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    let mut recent = Vec::new();
    let (mut at, mut last_end, mut floor) = (from, 0, from);
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        if !is_hex_word(u64::from_le_bytes(*word)) {
            at += word.len();
            continue;
        }
        let before = bytes[floor..at].iter().rev().take(7);
        let start = at - before.take_while(is_hex).count();
        let longest = &bytes[start..bytes.len().min(start + LONGEST_RUN)];
        let run = &longest[..leading_digits(longest) / 2 * 2];
        (at, floor) = (start + run.len(), start + run.len());
        if run.len() < SHORTEST_RUN || is_repeat(run, &mut recent) {
            continue;
        }
        varint::write(&mut runs, (start - last_end) as u64);
        runs.push((run.len() / 2) as u8);
        kept.push(&bytes[last_end..start]);
        let end = digits.len() + run.len() / 2;
        let (words, rest) = run.as_chunks();
        for &word in words {
            digits.extend_from_slice(&pack_word(word));
        }
        // The last word overlaps the one before, unless the run is a whole number of words.
        if let Some(&word) = run.last_chunk().filter(|_| !rest.is_empty()) {
            digits.truncate(end - 4);
            digits.extend_from_slice(&pack_word(word));
        }
        last_end = at;
    }
    let mut packed = Packed::default();
    varint::write(&mut packed.digits, digits.len() as u64);
    packed.digits.extend_from_slice(&digits);
    packed.rest = runs;
    packed.rest.reserve(bytes.len() - 2 * digits.len());
    for part in kept.into_iter().chain([&bytes[last_end..]]) {
        packed.rest.extend_from_slice(part);
    }
    packed
}

/// Whether a recent run began in the same way. Deflate does better on those.
fn is_repeat(run: &[u8], recent: &mut Vec<u64>) -> bool {
    recent.resize(1 << RECENT_BITS, 0);
    let start = run.first_chunk().map_or(0, |it| u64::from_le_bytes(*it));
    let slot = start.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT_BITS);
    std::mem::replace(&mut recent[slot as usize], start) == start
}

#[inline]
fn is_hex(byte: &&u8) -> bool {
    (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b'a') < 6)
}

/// Whether all eight bytes are digits, and one at least is a letter. Decimal numbers are not worth
/// packing.
#[inline]
fn is_hex_word(word: u64) -> bool {
    (other_bytes(word) == 0) & (word & (ONES * LETTER_BIT) != 0)
}

/// The high bit of the first byte that is not a digit, and perhaps of later bytes.
#[inline]
fn other_bytes(word: u64) -> u64 {
    // Adding to an ASCII byte sets its high bit if it is at least the bound.
    let at_least = |bound: u8| word.wrapping_add(ONES * u64::from(0x80 - bound));
    let decimal = at_least(b'0') & !at_least(b'9' + 1);
    let letters = at_least(b'a') & !at_least(b'f' + 1);
    (!(decimal | letters) | word) & (ONES * 0x80)
}

#[inline]
fn leading_digits(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks();
    for (number, &word) in words.iter().enumerate() {
        if let others @ 1.. = other_bytes(u64::from_le_bytes(word)) {
            return 8 * number + others.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(is_hex).count()
}

#[inline]
fn pack_word(digits: [u8; 8]) -> [u8; 4] {
    let word = u64::from_be_bytes(digits);
    let values = (word & (ONES * 15)) + 9 * ((word / LETTER_BIT) & ONES);
    let pairs = (values | values >> 4) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
    ((fours | fours >> 16) as u32).to_be_bytes()
}

#[inline]
fn digit(value: u8) -> u8 {
    value + if value < 10 { b'0' } else { b'a' - 10 }
}

/// A buffer, and the offset in it of the bytes that [`pack`] was given. They are not copied if none
/// was packed.
pub(super) fn unpack(packed: Cow<'_, [u8]>) -> Result<(Cow<'_, [u8]>, usize), Damage> {
    let mut input = &packed[..];
    let length = bounded(&mut input, MAX_BLOCK_BYTES / 2)?;
    let mut digits = input.split_off(..length).ok_or(MALFORMED)?;
    if digits.is_empty() {
        let start = packed.len() - input.len();
        return Ok((packed, start));
    }
    let mut runs = Vec::new();
    while !digits.is_empty() {
        let distance = bounded(&mut input, usize::MAX)?;
        let length = *input
            .split_off_first()
            .filter(|&&it| it > 0)
            .ok_or(MALFORMED)?;
        let run = digits.split_off(..length.into()).ok_or(MALFORMED)?;
        runs.push((distance, run));
    }
    let mut bytes = Vec::with_capacity(input.len() + 2 * length);
    for (distance, run) in runs {
        bytes.extend_from_slice(input.split_off(..distance).ok_or(MALFORMED)?);
        let pair = |&byte: &u8| [digit(byte >> 4), digit(byte & 15)];
        let start = bytes.len();
        bytes.resize(start + 2 * run.len(), 0);
        for (out, byte) in bytes[start..].as_chunks_mut().0.iter_mut().zip(run) {
            *out = pair(byte);
        }
    }
    bytes.extend_from_slice(input);
    Ok((bytes.into(), 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut packed_digits = 0;
        for _ in 0..2000 {
            let one_in = random.usize(1..400);
            let mut byte = || match random.usize(..one_in) {
                0 => random.u8(..),
                _ => digit(random.u8(..16)),
            };
            let bytes = Vec::from_iter((0..one_in * 2).map(|_| byte()));
            let packed = pack(&bytes, one_in / 8);
            packed_digits += packed.digits.len() - 1;
            let (unpacked, start) = unpack([packed.digits, packed.rest].concat().into()).unwrap();
            assert_eq!(unpacked[start..], bytes);
        }
        assert!(packed_digits > 100_000);
    }
}
