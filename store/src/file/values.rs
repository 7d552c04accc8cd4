//! A column's dictionary: its distinct values, and their bytes in a file.

use std::borrow::Cow;

use super::decode::{MALFORMED, bounded};
use super::hex::{self, Packed};
use super::{Cell, MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS, date};
use crate::error::Damage;
use crate::varint;

/// The first byte of a dictionary whose values may be in any order.
const TYPED: u8 = 0;
/// The first byte of a dictionary whose values leave out what they share with the one before.
const SORTED: u8 = 1;

/// In a typed dictionary, each value has one of these tags, or else [`TEXT`] plus its length.
const DATE: usize = 0;
const NUMBER: usize = 1;
const TEXT: usize = 2;

/// Less text than this is compressed together with that of other columns, and is not packed.
const PACKED_FROM: usize = 2 << 10;

/// The distinct values of one field in one block. Their codes count from 1, which leaves 0 for a
/// record without the field.
#[derive(Debug)]
pub struct Values {
    bytes: Vec<u8>,
    /// The value with code `c` is from `ends[c - 1]` to `ends[c]`.
    ends: Vec<u32>,
}

/// Why a header's value does not read just as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Irregular {
    /// It has several lines, which are whole.
    Lines,
    /// The source cut one of its lines short.
    Truncated,
}

impl Default for Values {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Values {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut all = Self::default();
        for value in values {
            all.push(value.as_ref());
        }
        all
    }
}

impl Values {
    /// No values, and room for this many bytes of them.
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(bytes),
            ends: vec![0],
        }
    }

    /// The number of values, which is also the highest code.
    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    /// Whether there is no value.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value with this code, which is not 0. For a header, it is a [`Cell`](crate::Cell).
    #[inline]
    pub fn get(&self, code: u16) -> &[u8] {
        self.at(usize::from(code) - 1)
    }

    /// The value at this place, counting from 0.
    #[inline]
    pub fn at(&self, index: usize) -> &[u8] {
        &self.bytes[self.ends[index] as usize..self.ends[index + 1] as usize]
    }

    /// The values, from code 1 up.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        let value = |ends: &[u32]| &self.bytes[ends[0] as usize..ends[1] as usize];
        self.ends.windows(2).map(value)
    }

    /// By code: how a header's value differs from its stored bytes. It is empty if none does.
    pub fn irregular(&self) -> Vec<Option<Irregular>> {
        let at_end = |value| Cell(value).only_line().1.then_some(Irregular::Truncated);
        let mut all = vec![None];
        all.extend(self.iter().map(at_end));
        let (start, mut code) = (self.ends[0] as usize, 1);
        for at in memchr::memchr_iter(b'\n', &self.bytes[start..]).map(|at| start + at) {
            while self.ends[code] as usize <= at {
                code += 1;
            }
            let before = &self.bytes[self.ends[code - 1] as usize..at];
            all[code] = at_end(before).or(all[code]).or(Some(Irregular::Lines));
        }
        if all.iter().all(Option::is_none) {
            all.clear();
        }
        all
    }

    /// The memory that the values take, in bytes.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    /// Adds a value.
    #[inline]
    pub fn push(&mut self, value: &[u8]) {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u32);
    }

    /// Reads the `count` values that are all of `input`.
    pub(super) fn decode(input: Cow<'_, [u8]>, count: usize) -> Result<Self, Damage> {
        let (bytes, start) = hex::unpack(input)?;
        match bytes.get(start) {
            _ if count > MAX_BLOCK_RECORDS => Err(MALFORMED),
            Some(&TYPED) => Self::read_typed(bytes, start + 1, count),
            Some(&SORTED) => {
                let mut input = &bytes[start + 1..];
                let values = Self::read_sorted(&mut input, count)?;
                input.is_empty().then_some(values).ok_or(MALFORMED)
            }
            _ => Err(MALFORMED),
        }
    }

    fn read_typed(bytes: Cow<'_, [u8]>, start: usize, count: usize) -> Result<Self, Damage> {
        let (mut input, mut tags) = (&bytes[start..], Vec::with_capacity(count));
        let (mut numbers, mut text_length) = (0, 0);
        for _ in 0..count {
            let tag = bounded(&mut input, MAX_BLOCK_BYTES)?;
            numbers += usize::from(tag < TEXT);
            text_length += tag.saturating_sub(TEXT);
            tags.push(tag);
        }
        let planes = input.split_off(..4 * numbers).ok_or(MALFORMED)?;
        let mut text = Some(input)
            .filter(|text| text.len() == text_length)
            .ok_or(MALFORMED)?;
        if numbers == 0 {
            // The texts stay where they are, after the tags.
            let mut ends = vec![(bytes.len() - text_length) as u32];
            let mut end = ends[0];
            ends.extend(tags.into_iter().map(|tag| {
                end += (tag - TEXT) as u32;
                end
            }));
            let bytes = bytes.into_owned();
            return Ok(Self { bytes, ends });
        }
        let number = |at: usize| {
            (0..4).fold(0, |all, plane| {
                all | u32::from(planes[plane * numbers + at]) << (8 * plane)
            })
        };
        let mut values = Self::default();
        values.ends.reserve(count);
        values.bytes.reserve(text_length + 29 * numbers);
        // Texts that follow each other are copied together.
        let (mut next, mut waiting) = (0, 0);
        for tag in tags {
            if tag >= TEXT {
                waiting += tag - TEXT;
                values.ends.push((values.bytes.len() + waiting) as u32);
                continue;
            }
            if waiting > 0 {
                let texts = text.split_off(..std::mem::take(&mut waiting));
                values.bytes.extend_from_slice(texts.ok_or(MALFORMED)?);
            }
            match tag {
                DATE => values.push(&date::format(number(next))),
                _ => values.push(itoa::Buffer::new().format(number(next)).as_bytes()),
            }
            next += 1;
        }
        values.bytes.extend_from_slice(text);
        Ok(values)
    }

    pub(super) fn read_sorted(input: &mut &[u8], count: usize) -> Result<Self, Damage> {
        let mut values = Self::default();
        let mut lengths = Vec::with_capacity(count);
        let (mut end, mut previous_length) = (0, 0);
        for _ in 0..count {
            let shared = bounded(input, previous_length.min(MAX_BLOCK_BYTES - end))?;
            let own = bounded(input, MAX_BLOCK_BYTES - end - shared)?;
            previous_length = shared + own;
            end += previous_length;
            values.ends.push(end as u32);
            lengths.push((shared, own));
        }
        values.bytes.reserve(end);
        let mut previous = 0;
        for (shared, own) in lengths {
            let start = values.bytes.len();
            values.bytes.extend_from_within(previous..previous + shared);
            let own = input.split_off(..own).ok_or(MALFORMED)?;
            values.bytes.extend_from_slice(own);
            previous = start;
        }
        Ok(values)
    }
}

