//! Ascending ids, written as the gaps between them.

use crate::varint;

/// Appends the number of ids, and the ids.
pub fn encode_ids(ids: &[u32], out: &mut Vec<u8>) {
    varint::write(out, ids.len() as u64);
    let mut next = 0;
    for &id in ids {
        varint::write(out, u64::from(id) - next);
        next = u64::from(id) + 1;
    }
}

/// Takes a list from the front of `input`, if it is sound and all its ids are below `end`.
pub fn decode_ids(input: &mut &[u8], end: u32) -> Option<Vec<u32>> {
    let count = varint::read(input).filter(|&count| count <= input.len() as u64)?;
    let mut ids = vec![0; count as usize];
    let mut next = 0_u64;
    for id in &mut ids {
        next = next.saturating_add(varint::read(input)?).saturating_add(1);
        *id = (next - 1) as u32;
    }
    (next <= end.into()).then_some(ids)
}
