//! Sorts a column's values. URLs share long prefixes, which a plain sort would compare again and
//! again, so this sorts by a few bytes at a time, as numbers (an MSD string sort).

use super::values::shared_prefix;
use crate::Dictionary;

/// A key is this many bytes of a value, then how many of them it has, and then its id.
const KEY_BYTES: usize = 13;

/// The ids of the values, in ascending order of their bytes. There are at most 65,536.
pub(super) fn ascending(values: &Dictionary) -> Vec<u16> {
    let value = |key: u128| values.get((key as u16).into());
    let mut keys = Vec::from_iter((0..values.len()).map(|id| id as u128));
    // Each range of keys that is still to be sorted, and how many bytes its values share.
    let mut unsorted = vec![(0..keys.len(), 0)];
    while let Some((range, mut depth)) = unsorted.pop() {
        let (mut start, keys) = (range.start, &mut keys[range]);
        let [first, others @ ..] = &*keys else {
            continue;
        };
        let common = others.iter().fold(&value(*first)[depth..], |common, &key| {
            &common[..shared_prefix(common, &value(key)[depth..])]
        });
        depth += common.len();
        for key in keys.iter_mut() {
            *key = key_of(&value(*key)[depth..], *key as u16);
        }
        keys.sort_unstable();
        // The values are distinct, so those that tie all have a whole key's bytes.
        for tied in keys.chunk_by(|a, b| a >> u16::BITS == b >> u16::BITS) {
            if tied.len() > 1 {
                unsorted.push((start..start + tied.len(), depth + KEY_BYTES));
            }
            start += tied.len();
        }
    }
    keys.into_iter().map(|key| key as u16).collect()
}

#[inline]
fn key_of(rest: &[u8], id: u16) -> u128 {
    let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    let length = rest.len().min(KEY_BYTES) as u128;
    u128::from_be_bytes(bytes) >> 24 << 24 | length << u16::BITS | u128::from(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 2, 50, 5000] {
            let (mut values, mut value) = (Dictionary::default(), Vec::new());
            for _ in 0..count {
                value.truncate(random.usize(..80));
                let more = random.usize(..20);
                value.extend((0..more).map(|_| [0, 0, 0, 1, 255][random.usize(..5)]));
                values.intern(&value);
            }
            let mut expected = Vec::from_iter(values.iter());
            expected.sort();
            let sorted = ascending(&values).into_iter();
            assert!(sorted.map(|id| values.get(id.into())).eq(expected));
        }
    }
}
