//! A column: its distinct values, and a code for each record that has the field.

use super::{MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS};
use crate::error::Damage;
use crate::{Dictionary, varint};

const MALFORMED: Damage = Damage("a column cannot be decoded");

/// How a column's values are ordered and written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    /// In order of first use. A first use has the code 0, so mostly new values cost no codes.
    FirstUse = 0,
    /// Sorted, each without the prefix that it shares with the one before.
    Sorted = 1,
}

#[derive(Debug, Default)]
pub(super) struct ColumnBuilder {
    values: Dictionary,
    ids: Vec<u16>,
}

impl ColumnBuilder {
    #[inline]
    pub fn push(&mut self, value: &[u8]) {
        self.ids.push(self.values.intern(value) as u16);
    }

    pub fn push_all(&mut self, values: &[&[u8]]) {
        self.values
            .intern_all(values, |id| self.ids.push(id as u16));
    }

    pub fn write(&self, layout: Layout, out: &mut Vec<u8>) {
        out.reserve(self.values.as_bytes().len() + 4 * self.values.len() + 2 * self.ids.len() + 8);
        out.push(layout as u8);
        varint::write(out, self.values.len() as u64);
        varint::write(out, self.ids.len() as u64);
        let codes = match layout {
            Layout::FirstUse => self.write_by_first_use(out),
            Layout::Sorted => self.write_sorted(out),
        };
        out.extend(codes.iter().map(|&code| code as u8));
        if self.values.len() > usize::from(u8::MAX) {
            out.extend(codes.iter().map(|&code| (code >> 8) as u8));
        }
    }

    fn write_by_first_use(&self, out: &mut Vec<u8>) -> Vec<u16> {
        for value in self.values.iter() {
            varint::write(out, value.len() as u64);
        }
        out.extend_from_slice(self.values.as_bytes());
        let mut used = 0;
        let code = |&id: &u16| {
            let new = id == used;
            used += u16::from(new);
            if new { 0 } else { id + 1 }
        };
        self.ids.iter().map(code).collect()
    }

    fn write_sorted(&self, out: &mut Vec<u8>) -> Vec<u16> {
        let mut sorted: Vec<(&[u8], u16)> = self.values.iter().zip(0..=u16::MAX).collect();
        sorted.sort_unstable_by_key(|&(value, _)| value);
        let mut codes = vec![0; sorted.len()];
        let mut previous: &[u8] = &[];
        for ((value, id), code) in sorted.iter_mut().zip(1..=u16::MAX) {
            codes[usize::from(*id)] = code;
            let shared = shared_prefix(previous, value);
            previous = value;
            *value = &value[shared..];
            varint::write(out, shared as u64);
            varint::write(out, value.len() as u64);
        }
        for (suffix, _) in sorted {
            out.extend_from_slice(suffix);
        }
        self.ids.iter().map(|&id| codes[usize::from(id)]).collect()
    }
}

fn shared_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let whole = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = a[whole..].iter().zip(&b[whole..]);
    whole + bytes.take_while(|(a, b)| a == b).count()
}

/// One field of a block. Codes count from 1, which leaves 0 for a record without the field.
#[derive(Debug)]
pub struct Column {
    bytes: Vec<u8>,
    /// The value with code `c` ends at `ends[c]`.
    ends: Vec<u32>,
    pub(super) codes: Vec<u16>,
}

impl Default for Column {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            ends: vec![0],
            codes: Vec::new(),
        }
    }
}

impl Column {
    /// The number of distinct values, which is also the highest code.
    pub fn distinct(&self) -> usize {
        self.ends.len() - 1
    }

    /// The value with this code, which is not 0. For a header, it is a [`Cell`](crate::Cell).
    #[inline]
    pub fn value(&self, code: u16) -> &[u8] {
        let code = usize::from(code);
        &self.bytes[self.ends[code - 1] as usize..self.ends[code] as usize]
    }

