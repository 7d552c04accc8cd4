//! Which value each record of a block has, and the bytes that say so in a file.

mod read;
mod runs;
#[cfg(test)]
mod tests;
mod write;

pub use self::runs::Runs;
pub(super) use self::write::{commonest_first, encode_narrow, encode_wide};
use super::decode::MALFORMED;
use crate::error::Damage;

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
}

/// The length of the start of `codes` that is worth a member of its own, since many questions ask
/// only which records have a field.
pub(super) fn presence_length(codes: &[u8], records: usize) -> usize {
    match codes.first() {
        Some(&BITMAP) => 1 + records.div_ceil(8),
        _ => 0,
    }
}

fn check_range(codes: &[u16], distinct: usize) -> Result<(), Damage> {
    let excess = |code: &u16| code.saturating_sub(distinct as u16);
    let is_sound = codes.iter().fold(0, |any, code| any | excess(code)) == 0;
    is_sound.then_some(()).ok_or(MALFORMED)
}
