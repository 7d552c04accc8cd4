//! What the decoders of a column's parts share.

use crate::error::Damage;
use crate::varint;

pub(super) const MALFORMED: Damage = Damage("a column cannot be decoded");

/// Takes a varint that is no larger than `most`.
#[inline]
pub(super) fn bounded(input: &mut &[u8], most: usize) -> Result<usize, Damage> {
    match varint::read(input) {
        Some(number) if number <= most as u64 => Ok(number as usize),
        _ => Err(MALFORMED),
    }
}