    /// The distinct values, from code 1 up.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.distinct() as u16).map(|before| self.value(before + 1))
    }

    /// Whether any value has several lines.
    pub fn has_repeats(&self) -> bool {
        memchr::memchr(b'\n', &self.bytes).is_some()
    }

    /// The code of each record that has the field, in order.
    pub fn codes(&self) -> &[u16] {
        &self.codes
    }

    /// A column with no records of its own, whose codes are the dictionary's numbers plus one.
    pub fn of_values(values: &Dictionary) -> Self {
        let mut column = Self::default();
        for value in values.iter() {
            column.bytes.extend_from_slice(value);
            column.ends.push(column.bytes.len() as u32);
        }
        column
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..]) + size_of_val(&self.codes[..])
    }

    pub(super) fn decode(mut input: &[u8]) -> Result<Self, Damage> {
        let layout = *input.split_off_first().ok_or(MALFORMED)?;
        let distinct = bounded(&mut input, MAX_BLOCK_RECORDS)?;
        let cells = bounded(&mut input, MAX_BLOCK_RECORDS)?;
        let mut column = Self::default();
        column.ends.reserve(distinct);
        match layout {
            0 => column.read_whole_values(&mut input, distinct)?,
            1 => column.read_sorted_values(&mut input, distinct)?,
            _ => return Err(MALFORMED),
        }
        let (low, high) = input.split_at_checked(cells).ok_or(MALFORMED)?;
        let wide = distinct > usize::from(u8::MAX);
        if high.len() != if wide { cells } else { 0 } {
            return Err(MALFORMED);
        }
        column.codes = if wide {
            let join = |(&low, &high)| u16::from_le_bytes([low, high]);
            low.iter().zip(high).map(join).collect()
        } else {
            low.iter().map(|&low| u16::from(low)).collect()
        };
        number_first_uses(&mut column.codes);
        let highest = column.codes.iter().fold(0, |high, &code| high.max(code));
        if usize::from(highest) > distinct {
            return Err(MALFORMED);
        }
        Ok(column)
    }

    fn read_whole_values(&mut self, input: &mut &[u8], distinct: usize) -> Result<(), Damage> {
        let mut end = 0;
        for _ in 0..distinct {
            end += bounded(input, MAX_BLOCK_BYTES - end)?;
            self.ends.push(end as u32);
        }
        self.bytes = input.split_off(..end).ok_or(MALFORMED)?.to_vec();
        Ok(())
    }

    fn read_sorted_values(&mut self, input: &mut &[u8], distinct: usize) -> Result<(), Damage> {
        let mut lengths = Vec::with_capacity(distinct);
        let (mut end, mut previous_length) = (0, 0);
        for _ in 0..distinct {
            let shared = bounded(input, previous_length.min(MAX_BLOCK_BYTES - end))?;
            let own = bounded(input, MAX_BLOCK_BYTES - end - shared)?;
            previous_length = shared + own;
            end += previous_length;
            self.ends.push(end as u32);
            lengths.push((shared, own));
        }
        self.bytes.reserve(end);
        let mut previous = 0;
        for (shared, own) in lengths {
            let start = self.bytes.len();
            self.bytes.extend_from_within(previous..previous + shared);
            self.bytes
                .extend_from_slice(input.split_off(..own).ok_or(MALFORMED)?);
            previous = start;
        }
        Ok(())
    }
}

/// Replaces the nth 0 with n.
fn number_first_uses(codes: &mut [u16]) {
    let mut used = 0;
    for code in codes {
        let new = *code == 0;
        used += u16::from(new);
        *code = std::hint::select_unpredictable(new, used, *code);
    }
}

#[inline]
fn bounded(input: &mut &[u8], most: usize) -> Result<usize, Damage> {
    match varint::read(input) {
        Some(number) if number <= most as u64 => Ok(number as usize),
        _ => Err(MALFORMED),
    }
}
