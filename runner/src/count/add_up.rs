//! Adds up the [`Sums`] of all blocks by key, for any number of keys.
//!
//! A *partition* is a range of hashes, so it is one slice of each block, and is added up alone. One
//! that would not fit in the cache is first split by more bits of the hashes. The time for each sum
//! then hardly depends on how many there are.

use headcount_store::{Dictionary, Spool};

use super::pile::Pile;
use super::sums::{self, MAX_BUCKET_BITS, Sum, Sums, bucket};
use crate::Error;
use crate::executor::Executor;

/// Partitions are made about this small, so that their tables stay in the cache.
const SMALL_PARTITION: usize = if cfg!(test) { 1 << 6 } else { 256 << 10 };
/// Splitting copies each sum, which does not pay for only a few parts.
const SPLIT_BITS: std::ops::RangeInclusive<u32> = 3..=8;

/// The totals of some keys, on each side.
struct Totals {
    sides: usize,
    keys: Dictionary,
    totals: Vec<u64>,
}

impl Totals {
    #[inline(always)]
    fn add(&mut self, side: usize, sum: Sum<'_>) {
        let first = self.keys.intern_hashed(sum.hash, sum.key) as usize * self.sides;
        if first == self.totals.len() {
            (0..self.sides).for_each(|_| self.totals.push(0));
        }
        let total = &mut self.totals[first + side];
        *total = total.saturating_add(sum.amount);
    }

    fn drain(&mut self, mut visit: impl FnMut(&[u8], &[u64])) {
        for (key, totals) in self.keys.iter().zip(self.totals.chunks(self.sides)) {
            visit(key, totals);
        }
        self.keys.clear();
        self.totals.clear();
    }
}

/// Adds up several lists of sums side by side. `visit` gets each distinct key once, on any thread,
/// with its total in each list. Returns each thread's state.
pub(crate) fn add_up<S: Send>(
    executor: &Executor,
    sides: &[Vec<&Sums>],
    start: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, &[u8], &[u64]) + Sync,
) -> Result<Vec<S>, Error> {
    let bytes: usize = sides.iter().flatten().map(|sums| sums.chunk.size()).sum();
    let all_bits = bytes.div_ceil(SMALL_PARTITION).next_power_of_two().ilog2();
    let bits = all_bits.min(MAX_BUCKET_BITS);
    let split_bits = Some((all_bits - bits).min(*SPLIT_BITS.end()));
    let split_bits = split_bits.filter(|it| SPLIT_BITS.contains(it));
    // By part and then by side.
    let piles = split_bits.map_or(0, |it| sides.len() << it);
    let in_memory = executor.memory_for_a_stage() / executor.workers / piles.max(1);
    let start = || {
        let totals = Totals {
            sides: sides.len(),
            keys: Dictionary::default(),
            totals: Vec::new(),
        };
        (start(), totals, vec![Pile::default(); piles])
    };
    let states = executor.run(0..1 << bits, start, |(state, totals, piles), partition| {
        let blocks = sides.iter().enumerate();
        let blocks = blocks.flat_map(|(side, all)| all.iter().map(move |sums| (side, sums)));
        let Some(split_bits) = split_bits else {
            for (side, sums) in blocks {
                sums.partition(partition, bits, |sum| totals.add(side, sum))?;
            }
            totals.drain(|key, totals| visit(state, key, totals));
            return Ok(());
        };
        let file = Spool::new(0);
        for (side, sums) in blocks {
            let mut spilled = Ok(());
            sums.partition(partition, bits, |sum| {
                let part = bucket(sum.hash, bits + split_bits) % (1 << split_bits);
                let pile = &mut piles[part * sides.len() + side];
                sum.write(&mut pile.newest);
                if let Err(error) = pile.spool_past(in_memory, &file) {
                    spilled = Err(error);
                }
            })?;
            spilled?;
        }
        for part in piles.chunks_mut(sides.len()) {
            for (side, pile) in part.iter_mut().enumerate() {
                pile.for_each(|bytes| sums::read(bytes).for_each(|sum| totals.add(side, sum)))?;
                pile.clear();
            }
            totals.drain(|key, totals| visit(state, key, totals));
        }
        Ok(())
    })?;
    Ok(states.into_iter().map(|(state, ..)| state).collect())
}
