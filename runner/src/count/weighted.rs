//! The responses from each origin of a row.

use foldhash::HashMap;

use super::id_set::highest;

/// A slot for every id is used while at least one in this many has responses.
const SPARSEST: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Weighted {
    /// By id, for as many ids as are dense enough. New origins have the highest ids, so a common
    /// row mostly writes to the end of this, where a hash table would miss the cache.
    dense: Vec<u64>,
    dense_count: usize,
    /// The ids past those.
    sparse: HashMap<u32, u64>,
}

impl Weighted {
    pub fn add(&mut self, members: &[(u32, u32)]) {
        let slots = highest(members.iter().map(|&(id, _)| id)) + 1;
        if slots > self.dense.len() && slots <= SPARSEST * (self.count() as usize + members.len()) {
            self.dense.resize(slots, 0);
            for (id, responses) in std::mem::take(&mut self.sparse) {
                self.add_one(id, responses);
            }
        }
        for &(id, responses) in members {
            self.add_one(id, responses.into());
        }
    }

    #[inline]
    fn add_one(&mut self, id: u32, responses: u64) {
        match self.dense.get_mut(id as usize) {
            Some(slot) => {
                self.dense_count += usize::from(*slot == 0);
                *slot += responses;
            }
            None => *self.sparse.entry(id).or_default() += responses,
        }
    }

    pub fn count(&self) -> u64 {
        (self.dense_count + self.sparse.len()) as u64
    }

    pub fn for_each(&self, mut visit: impl FnMut(u32, u64)) {
        let dense = (0..)
            .zip(&self.dense)
            .filter(|(_, responses)| **responses > 0);
        let sparse = self.sparse.iter().map(|(&id, responses)| (id, responses));
        dense
            .chain(sparse)
            .for_each(|(id, &responses)| visit(id, responses));
    }

    pub fn memory(&self) -> usize {
        // An entry and its control byte, in a table that is at most seven eighths full.
        self.dense.capacity() * size_of::<u64>() + self.sparse.capacity() * 20
    }
}
