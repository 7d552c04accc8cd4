//! Which value each record of a block has, and the bytes that say so in a file.

use std::cmp::Reverse;
use std::hint::select_unpredictable;
use std::sync::LazyLock;

use super::decode::{MALFORMED, bounded};
use crate::error::Damage;
use crate::varint;

/// The first byte: two bytes for every record.
const WIDE: u8 = 0;
/// The first byte: one byte for every record.
const DENSE: u8 = 1;
/// The first byte: a list of records, and one byte for each of them.
const SPARSE: u8 = 2;
/// The first byte: two bytes for every run of records with one code, and then the runs' lengths.
const RUNS: u8 = 3;
/// The first byte: a bit for every record, and one byte for each record whose bit is set.
const BITMAP: u8 = 4;
/// The first byte: the code of most records, and then the others as if they were sparse.
const EXCEPTIONS: u8 = 5;
/// Exceptions are listed if fewer than one record in this many is one.
const FEW_EXCEPTIONS: usize = 5;
const LONG_RUN: usize = 64;
/// A field has no bitmap if fewer than one record in this many has it, or lacks it.
const FEW: usize = 16;

/// A byte up to this is the code itself. The commonest values get these codes.
const LAST_DIRECT: u16 = 252;
/// The code before, again.
const SAME: u16 = 253;
/// The lowest code past [`LAST_DIRECT`] that has not been used yet.
const NEW: u16 = 254;
/// The next of the codes that are listed after the bytes.
const LISTED: u16 = 255;

/// The codes of one field in one block. 0 is a record without the field.
#[derive(Clone, Debug, Default)]
pub struct Codes {
    /// The records that `codes` is about, in ascending order. `None` is all of the block's.
    pub records: Option<Vec<u16>>,
    /// A code for each of those records.
    pub codes: Vec<u16>,
}

impl Codes {
    /// A code for each of the block's `records` records.
    pub fn into_dense(self, records: usize) -> Vec<u16> {
        let Some(listed) = self.records else {
            return self.codes;
        };
        let mut dense = vec![0; records];
        for (record, code) in listed.into_iter().zip(self.codes) {
            dense[usize::from(record)] = code;
        }
        dense
    }

