//! A row's origins or pages. Most rows have a few, and some have nearly all.

use super::weighted::Weighted;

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
            Self::Bits(words) if highest(new.clone()) / 64 < words.len() => set_bits(words, new),
            Self::Weighted(weighted) => weighted.add(members),
            _ => self.grow(members),
        }
    }

    /// Takes whichever form is smaller, with room for as many again.
    fn grow(&mut self, members: &[(u32, u32)]) {
        let new = members.iter().map(|&(id, _)| id);
        let count = self.count() as usize + members.len();
        let highest = highest(new.clone()).max(match self {
            Self::List(ids) => ids.last().map_or(0, |&last| last as usize),
            Self::Bits(words) => words.len() * 64,
            _ => {
                let mut highest = 0;
                self.for_each(|id, _| highest = highest.max(id as usize));
                highest
            }
        });
        let words_needed = highest / 48 + 1;
        *self = match (std::mem::take(self), words_needed <= count) {
            (Self::Bits(mut words), true) => {
                words.reserve_exact(words_needed - words.len());
                words.resize(words_needed, 0);
                Self::Bits(words)
            }
            (old, true) => {
                let mut words = vec![0; words_needed];
                old.for_each(|id, _| set_bits(&mut words, std::iter::once(id)));
                Self::Bits(words)
            }
            (Self::List(mut ids), false) => {
                ids.reserve_exact(2 * count - ids.len());
                Self::List(ids)
            }
            (old, false) => {
                let mut ids = Vec::with_capacity(3 * count);
                old.for_each(|id, _| ids.push(id));
                Self::List(ids)
            }
        };
        self.add(members);
    }

    pub fn count(&mut self) -> u64 {
        match self {
            Self::Few { len, .. } => u64::from(*len),
            Self::List(ids) => {
                settle(ids);
                ids.len() as u64
            }
            Self::Bits(words) => words.iter().map(|word| u64::from(word.count_ones())).sum(),
            Self::Weighted(weighted) => weighted.count(),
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
            Self::Weighted(weighted) => weighted.for_each(visit),
        }
    }

    /// The heap memory held, in bytes.
    #[inline]
    pub fn memory(&self) -> usize {
        match self {
            Self::Few { .. } => 0,
            Self::List(ids) => ids.capacity() * size_of::<u32>() + OVERHEAD,
            Self::Bits(words) => words.capacity() * size_of::<u64>() + OVERHEAD,
            Self::Weighted(weighted) => weighted.memory() + 8 * OVERHEAD,
        }
    }
}

#[inline]
pub(super) fn highest(ids: impl Iterator<Item = u32>) -> usize {
    ids.fold(0, u32::max) as usize
}

fn settle(ids: &mut Vec<u32>) {
    // Ids mostly come in ascending runs, which the stable sort makes use of.
    if !ids.is_sorted_by(|a, b| a < b) {
        ids.sort();
        ids.dedup();
    }
}

#[inline]
fn set_bits(words: &mut [u64], ids: impl Iterator<Item = u32>) {
    for id in ids {
        words[id as usize / 64] |= 1 << (id % 64);
    }
}
