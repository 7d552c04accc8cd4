//! From bytes to codes.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use super::*;
use crate::file::decode::bounded;
use crate::varint;

impl Codes {
    /// Reads the codes of a block of `records` records, for a dictionary of `distinct` values.
    pub(in crate::file) fn decode(
        mut input: &[u8],
        records: usize,
        distinct: usize,
    ) -> Result<Self, Damage> {
        let mut this = Self::default();
        match *input.split_off_first().ok_or(MALFORMED)? {
            WIDE if input.len() == 2 * records => {
                let pairs = input.as_chunks().0.iter();
                this.codes = pairs.map(|&pair| u16::from_le_bytes(pair)).collect();
            }
            RUNS => this.codes = Runs::read(input, records, distinct)?.to_dense(),
            EXCEPTIONS => {
                this.codes = vec![(*input.split_off_first().ok_or(MALFORMED)?).into(); records];
                let listed = read_records(&mut input, records).ok_or(MALFORMED)?;
                let codes = read_bytes(input, listed.len(), distinct)?;
                for (record, code) in listed.into_iter().zip(codes) {
                    this.codes[usize::from(record)] = code;
                }
            }
            DENSE => this.codes = read_bytes(input, records, distinct)?,
            SPARSE => {
                let listed = read_records(&mut input, records).ok_or(MALFORMED)?;
                this.codes = read_bytes(input, listed.len(), distinct)?;
                this.records = Some(listed);
            }
            BITMAP => {
                let bitmap = input.split_off(..records.div_ceil(8)).ok_or(MALFORMED)?;
                let listed = read_bitmap(bitmap, records).ok_or(MALFORMED)?;
                this.codes = read_bytes(input, listed.len(), distinct)?;
                this.records = Some(listed);
            }
            _ => return Err(MALFORMED),
        }
        check_range(&this.codes, distinct).map(|()| this)
    }

    /// For every record, 1 if it has the field and 0 if not. A bitmap is all that need be given of
    /// the codes that have one.
    pub(in crate::file) fn presence(
        input: &[u8],
        records: usize,
        distinct: usize,
    ) -> Result<Vec<u16>, Damage> {
        Ok(match input.split_first() {
            Some((&DENSE, bytes)) => {
                let bytes = bytes.get(..records).ok_or(MALFORMED)?;
                Vec::from_iter(bytes.iter().map(|&it| u16::from(it != 0)))
            }
            Some((&BITMAP, bitmap)) => {
                let bits = |&byte: &u8| {
                    [1, 2, 4, 8, 16, 32, 64, 128]
                        .map(|bit: u16| (u16::from(byte) & bit != 0).into())
                };
                let bitmap = bitmap.get(..records.div_ceil(8)).ok_or(MALFORMED)?;
                let mut all = Vec::from_iter(bitmap.iter().map(bits)).into_flattened();
                all.truncate(records);
                all
            }
            _ => {
                let codes = Self::decode(input, records, distinct)?.into_dense(records);
                codes.into_iter().map(|code| (code != 0).into()).collect()
            }
        })
    }
}

fn read_bitmap(bitmap: &[u8], records: usize) -> Option<Vec<u16>> {
    /// By byte: the places of the bits that are set, and how many there are.
    static PLACES: LazyLock<[([u16; 8], usize); 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let mut set = (0..8).filter(|bit| byte >> bit & 1 == 1);
            let places = [(); 8].map(|()| set.next().unwrap_or(0));
            (places, byte.count_ones() as usize)
        })
    });
    let (mut listed, mut count, places) = (vec![0; 8 * bitmap.len()], 0, &*PLACES);
    for (number, &byte) in bitmap.iter().enumerate() {
        // Writing eight places, and moving on only past those that are set, needs no branch.
        let (places, set) = &places[usize::from(byte)];
        listed[count..][..8].copy_from_slice(&places.map(|place| place + 8 * number as u16));
        count += set;
    }
    listed.truncate(count);
    let is_within = |&last: &u16| usize::from(last) < records;
    listed.last().is_none_or(is_within).then_some(listed)
}

fn read_records(input: &mut &[u8], records: usize) -> Option<Vec<u16>> {
    let mut listed = vec![0; bounded(input, records).ok()?];
    let (mut rest, mut next) = (*input, 0_u64);
    for record in &mut listed {
        next = next.saturating_add(varint::read(&mut rest)?);
        *record = next as u16;
        next = next.saturating_add(1);
    }
    *input = rest;
    (next <= records as u64).then_some(listed)
}

fn read_bytes(input: &[u8], count: usize, distinct: usize) -> Result<Vec<u16>, Damage> {
    let (bytes, listed) = input.split_at_checked(count).ok_or(MALFORMED)?;
    let mut codes = Vec::from_iter(bytes.iter().map(|&byte| u16::from(byte)));
    if distinct <= LAST_DIRECT.into() {
        return listed.is_empty().then_some(codes).ok_or(MALFORMED);
    }
    let (low, high) = listed.split_at(listed.len() / 2);
    let join = |(&low, &high)| u16::from_le_bytes([low, high]);
    let listed = Vec::from_iter(low.iter().zip(high).map(join));
    let (mut newest, mut next) = (LAST_DIRECT, 0);
    for (first, bytes) in (0..).step_by(64).zip(bytes.chunks(64)) {
        // Most bytes are their own codes. The others come in no pattern, so they get no branch.
        let mut places = indirect(bytes);
        while places != 0 {
            let at = first + places.trailing_zeros() as usize;
            places &= places - 1;
            let (byte, previous) = (codes[at], codes[at.saturating_sub(1)]);
            newest = newest.wrapping_add((byte == NEW).into());
            let next_listed = listed.get(next).copied().unwrap_or(0);
            next += usize::from(byte == LISTED);
            let own = select_unpredictable(byte == LISTED, next_listed, newest);
            codes[at] = select_unpredictable(byte == SAME, previous, own);
        }
    }
    (next == listed.len()).then_some(codes).ok_or(MALFORMED)
}

/// A bit for each of up to 64 bytes, which is set if the byte is past [`LAST_DIRECT`].
#[inline]
fn indirect(bytes: &[u8]) -> u64 {
    let mut flags = [0_u8; 64];
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        *flag = u8::from(u16::from(byte) > LAST_DIRECT);
    }
    // The product has the lowest bit of each of a word's bytes in its highest byte.
    let bits = |&word: &[u8; 8]| u64::from_le_bytes(word).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let words = flags.as_chunks().0.iter().rev();
    words.fold(0, |all, word| all << 8 | bits(word))
}
