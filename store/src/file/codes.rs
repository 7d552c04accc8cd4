//! Which value each record of a block has, and the bytes that say so in a file.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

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
/// A field that fewer than one record in this many has is sparse.
const SPARSE_BELOW: usize = 5;
const LONG_RUN: usize = 64;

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
            RUNS => this.codes = read_runs(input, records).ok_or(MALFORMED)?,
            DENSE => this.codes = read_bytes(input, records, distinct)?,
            SPARSE => {
                let listed = read_records(&mut input, records)?;
                this.codes = read_bytes(input, listed.len(), distinct)?;
                this.records = Some(listed);
            }
            _ => return Err(MALFORMED),
        }
        let highest = this.codes.iter().fold(0, |high, &code| high.max(code));
        (usize::from(highest) <= distinct)
            .then_some(this)
            .ok_or(MALFORMED)
    }

    /// Like [`decode`](Self::decode), with 1 for every code but 0, and for every record.
    pub(super) fn decode_presence(
        input: &[u8],
        records: usize,
        distinct: usize,
    ) -> Result<Vec<u16>, Damage> {
        if let Some(bytes) = input
            .strip_prefix(&[DENSE])
            .and_then(|it| it.get(..records))
        {
            return Ok(bytes.iter().map(|&byte| u16::from(byte != 0)).collect());
        }
        let codes = Self::decode(input, records, distinct)?.into_dense(records);
        Ok(codes.into_iter().map(|code| code.min(1)).collect())
    }
}

fn read_runs(input: &[u8], records: usize) -> Option<Vec<u16>> {
    const STRIDE: usize = 16;
    let (codes, lengths) = input.split_at(input.len() / 3 * 2);
    let mut all = vec![0; records + STRIDE];
    let mut at = 0;
    for (&code, &length) in codes.as_chunks().0.iter().zip(lengths) {
        let (code, length) = (u16::from_le_bytes(code), usize::from(length));
        // Writing more than a short run needs is quicker than a loop of varying length.
        all.get_mut(at..at + STRIDE)?.fill(code);
        if length > STRIDE {
            all.get_mut(at..at + length)?.fill(code);
        }
        at += length;
    }
    all.truncate(records);
    (at == records).then_some(all)
}

fn read_records(input: &mut &[u8], records: usize) -> Result<Vec<u16>, Damage> {
    let mut next = 0;
    (0..bounded(input, records)?)
        .map(|_| {
            let left = records.checked_sub(next + 1).ok_or(MALFORMED)?;
            next += bounded(input, left)? + 1;
            Ok((next - 1) as u16)
        })
        .collect()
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
    // The bytes come in no pattern, so this has no branch to mispredict.
    let (mut previous, mut newest, mut next) = (0, LAST_DIRECT, 0);
    for code in &mut codes {
        let byte = *code;
        newest = newest.wrapping_add((byte == NEW).into());
        let next_listed = listed.get(next).copied().unwrap_or(0);
        next += usize::from(byte == LISTED);
        let own = select_unpredictable(byte == NEW, newest, byte);
        let own = select_unpredictable(byte == LISTED, next_listed, own);
        previous = select_unpredictable(byte == SAME, previous, own);
        *code = previous;
    }
    (next == listed.len()).then_some(codes).ok_or(MALFORMED)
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

/// Whether the code seldom changes, as in a field that the input is sorted by. Runs are then much
/// quicker to read than a byte for each record is to inflate.
fn has_long_runs(listed: &[u16], codes: &[u16], records: usize) -> bool {
    let changes = codes.iter().zip(codes.iter().skip(1));
    let gaps = listed.iter().zip(listed.iter().skip(1));
    let runs =
        changes.filter(|(a, b)| a != b).count() + 2 * gaps.filter(|&(&a, &b)| a + 1 != b).count();
    LONG_RUN * (runs + 1) < records
}

/// Like [`encode_wide`] in less space, for values in the order of [`commonest_first`].
pub(super) fn encode_narrow(listed: &[u16], codes: &[u16], records: usize) -> Vec<u8> {
    let is_sparse = listed.len() * SPARSE_BELOW < records;
    if !is_sparse && has_long_runs(listed, codes, records) {
        return encode_wide(listed, codes, records);
    }
    let mut out = vec![if is_sparse { SPARSE } else { DENSE }];
    if is_sparse {
        varint::write(&mut out, listed.len() as u64);
        let mut next = 0;
        for &record in listed {
            varint::write(&mut out, (record - next).into());
            next = record + 1;
        }
    }
    let start = out.len();
    out.resize(start + if is_sparse { listed.len() } else { records }, 0);
    if !is_sparse && codes.iter().fold(0, |high, &code| code.max(high)) <= LAST_DIRECT {
        let bytes = &mut out[start..];
        for (&record, &code) in listed.iter().zip(codes) {
            bytes[usize::from(record)] = code as u8;
        }
        return out;
    }
    let mut repeats = vec![0; codes.len() + 1];
    let (mut previous, mut newest, mut next) = ((0, 0), LAST_DIRECT, 0);
    for (number, (&record, &code)) in listed.iter().zip(codes).enumerate() {
        let at = if is_sparse { number } else { record.into() };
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