    /// Reads the codes of a block of `records` records, for a dictionary of `distinct` values.
    pub(super) fn decode(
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

    /// For every record, 1 if it has the field and 0 if not, if the `start` of its codes says so
    /// without their being decoded.
    pub(super) fn presence(start: &[u8], records: usize) -> Option<Vec<u16>> {
        match start.split_first()? {
            (&DENSE, bytes) => Some(Vec::from_iter(
                bytes.get(..records)?.iter().map(|&it| u16::from(it != 0)),
            )),
            (&BITMAP, bitmap) => {
                let bits = |&byte: &u8| {
                    [1, 2, 4, 8, 16, 32, 64, 128]
                        .map(|bit: u16| (u16::from(byte) & bit != 0).into())
                };
                let all = Vec::from_iter(bitmap.get(..records.div_ceil(8))?.iter().map(bits));
                let mut all = all.into_flattened();
                all.truncate(records);
                Some(all)
            }
            _ => None,
        }
    }
}

/// The length of the start of `codes` that is worth a member of its own, since many questions ask
/// only which records have a field.
pub(super) fn presence_length(codes: &[u8], records: usize) -> usize {
    match codes.first() {
        Some(&BITMAP) => 1 + records.div_ceil(8),
        _ => 0,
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

/// The codes of a column in which neighbours mostly have the same, as they do for pages.
#[derive(Clone, Debug)]
pub struct Runs {
    /// The code of each run of records.
    pub codes: Vec<u16>,
    /// The number of records in each run.
    pub lengths: Vec<u8>,
}

impl Runs {
    /// `None` unless the codes are stored as runs.
    pub(super) fn decode(
        input: &[u8],
        records: usize,
        distinct: usize,
    ) -> Result<Option<Self>, Damage> {
        let runs = input.strip_prefix(&[RUNS]);
        runs.map(|it| Self::read(it, records, distinct)).transpose()
    }

    fn read(input: &[u8], records: usize, distinct: usize) -> Result<Self, Damage> {
        let (codes, lengths) = input.split_at(input.len() / 3 * 2);
        let codes = Vec::from_iter(codes.as_chunks().0.iter().copied().map(u16::from_le_bytes));
        check_range(&codes, distinct)?;
        let runs = Self {
            codes,
            lengths: lengths.to_vec(),
        };
        let is_sound = runs.codes.len() == lengths.len() && runs.records() == records;
        is_sound.then_some(runs).ok_or(MALFORMED)
    }

    fn records(&self) -> usize {
        self.lengths.iter().map(|&it| usize::from(it)).sum()
    }

    /// A code for each record.
    pub fn to_dense(&self) -> Vec<u16> {
        const STRIDE: usize = 32;
        let (mut all, mut at) = (vec![0; self.records() + STRIDE], 0);
        for (&code, &length) in self.codes.iter().zip(&self.lengths) {
            let length = usize::from(length);
            // Writing more than a short run needs is quicker than a loop of varying length.
            all[at..at + STRIDE].fill(code);
            if length > STRIDE {
                all[at..at + length].fill(code);
            }
            at += length;
        }
        all.truncate(at);
        all
    }
}

fn check_range(codes: &[u16], distinct: usize) -> Result<(), Damage> {
    let excess = |code: &u16| code.saturating_sub(distinct as u16);
    let is_sound = codes.iter().fold(0, |any, code| any | excess(code)) == 0;
    is_sound.then_some(()).ok_or(MALFORMED)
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

/// The order in which to write `distinct` values, which `ids` number by first use: the commonest,
/// and then the others by first use.
pub(super) fn commonest_first(ids: &[u16], distinct: usize) -> Vec<u16> {
    let mut order = Vec::from_iter(0..distinct as u16);
    let direct = usize::from(LAST_DIRECT);
    if distinct > direct {
        let mut uses = vec![0_u16; distinct];
        for &id in ids {
            uses[usize::from(id)] += 1;
        }
        let rank = |id: u16| (Reverse(uses[usize::from(id)]), id);
        let first_rare = rank(*order.select_nth_unstable_by_key(direct, |&id| rank(id)).1);
        order.truncate(direct);
        order.sort_unstable();
        order.extend((0..distinct as u16).filter(|&id| rank(id) >= first_rare));
    }
    order
}

/// The bytes of any codes. `codes` has one for each of `listed`, in a block of `records` records.
pub(super) fn encode_wide(listed: &[u16], codes: &[u16], records: usize) -> Vec<u8> {
    let all = Codes {
        records: Some(listed.to_vec()),
        codes: codes.to_vec(),
    };
    let all = all.into_dense(records);
    let runs = all
        .chunk_by(u16::eq)
        .flat_map(|run| run.chunks(u8::MAX.into()));
    let (mut out, mut lengths) = (vec![RUNS], Vec::new());
    for run in runs {
        out.extend(run[0].to_le_bytes());
        lengths.push(run.len() as u8);
    }
    // A run takes longer to read than a code, so runs must save a good part of the space.
    if 4 * lengths.len() < records {
        out.extend(lengths);
        return out;
    }
    out = vec![WIDE];
    out.extend(all.into_iter().flat_map(u16::to_le_bytes));
    out
}

/// Whether the code seldom changes, as in a field that the input is sorted by.
/// Runs are then much quicker to read than a byte for each record is to inflate.
fn has_long_runs(listed: &[u16], codes: &[u16], records: usize) -> bool {
    let changes = codes.iter().zip(codes.iter().skip(1));
    let gaps = listed.iter().zip(listed.iter().skip(1));
    let runs =
        changes.filter(|(a, b)| a != b).count() + 2 * gaps.filter(|&(&a, &b)| a + 1 != b).count();
    LONG_RUN * (runs + 1) < records
}

fn write_records(listed: &[u16], out: &mut Vec<u8>) {
    varint::write(out, listed.len() as u64);
    let mut next = 0;
    for &record in listed {
        varint::write(out, (record - next).into());
        next = record + 1;
    }
}

/// The bytes of a direct code for every record, if most of them are one code.
fn encode_exceptions(codes: &[u16]) -> Option<Vec<u8>> {
    // A code that most records have is nearly sure to be the median of a sample.
    let mut sample = Vec::from_iter(codes.iter().step_by(codes.len() / 31 + 1).copied());
    sample.sort_unstable();
    let usual = *sample.get(sample.len() / 2)?;
    let exceptions = codes.iter().filter(|&&code| code != usual).count();
    (exceptions * FEW_EXCEPTIONS < codes.len()).then(|| {
        let records = (0..codes.len() as u16).filter(|&it| codes[usize::from(it)] != usual);
        let (listed, mut out) = (Vec::from_iter(records), vec![EXCEPTIONS, usual as u8]);
        write_records(&listed, &mut out);
        out.extend(listed.iter().map(|&it| codes[usize::from(it)] as u8));
        out
    })
}

/// Like [`encode_wide`] in less space, for values in the order of [`commonest_first`].
pub(super) fn encode_narrow(listed: &[u16], codes: &[u16], records: usize) -> Vec<u8> {
    let is_sparse = listed.len() * FEW < records;
    let is_dense = (records - listed.len()) * FEW < records;
    if !is_sparse && has_long_runs(listed, codes, records) {
        return encode_wide(listed, codes, records);
    }
    let is_direct = codes.iter().fold(0, |high, &code| code.max(high)) <= LAST_DIRECT;
    if is_direct
        && listed.len() == records
        && let Some(exceptions) = encode_exceptions(codes)
    {
        return exceptions;
    }
    let mut out = Vec::new();
    if is_dense {
        out.push(DENSE);
    } else if is_sparse {
        out.push(SPARSE);
        write_records(listed, &mut out);
    } else {
        out.push(BITMAP);
        out.resize(presence_length(&out, records), 0);
        let (bitmap, mut last) = (&mut out[1..], (0, 0));
        for &record in listed {
            let at = usize::from(record / 8);
            last = (
                at,
                select_unpredictable(at == last.0, last.1, 0) | 1 << (record % 8),
            );
            bitmap[at] = last.1;
        }
    }
    let start = out.len();
    if is_direct && (!is_dense || listed.len() == records) {
        out.extend(codes.iter().map(|&code| code as u8));
        return out;
    }
    out.resize(start + if is_dense { records } else { listed.len() }, 0);
    let mut repeats = vec![0; codes.len() + 1];
    let (mut previous, mut newest, mut next) = ((0, 0), LAST_DIRECT, 0);
    for (number, (&record, &code)) in listed.iter().zip(codes).enumerate() {
        let at = if is_dense { record.into() } else { number };
        let byte = select_unpredictable((at, code) == previous, SAME, LISTED);
        let byte = select_unpredictable(code > newest, NEW, byte);
        let byte = select_unpredictable(code <= LAST_DIRECT, code, byte);
        out[start + at] = byte as u8;
        repeats[next] = code;
        next += usize::from(byte == LISTED);
        (previous, newest) = ((at + 1, code), newest.max(code));
    }
    for shift in [0, 8] {
        out.extend(repeats[..next].iter().map(|code| (code >> shift) as u8));
    }
    out
}
