//! Short keys that stand for long values while they are counted.
//!
//! A block keeps them beside a header whose values are very long, such as a security policy, so that
//! counting those values does not have to inflate them.

use xxhash_rust::xxh3::xxh3_128;

use super::{Cell, Values};

/// Ids and dates are no longer than this, and are as quickly counted as they are.
const LONGEST_KEPT: usize = 48;

/// The name of a column of digests is this, and then the header's name.
pub(super) const PREFIX: &[u8] = b":digests ";

/// A zero and then a hash of 128 bits.
pub type Digest = [u8; 17];

/// Whether a key is a [`Digest`], and not a value that is its own key.
pub fn is_digest(key: &[u8]) -> bool {
    key.len() == size_of::<Digest>() && key[0] == 0
}

/// Whether a value cannot be its own key.
pub fn needs_digest(value: &[u8]) -> bool {
    value.len() > LONGEST_KEPT || is_digest(value)
}

/// The digest of a value, or `None` if the value is short enough to be its own key.
#[inline]
pub fn digest(value: &[u8]) -> Option<Digest> {
    needs_digest(value).then(|| {
        let mut digest = Digest::default();
        digest[1..].copy_from_slice(&xxh3_128(value).to_le_bytes());
        digest
    })
}

/// A header's cells, with the digest of its combined value in place of each long one.
pub fn digested<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Values {
    let mut all = Values::default();
    for cell in cells {
        all.push(
            digest(&Cell(cell).combined())
                .as_ref()
                .map_or(cell, |it| it),
        );
    }
    all
}
