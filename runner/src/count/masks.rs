//! Distinct counts by bit masks. Each row has a bit, and every origin and page a mask. A record is
//! then one OR, and a row's distinct count is the number of masks that have its bit.

use std::ops::{BitOrAssign, Range};
use std::sync::Mutex;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::Error;
use crate::data::Entities;
use crate::executor::{Executor, lock};
use crate::lists::Lists;

/// Threads lock one shard of the ids at a time. Taking a lock waits for all that is being fetched from
/// memory, so there are few enough shards that a block has many ids in each.
const SHARDS: usize = 64;
const FEWEST_IN_A_SHARD: usize = if cfg!(test) { 1 << 8 } else { 1 << 13 };
/// Passing masks between the caches of cores is slow, so threads get copies up to this size in all.
const CACHED_BYTES: usize = 16 << 20;

/// An unsigned integer. The fewer rows there are, the smaller it is, and the more masks stay in the
/// cache.
pub(super) trait Word: Pod + Eq + BitOrAssign + Send {}

impl<W: Pod + Eq + BitOrAssign + Send> Word for W {}

#[inline(always)]
fn or<W: Word, const WORDS: usize>(mut mask: [W; WORDS], more: [W; WORDS]) -> [W; WORDS] {
    (0..WORDS).for_each(|word| mask[word] |= more[word]);
    mask
}

/// Comparing a wide mask with an empty one would call `memcmp`.
#[inline(always)]
fn has_bits<W: Word, const WORDS: usize>(mask: &[W; WORDS]) -> bool {
    let mut all = W::zeroed();
    mask.iter().for_each(|&word| all |= word);
    all != W::zeroed()
}

/// The bits of each list of rows.
pub(super) fn of_rows<W: Word, const WORDS: usize>(rows: &Lists) -> Vec<[W; WORDS]> {
    let mut masks = vec![[W::zeroed(); WORDS]; rows.len()];
    for (list, mask) in masks.iter_mut().enumerate() {
        for &row in rows.get(list) {
            if let Some(byte) = cast_slice_mut::<_, u8>(mask).get_mut(row as usize / 8) {
                *byte |= 1 << (row % 8);
            }
        }
    }
    masks
}

/// For each origin or page of a block, the union of its records' masks.
fn of_entities<W: Word, const WORDS: usize>(
    entities: &Entities,
    codes: &[u16],
    by_code: &[[W; WORDS]],
) -> Vec<[W; WORDS]> {
    let empty = [W::zeroed(); WORDS];
    let mut used = by_code.iter().filter(|mask| has_bits(mask));
    let first = *used.next().unwrap_or(&empty);
    if used.any(|&mask| mask != first) {
        return entities.fold(codes, by_code, empty, or);
    }
    // With only one mask, it is enough to know which entities have a record that is counted.
    let is_counted = Vec::from_iter(by_code.iter().map(has_bits));
    let has_any = entities.any(codes, &is_counted).into_iter();
    has_any.map(|it| [empty, first][usize::from(it)]).collect()
}

/// The masks of a range of ids, which any thread can add to.
pub(super) struct Masks<W, const WORDS: usize> {
    ids: Range<usize>,
    in_a_shard: usize,
    /// By copy. A shard takes memory when it is first added to.
    shards: Vec<Vec<Mutex<Vec<[W; WORDS]>>>>,
}

impl<W: Word, const WORDS: usize> Masks<W, WORDS> {
    pub fn new(ids: Range<usize>, workers: usize) -> Self {
        let copies = CACHED_BYTES / (ids.len() * size_of::<[W; WORDS]>()).max(1);
        let in_a_shard = ids.len().div_ceil(SHARDS).max(FEWEST_IN_A_SHARD);
        let shards = |_| Vec::from_iter(ids.clone().step_by(in_a_shard).map(|_| Mutex::default()));
        Self {
            shards: (0..copies.clamp(1, workers)).map(shards).collect(),
            ids,
            in_a_shard,
        }
    }

    /// Adds to the origin or page of each record of a block the mask for the record's code.
    pub fn add(&self, worker: usize, entities: &Entities, codes: &[u16], by_code: &[[W; WORDS]]) {
        let ids = &entities.ids;
        let masks = of_entities(entities, codes, by_code);
        let (shards, mut next) = (&self.shards[worker % self.shards.len()], 0);
        while let Some(&id) = ids.get(next) {
            if !self.ids.contains(&(id as usize)) {
                next += 1;
                continue;
            }
            let number = (id as usize - self.ids.start) / self.in_a_shard;
            let first = self.ids.start + number * self.in_a_shard;
            let mut shard = lock(&shards[number]);
            shard.resize(
                self.in_a_shard.min(self.ids.end - first),
                [W::zeroed(); WORDS],
            );
            let shard = &mut shard[..];
            for (&id, more) in ids[next..].iter().zip(&masks[next..]) {
                let Some(mask) = shard.get_mut((id as usize).wrapping_sub(first)) else {
                    break;
                };
                *mask = or(*mask, *more);
                next += 1;
            }
        }
    }

    /// By bit: the number of masks that have it.
    pub fn count(self, executor: &Executor) -> Result<Vec<u64>, Error> {
        // Counting the values of each byte takes an eighth of the steps of counting each bit.
        let start = || vec![[0_u64; 256]; size_of::<[W; WORDS]>()];
        let by_byte = executor.run(0..self.shards[0].len(), start, |counts, shard| {
            let copies = self
                .shards
                .iter()
                .map(|it| std::mem::take(&mut *lock(&it[shard])));
            let shard = copies
                .filter(|copy| !copy.is_empty())
                .reduce(|mut all, copy| {
                    all.iter_mut()
                        .zip(&copy)
                        .for_each(|(all, own)| *all = or(*all, *own));
                    all
                });
            for mask in shard.iter().flatten().filter(|mask| has_bits(mask)) {
                for (counts, &byte) in counts.iter_mut().zip(cast_slice::<_, u8>(mask)) {
                    counts[usize::from(byte)] += 1;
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
        Ok((0..8 * size_of::<[W; WORDS]>()).map(with_bit).collect())
    }
}
