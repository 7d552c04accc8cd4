//! Distinct counts by bit masks. Each row has a bit, and every origin and page a mask. A record is
//! then one OR, and a row's distinct count is the number of masks that have its bit.

use std::ops::Range;
use std::sync::Mutex;

use crate::Error;
use crate::executor::{Executor, lock};
use crate::lists::Lists;

pub(super) const WORD: usize = u64::BITS as usize;
/// Threads lock this many ids at a time.
const IDS_IN_A_SHARD: usize = if cfg!(test) { 1 << 8 } else { 1 << 13 };

type Mask<const WORDS: usize> = [u64; WORDS];

#[inline(always)]
fn or<const WORDS: usize>(mask: &mut Mask<WORDS>, more: &Mask<WORDS>) {
    for word in 0..WORDS {
        mask[word] |= more[word];
    }
}

/// By entity and by its code: the bits of the rows that its records are in. `rows` is by the
/// records' `codes`, and `entities` has each record's origin and page with their ranges.
pub(super) fn of_block<const WORDS: usize>(
    codes: &[u16],
    rows: &Lists,
    entities: [(&[u16], usize); 2],
) -> [Vec<Mask<WORDS>>; 2] {
    let mut by_code = vec![[0; WORDS]; rows.len()];
    for (code, mask) in by_code.iter_mut().enumerate() {
        for &row in rows.get(code) {
            if let Some(word) = mask.get_mut(row as usize / WORD) {
                *word |= 1 << (row as usize % WORD);
            }
        }
    }
    let [(origin_codes, origins), (page_codes, pages)] = entities;
    let (mut origins, mut pages) = (vec![[0; WORDS]; origins], vec![[0; WORDS]; pages]);
    // Neighbours mostly share their page, so each would wait for the one before. Records from the
    // two halves of the block can be taken at the same time.
    let half = codes.len() / 2;
    let records = |range: Range<usize>| {
        let entities = origin_codes[range.clone()]
            .iter()
            .zip(&page_codes[range.clone()]);
        codes[range].iter().zip(entities)
    };
    let (own_origins, own_pages) = (&mut origins[..], &mut pages[..]);
    // If the halves differ in length they share a record, and adding it twice does no harm.
    let halves = records(0..codes.len() - half).zip(records(half..codes.len()));
    for (first, second) in halves {
        for (&code, (&origin, &page)) in [first, second] {
            let mask = by_code[usize::from(code)];
            or(&mut own_origins[usize::from(origin)], &mask);
            or(&mut own_pages[usize::from(page)], &mask);
        }
    }
    [origins, pages]
}

/// The masks of a range of ids, which any thread can add to.
pub(super) struct Masks<const WORDS: usize> {
    ids: Range<usize>,
    /// A shard takes memory when it is first added to.
    shards: Vec<Mutex<Vec<Mask<WORDS>>>>,
}

impl<const WORDS: usize> Masks<WORDS> {
    pub fn new(ids: Range<usize>) -> Self {
        let shards = (0..ids.len().div_ceil(IDS_IN_A_SHARD)).map(|_| Mutex::default());
        Self {
            shards: shards.collect(),
            ids,
        }
    }

    /// Adds masks to those of some ids. It is quickest if they are in ascending order.
    pub fn add(&self, ids: &[u32], masks: &[Mask<WORDS>]) {
        let mut next = 0;
        while let Some(&id) = ids.get(next) {
            if !self.ids.contains(&(id as usize)) {
                next += 1;
                continue;
            }
            let number = (id as usize - self.ids.start) / IDS_IN_A_SHARD;
            let first = self.ids.start + number * IDS_IN_A_SHARD;
            let mut shard = lock(&self.shards[number]);
            shard.resize(IDS_IN_A_SHARD.min(self.ids.end - first), [0; WORDS]);
            let shard = &mut shard[..];
            for (&id, more) in ids[next..].iter().zip(&masks[next..]) {
                let Some(mask) = shard.get_mut((id as usize).wrapping_sub(first)) else {
                    break;
                };
                or(mask, more);
                next += 1;
            }
        }
    }

    /// By bit: the number of masks that have it.
    pub fn count(self, executor: &Executor) -> Result<Vec<u64>, Error> {
        // Counting the values of each byte takes an eighth of the steps of counting each bit.
        let start = || vec![[0_u64; 256]; size_of::<Mask<WORDS>>()];
        let by_byte = executor.run(self.shards.into_iter(), start, |counts, shard| {
            for mask in lock(&shard)
                .iter()
                .filter(|mask| mask.iter().any(|&it| it != 0))
            {
                for (counts, word) in counts.as_chunks_mut::<8>().0.iter_mut().zip(mask) {
                    for (counts, byte) in counts.iter_mut().zip(word.to_le_bytes()) {
                        counts[usize::from(byte)] += 1;
                    }
                }
            }
            Ok(())
        })?;
        let with_bit = |bit: usize| {
            let counts = by_byte
                .iter()
                .flat_map(|all| all[bit / 8].iter().enumerate());
            counts
                .filter(|(byte, _)| byte >> (bit % 8) & 1 == 1)
                .map(|(_, count)| count)
                .sum()
        };
        Ok((0..WORDS * WORD).map(with_bit).collect())
    }
}
