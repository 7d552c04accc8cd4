use std::hash::{BuildHasher, Hasher};
use std::num::NonZeroU32;
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const FITS_IN_CACHE: usize = 512;
const STAGE: usize = 64;
/// For so few values, setting up the stages takes longer than they save.
const FEW: usize = 4;

/// All dictionaries hash alike, so that a value's hash can be worked out before its dictionary exists.
static STATE: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// What a [`Dictionary`] finds a value by. It holds only within one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueHash(NonZeroU32);

impl ValueHash {
    /// The one hash that does not fit is worked out again wherever it is needed.
    pub(crate) fn new(value: &[u8]) -> Option<Self> {
        NonZeroU32::new(hash_with(&STATE, value)).map(Self)
    }
}

#[inline(always)]
fn hash_with(state: &RandomState, value: &[u8]) -> u32 {
    let mut hasher = state.build_hasher();
    hasher.write(value);
    hasher.finish() as u32
}

/// Distinct byte strings, numbered from 0 in the order in which they were first seen.
#[derive(Debug)]
pub struct Dictionary {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Each entry's hash and number. Keeping the hash makes growth cheap.
    index: HashTable<(u32, u32)>,
    state: RandomState,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            ends: Vec::new(),
            index: HashTable::new(),
            state: STATE.clone(),
        }
    }
}

impl Dictionary {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The entry with this number.
    #[inline(always)]
    pub fn get(&self, id: u32) -> &[u8] {
        let id = id as usize;
        let start = if id == 0 { 0 } else { self.ends[id - 1] };
        &self.bytes[start..self.ends[id]]
    }

