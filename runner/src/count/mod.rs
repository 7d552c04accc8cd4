//! Exact counts of responses, origins and pages, in bounded memory.
//!
//! 1. One scan finds each record's [outcome](outcomes): the rows that it is counted in. What is
//!    kept of a [`block`] is a small code for each record, and the responses of each row.
//! 2. Those [`sums`] are [added up](mod@add_up) over all blocks, which tells which rows will be shown.
//! 3. Only for these rows, the kept codes give the [`distinct`] origins and pages, and the
//!    [`details`].
//!
//! Counted blocks stay in memory as far as they fit, and otherwise go to a temporary file. A
//! partial result is the same blocks in a file, so `merge` starts at step 2.

mod add_up;
mod amounts;
pub(crate) mod block;
pub(crate) mod details;
pub(crate) mod distinct;
pub(crate) mod groups;
pub(crate) mod judge;
pub(crate) mod key;
mod listed;
mod masks;
pub(crate) mod outcomes;
pub(crate) mod percentiles;
mod record_marks;
pub(crate) mod spooled;
pub(crate) mod sums;
#[cfg(test)]
mod tests;

use headcount_store::Dictionary;

pub(crate) use self::add_up::add_up;
use self::block::{CountedBlock, KeptEntities};
use self::spooled::get;
use self::sums::Sums;
use crate::Error;
use crate::data::Names;
use crate::lists::Lists;

/// The result of the scan.
pub(crate) struct Counted {
    /// By entity: the origins and pages that ids stand for.
    pub names: [Names; 2],
    /// The blocks that have a selected record, in order.
    pub blocks: Vec<ScannedBlock>,
}

pub(crate) struct ScannedBlock {
    /// Its place among the blocks of the scan.
    pub number: usize,
    pub entities: KeptEntities,
    /// Each with the number of its analysis. One that counts very much, or in layers, has several.
    pub counts: Vec<(usize, CountedBlock)>,
}

/// The counted blocks of one analysis.
pub(crate) struct Blocks<'a> {
    pub names: &'a [Names; 2],
    pub blocks: Vec<(&'a KeptEntities, &'a CountedBlock)>,
}

impl Counted {
    pub fn of_analysis(&self, analysis: usize) -> Blocks<'_> {
        let blocks = self.blocks.iter().flat_map(|block| {
            let own = block.counts.iter().filter(move |it| it.0 == analysis);
            own.map(|(_, counts)| (&block.entities, counts))
        });
        Blocks {
            names: &self.names,
            blocks: blocks.collect(),
        }
    }
}

impl<'a> Blocks<'a> {
    /// For each side of a comparison, one list of sums from each of its blocks.
    pub fn sums(sides: &[Self], pick: fn(&CountedBlock) -> &Sums) -> Vec<Vec<&'a Sums>> {
        let of_side = |side: &Self| side.blocks.iter().map(|it| pick(it.1)).collect();
        sides.iter().map(of_side).collect()
    }
}

/// The rows that step 3 is about, numbered in the order in which they are given.
pub(crate) struct ChosenRows {
    keys: Dictionary,
    hashes: Vec<u32>,
}

impl ChosenRows {
    /// In [`locate`](Self::locate), a row that is not chosen.
    pub const OTHER: u32 = u32::MAX;

    pub fn new<'a>(all: impl Iterator<Item = &'a [u8]>) -> Self {
        let (mut keys, mut hashes) = (Dictionary::default(), Vec::new());
        for key in all {
            let hash = sums::hash(key);
            keys.intern_hashed(hash, key);
            hashes.push(hash);
        }
        Self { keys, hashes }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The number of each of a block's rows.
    pub fn locate(&self, block: &CountedBlock) -> Result<Vec<u32>, Error> {
        let mut numbers = vec![Self::OTHER; block.rows()];
        let (denominators, keys) = numbers.split_at_mut(block.denominators.len);
        for (sums, numbers) in [(&block.denominators, denominators), (&block.keys, keys)] {
            sums.find(&self.hashes, |at, sum| {
                let number = self.keys.find_hashed(sum.hash, sum.key);
                numbers[at] = number.unwrap_or(Self::OTHER);
            })?;
        }
        Ok(numbers)
    }

    /// By the code of a block's records: the chosen rows that they are in.
    pub fn by_code(&self, block: &CountedBlock) -> Result<Lists, Error> {
        let chosen = self.locate(block)?;
        let (bounds, items) = (get::<u32>(&block.bounds)?, get::<u32>(&block.items)?);
        let rows = items.iter().map(|&row| chosen[row as usize]);
        Ok(Lists::filtered(&bounds, rows, |row| row != Self::OTHER))
    }
}