/// The bytes of values in any order. Dates and decimal numbers take four bytes each.
pub(super) fn encode_typed<'a>(values: impl Iterator<Item = &'a [u8]>) -> Packed {
    let mut out = vec![TYPED];
    let (mut texts, mut numbers) = (Vec::new(), Vec::new());
    for value in values {
        let typed = date::parse(value).map(|time| (DATE, time));
        match typed.or_else(|| Some((NUMBER, plain_number(value)?))) {
            Some((tag, number)) => {
                out.push(tag as u8);
                numbers.push(number);
            }
            None => {
                varint::write(&mut out, (TEXT + value.len()) as u64);
                texts.push(value);
            }
        }
    }
    // The high bytes are much alike, and compress well when they are next to each other.
    for shift in [0, 8, 16, 24] {
        out.extend(numbers.iter().map(|number| (number >> shift) as u8));
    }
    with_texts(out, &texts)
}

/// The bytes of values that are in ascending order.
pub(super) fn encode_sorted<'a>(values: impl Iterator<Item = &'a [u8]>) -> Packed {
    let mut out = vec![SORTED];
    let (mut previous, mut suffixes) = (&[][..], Vec::new());
    for value in values {
        let shared = shared_prefix(previous, value);
        varint::write(&mut out, shared as u64);
        varint::write(&mut out, (value.len() - shared) as u64);
        suffixes.push(&value[shared..]);
        previous = value;
    }
    with_texts(out, &suffixes)
}

fn with_texts(mut out: Vec<u8>, texts: &[&[u8]]) -> Packed {
    let start = out.len();
    out.reserve(texts.iter().map(|text| text.len()).sum());
    for text in texts {
        out.extend_from_slice(text);
    }
    let is_worth_packing = out.len() - start >= PACKED_FROM;
    hex::pack(&out, if is_worth_packing { start } else { out.len() })
}

/// The number that is spelt exactly so: with no sign, and no leading zero.
#[inline]
fn plain_number(text: &[u8]) -> Option<u32> {
    if !matches!(text, [b'0'] | [b'1'..=b'9', ..]) {
        return None;
    }
    text.iter().try_fold(0_u32, |number, &byte| {
        number
            .checked_mul(10)?
            .checked_add(char::from(byte).to_digit(10)?)
    })
}

#[inline]
pub(super) fn shared_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let mut whole = 0;
    for (&a, &b) in words {
        let difference = u64::from_le_bytes(a) ^ u64::from_le_bytes(b);
        if difference != 0 {
            return whole + difference.trailing_zeros() as usize / 8;
        }
        whole += 8;
    }
    let bytes = a[whole..].iter().zip(&b[whole..]);
    whole + bytes.take_while(|(a, b)| a == b).count()
}
