//! A row's origins or pages. Most rows have a few, and some have nearly all.

use foldhash::HashMap;

const FEW: usize = 7;
/// What the allocator adds to each allocation.
const OVERHEAD: usize = 16;

#[derive(Debug)]
pub(super) enum IdSet {
    Few {
        len: u8,
        ids: [u32; FEW],
    },
    /// May hold repeats, which are dropped when it would have to grow.
    List(Vec<u32>),
    Bits(Vec<u64>),
    /// With the number of responses from each.
    Weighted(Box<Weighted>),
}

#[derive(Debug, Default)]
pub(super) struct Weighted(HashMap<u32, u64>);

impl Default for IdSet {
    fn default() -> Self {
        let ids = [0; FEW];
        Self::Few { len: 0, ids }
    }
}

impl IdSet {
    pub fn weighted() -> Self {
        Self::Weighted(Box::default())
    }

    pub fn is_weighted(&self) -> bool {
        matches!(self, Self::Weighted(_))
    }

    /// Adds ids, each with a number of responses.
    #[inline]
    pub fn add(&mut self, members: &[(u32, u32)]) {
        let new = members.iter().map(|&(id, _)| id);
        match self {
            Self::Few { len, ids } if usize::from(*len) + members.len() <= FEW => {
                for id in new {
                    if !ids[..usize::from(*len)].contains(&id) {
                        ids[usize::from(*len)] = id;
                        *len += 1;
                    }
                }
            }
            Self::List(ids) if ids.len() + members.len() <= ids.capacity() => ids.extend(new),
            Self::Few { .. } | Self::List(_) => self.grow(members),
            Self::Bits(words) => set_bits(words, new),
            Self::Weighted(weighted) => {
                for &(id, responses) in members {
                    *weighted.0.entry(id).or_default() += u64::from(responses);
                }
            }
        }
    }

    fn grow(&mut self, members: &[(u32, u32)]) {
        let mut ids = match std::mem::take(self) {
            Self::Few { len, ids } => ids[..usize::from(len)].to_vec(),
            Self::List(ids) => ids,
            _ => unreachable!("other sets grow by themselves"),
        };
        settle(&mut ids);
        ids.reserve_exact(ids.len() + 2 * members.len());
        ids.extend(members.iter().map(|&(id, _)| id));
        let highest = ids.iter().fold(0, |highest, &id| highest.max(id));
        *self = if highest as usize / 32 < ids.capacity() {
            let mut words = Vec::new();
            set_bits(&mut words, ids.into_iter());
            Self::Bits(words)
        } else {
            Self::List(ids)
        };
    }

    pub fn count(&mut self) -> u64 {
        match self {
            Self::Few { len, .. } => u64::from(*len),
            Self::List(ids) => {
                settle(ids);
                ids.len() as u64
            }
            Self::Bits(words) => words.iter().map(|word| u64::from(word.count_ones())).sum(),
            Self::Weighted(weighted) => weighted.0.len() as u64,
        }
    }

    /// Visits each id with its weight, which is 0 if none is kept. An id may come more than once.
    pub fn for_each(&self, mut visit: impl FnMut(u32, u64)) {
        match self {
            Self::Few { len, ids } => ids[..usize::from(*len)].iter().for_each(|&id| visit(id, 0)),
            Self::List(ids) => ids.iter().for_each(|&id| visit(id, 0)),
            Self::Bits(words) => {
                for (index, mut word) in words.iter().copied().enumerate() {
                    while word != 0 {
                        visit(index as u32 * 64 + word.trailing_zeros(), 0);
                        word &= word - 1;
                    }
                }
            }
            Self::Weighted(weighted) => weighted.0.iter().for_each(|(&id, &n)| visit(id, n)),
        }
    }

    /// The heap memory held, in bytes.
    #[inline]
    pub fn memory(&self) -> usize {
        match self {
            Self::Few { .. } => 0,
            Self::List(ids) => ids.capacity() * size_of::<u32>() + OVERHEAD,
            Self::Bits(words) => words.capacity() * size_of::<u64>() + OVERHEAD,
            // An entry and its control byte, in a table that is at most seven eighths full.
            Self::Weighted(weighted) => weighted.0.capacity() * 20 + 8 * OVERHEAD,
        }
    }
}

fn settle(ids: &mut Vec<u32>) {
    // Ids mostly come in ascending runs, which the stable sort makes use of.
    if !ids.is_sorted_by(|a, b| a < b) {
        ids.sort();
        ids.dedup();
    }
}

#[inline]
fn set_bits(words: &mut Vec<u64>, ids: impl Iterator<Item = u32>) {
    for id in ids {
        let index = id as usize / 64;
        if index >= words.len() {
            words.resize(index + 1, 0);
        }
        words[index] |= 1 << (id % 64);
    }
}