    /// The entries in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// The number of `value`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, value: &[u8]) -> u32 {
        self.intern_hashed(self.hash(value), value)
    }

    /// Interns the eight bytes of `tag` and the two parts as one value, without first joining
    /// them: hashing bytes that were just copied makes the processor wait for the copy. All of a
    /// dictionary's values must be given this way, and `tag` must say where the parts meet.
    #[inline(always)]
    pub fn intern_parts(&mut self, tag: u64, first: &[u8], second: &[u8]) -> u32 {
        let mut hasher = self.state.build_hasher();
        hasher.write_u64(tag);
        hasher.write(first);
        hasher.write(second);
        let hash = hasher.finish() as u32;
        let same = |&(other, id): &(u32, u32)| {
            other == hash
                && self
                    .get(id)
                    .split_first_chunk()
                    .is_some_and(|(&own_tag, rest)| {
                        let parts = rest.split_at_checked(first.len());
                        u64::from_le_bytes(own_tag) == tag
                            && parts.is_some_and(|(a, b)| is_same(a, first) && is_same(b, second))
                    })
        };
        if let Some(&(_, id)) = self.index.find(widen(hash), same) {
            return id;
        }
        self.bytes.extend(tag.to_le_bytes());
        self.bytes.extend_from_slice(first);
        self.insert(hash, second)
    }

    /// Interns the value of each item in turn, and appends its number to `found`. `value` gives
    /// that, with its hash if it is known already. There must be at most 65,536 distinct values.
    ///
    /// A value is often the one before again, and then needs no look-up. In a large dictionary a
    /// look-up waits for memory three times. Making each step for many values together lets those
    /// waits overlap.
    #[inline]
    pub(crate) fn intern_all<'a, T: Copy>(
        &mut self,
        items: &[T],
        value: impl Fn(T) -> (&'a [u8], Option<ValueHash>),
        found: &mut Vec<u16>,
    ) {
        let hash = |this: &Self, (value, known): (&[u8], Option<ValueHash>)| {
            known.map_or_else(|| this.hash(value), |known| known.0.get())
        };
        if items.len() <= FEW {
            for value in items.iter().map(|&item| value(item)) {
                found.push(self.intern_hashed(hash(self, value), value.0) as u16);
            }
            return;
        }
        for items in items.chunks(STAGE) {
            // The values that differ from the one before, and which of those each value is.
            let mut before = value(items[0]);
            let (mut changes, mut places, mut last) = ([before; STAGE], [0; STAGE], 0);
            for (&item, place) in items[1..].iter().zip(&mut places[1..]) {
                let next = value(item);
                last += usize::from(!is_same(before.0, next.0));
                (changes[last], *place, before) = (next, last as u8, next);
            }
            let (changes, mut hashes, mut ids) = (&changes[..=last], [0; STAGE], [0; STAGE]);
            for (slot, &change) in hashes.iter_mut().zip(changes) {
                *slot = hash(self, change);
            }
            if self.len() >= FITS_IN_CACHE {
                self.prefetch(&hashes[..changes.len()]);
            }
            for ((id, &hash), (value, _)) in ids.iter_mut().zip(&hashes).zip(changes) {
                *id = self.intern_hashed(hash, value) as u16;
            }
            found.extend(places[..items.len()].iter().map(|&it| ids[usize::from(it)]));
        }
    }

    /// Touches the memory that looking up these hashes is likely to read.
    #[inline]
    fn prefetch(&self, hashes: &[u32]) {
        let (mut likely, mut ends) = ([0; STAGE], [0; STAGE]);
        for (id, &hash) in likely.iter_mut().zip(hashes) {
            let entry = self.index.find(widen(hash), |_| true);
            *id = entry.map_or(0, |entry| entry.1);
        }
        for (end, &id) in ends.iter_mut().zip(&likely[..hashes.len()]) {
            *end = self.ends[id as usize].saturating_sub(1);
        }
        let ends = ends[..hashes.len()].iter();
        std::hint::black_box(ends.fold(0, |all, &end| all ^ self.bytes[end]));
    }

    /// Like [`intern`](Self::intern), for a dictionary whose values all come with their own hash.
    #[inline(always)]
    pub fn intern_hashed(&mut self, hash: u32, value: &[u8]) -> u32 {
        match self.find_hashed(hash, value) {
            Some(id) => id,
            None => self.insert(hash, value),
        }
    }

    fn insert(&mut self, hash: u32, value: &[u8]) -> u32 {
        let id = self.ends.len() as u32;
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len());
        self.index
            .insert_unique(widen(hash), (hash, id), |entry| widen(entry.0));
        id
    }

    /// Removes all entries and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.index.clear();
        // A table that is much larger than its next use would only miss the cache.
        self.index
            .shrink_to(self.ends.len(), |entry| widen(entry.0));
        self.ends.clear();
    }

    /// Makes room for `times` as many entries as there are, and as many bytes.
    pub(crate) fn reserve_times(&mut self, times: usize) {
        let more = times.saturating_sub(1);
        self.bytes.reserve(more * self.bytes.len());
        self.index
            .reserve(more * self.len(), |entry| widen(entry.0));
        self.ends.reserve(more * self.len());
    }

    /// The length of all the entries together.
    pub(crate) fn text_length(&self) -> usize {
        self.bytes.len()
    }

    /// About the memory that the present entries need, in bytes.
    pub fn size(&self) -> usize {
        self.bytes.len() + 24 * self.len()
    }

    #[inline(always)]
    fn hash(&self, value: &[u8]) -> u32 {
        hash_with(&self.state, value)
    }

    /// The number of a value that was [interned](Self::intern_hashed) with this hash.
    #[inline(always)]
    pub fn find_hashed(&self, hash: u32, value: &[u8]) -> Option<u32> {
        // `HashTable::find` would call a closure that is too large to be inlined.
        for &(other, id) in self.index.iter_hash(widen(hash)) {
            if other == hash && is_same(self.get(id), value) {
                return Some(id);
            }
        }
        None
    }
}

/// `a == b`, without a call for the short values that most are. The call is also very slow for an
/// empty `Vec`, whose dangling pointer a masked vector load has to fault on.
#[inline(always)]
pub fn is_same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1..4 => same_ends::<1>(a, b) & (a[a.len() / 2] == b[a.len() / 2]),
            4..8 => same_ends::<4>(a, b),
            8..16 => same_ends::<8>(a, b),
            16..=32 => same_ends::<16>(a, b),
            _ => a == b,
        }
}

/// The table takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_difference_in_any_byte_is_seen() {
        for length in 0..40 {
            let zeros = vec![0; length];
            assert!(super::is_same(&zeros, &zeros.clone()));
            assert!(!super::is_same(&zeros, &vec![0; length + 1]));
            for at in 0..length {
                let mut other = zeros.clone();
                other[at] = 1;
                assert!(!super::is_same(&zeros, &other), "{at} of {length}");
            }
        }
    }
}
