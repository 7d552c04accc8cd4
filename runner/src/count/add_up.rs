//! Adds up the [`Sums`] of all blocks by key, for any number of keys.
//!
//! A *partition* is a range of hashes, so it is one slice of each block, and is added up alone. One
//! that would not fit in the cache is first split by more bits of the hashes. The time for each sum
//! then hardly depends on how many there are.

use headcount_store::{Dictionary, Spool};

use super::spooled::Pile;
use super::sums::{self, MAX_BUCKET_BITS, Sum, Sums, bucket};
use crate::Error;
use crate::executor::Executor;

/// Partitions are made about this small, so that their tables stay in the cache.
const SMALL_PARTITION: usize = if cfg!(test) { 1 << 6 } else { 256 << 10 };
/// Splitting copies each sum, which does not pay for only a few parts.
const MIN_PART_BITS: u32 = 3;
const MAX_PART_BITS: u32 = 8;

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

/// One thread's parts of a partition that is too large for the cache.
struct Parts {
    /// The bits of a hash that name its partition and then its part.
    bits: u32,
    /// By side, and then by part: sums as they are [written](Sum::write).
    piles: Vec<Vec<Pile<u8>>>,
    /// The bytes that each pile may keep in memory.
    in_memory: usize,
    file: Spool,
}

impl Parts {
    #[inline(always)]
    fn add(&mut self, side: usize, sum: Sum<'_>) -> Result<(), Error> {
        let piles = &mut self.piles[side];
        let part = bucket(sum.hash, self.bits) & (piles.len() - 1);
        sum.write(&mut piles[part].newest);
        piles[part].spool_past(self.in_memory, &self.file)
    }

    /// Adds up each part in turn, and leaves them all empty.
    fn drain(
        &mut self,
        totals: &mut Totals,
        mut visit: impl FnMut(&[u8], &[u64]),
    ) -> Result<(), Error> {
        for part in 0..self.piles[0].len() {
            for (side, piles) in self.piles.iter_mut().enumerate() {
                let add = |bytes: &[u8]| sums::read(bytes).for_each(|sum| totals.add(side, sum));
                piles[part].for_each(add)?;
                piles[part].clear();
            }
            totals.drain(&mut visit);
        }
        // This removes the temporary file.
        self.file = Spool::new(0);
        Ok(())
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
    let part_bits = (all_bits - bits).min(MAX_PART_BITS);
    let start = || {
        let totals = Totals {
            sides: sides.len(),
            keys: Dictionary::default(),
            totals: Vec::new(),
        };
        let parts = (part_bits >= MIN_PART_BITS).then(|| Parts {
            bits: bits + part_bits,
            piles: vec![vec![Pile::default(); 1 << part_bits]; sides.len()],
            in_memory: executor.memory_for_a_workers_stage() / (sides.len() << part_bits),
            file: Spool::new(0),
        });
        (start(), totals, parts)
    };
    let states = executor.run(0..1 << bits, start, |(state, totals, parts), partition| {
        for (side, blocks) in sides.iter().enumerate() {
            for sums in blocks {
                sums.partition(partition, bits, |sum| {
                    match parts {
                        Some(parts) => parts.add(side, sum)?,
                        None => totals.add(side, sum),
                    }
                    Ok(())
                })?;
            }
        }
        let visit = |key: &[u8], totals: &[u64]| visit(state, key, totals);
        match parts {
            Some(parts) => parts.drain(totals, visit)?,
            None => totals.drain(visit),
        }
        Ok(())
    })?;
    Ok(states.into_iter().map(|(state, ..)| state).collect())
}
