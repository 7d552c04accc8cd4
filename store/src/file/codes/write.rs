//! From codes to bytes, in the layout that suits them.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use super::*;
use crate::varint;

/// Exceptions are listed if fewer than one record in this many is one.
const FEW_EXCEPTIONS: usize = 5;
/// A field is stored as runs if they have more than this many records on average.
const LONG_RUN: usize = 64;
/// A field has no bitmap if fewer than one record in this many has it, or lacks it.
const FEW: usize = 16;
/// A smaller block is read in no time, and compresses best with a byte for each record.
const FEW_RECORDS: usize = 1000;

/// The order in which to write `distinct` values, which `ids` number by first use: the commonest,
/// and then the others by first use.
pub(in crate::file) fn commonest_first(ids: &[u16], distinct: usize) -> Vec<u16> {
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
pub(in crate::file) fn encode_wide(listed: &[u16], codes: &[u16], records: usize) -> Vec<u8> {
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
pub(in crate::file) fn encode_narrow(listed: &[u16], codes: &[u16], records: usize) -> Vec<u8> {
    let is_sparse = listed.len() * FEW < records;
    let is_dense = (records - listed.len()) * FEW < records || records < FEW_RECORDS && !is_sparse;
    if !is_sparse && has_long_runs(listed, codes, records) {
        return encode_wide(listed, codes, records);
    }
    let is_direct = codes.iter().fold(0, |high, &code| code.max(high)) <= LAST_DIRECT;
    if is_direct
        && listed.len() == records
        && records >= FEW_RECORDS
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
    // A code past the direct ones is written as `SAME`, `NEW` or `LISTED`.
    out.resize(start + if is_dense { records } else { listed.len() }, 0);
    let mut listed_codes = vec![0; codes.len() + 1];
    let (mut previous, mut newest, mut next) = ((0, 0), LAST_DIRECT, 0);
    for (number, (&record, &code)) in listed.iter().zip(codes).enumerate() {
        let at = if is_dense { record.into() } else { number };
        let byte = select_unpredictable((at, code) == previous, SAME, LISTED);
        let byte = select_unpredictable(code > newest, NEW, byte);
        let byte = select_unpredictable(code <= LAST_DIRECT, code, byte);
        out[start + at] = byte as u8;
        listed_codes[next] = code;
        next += usize::from(byte == LISTED);
        (previous, newest) = ((at + 1, code), newest.max(code));
    }
    for shift in [0, 8] {
        out.extend(
            listed_codes[..next]
                .iter()
                .map(|code| (code >> shift) as u8),
        );
    }
    out
}
