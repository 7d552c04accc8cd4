//! Ascending ids, written as the gaps between them.
//!
//! Every scan reads these, and gaps of one size are read without a branch to mispredict.

use crate::varint;

/// This gap passes over its ids, and has none of its own after them.
const SKIP: u16 = u16::MAX;

/// Appends the number of gaps, and the gaps.
pub fn encode_ids(ids: &[u32], out: &mut Vec<u8>) {
    let (mut gaps, mut next) = (Vec::with_capacity(ids.len()), 0);
    for &id in ids {
        let (skips, rest) = ((id - next) / u32::from(SKIP), (id - next) % u32::from(SKIP));
        gaps.extend(std::iter::repeat_n(SKIP, skips as usize).chain([rest as u16]));
        next = id + 1;
    }
    varint::write(out, gaps.len() as u64);
    out.extend(gaps.into_iter().flat_map(u16::to_le_bytes));
}

/// Takes the gaps of one list from the front of `input`.
pub fn take_gaps<'a>(input: &mut &'a [u8]) -> Option<&'a [[u8; 2]]> {
    let length = usize::try_from(varint::read(input)?).ok()?.checked_mul(2)?;
    Some(input.split_off(..length)?.as_chunks().0)
}

/// The ids with these gaps, if they are all below `end`.
pub fn decode_ids(gaps: &[[u8; 2]], end: u32) -> Option<Vec<u32>> {
    let (mut ids, mut count, mut next) = (vec![0; gaps.len()], 0, 0_u64);
    for gap in gaps.iter().copied().map(u16::from_le_bytes) {
        ids[count] = (next + u64::from(gap)) as u32;
        count += usize::from(gap != SKIP);
        next += u64::from(gap) + u64::from(gap != SKIP);
    }
    ids.truncate(count);
    (next <= end.into()).then_some(ids)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_any_size_come_back() {
        let ids = [0, 1, 65_536, 131_072, 131_073, 1 << 20, u32::MAX - 1];
        let mut bytes = Vec::new();
        encode_ids(&ids, &mut bytes);
        let gaps = take_gaps(&mut &bytes[..]).unwrap();
        assert_eq!(decode_ids(gaps, u32::MAX).unwrap(), ids);
        assert_eq!(decode_ids(gaps, u32::MAX - 1), None);
    }
}
