//! Many short lists of numbers, end to end.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Lists that are numbered from 0, in the order in which they were ended.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    pub items: Vec<u32>,
    /// List `n` is `items[bounds[n]..bounds[n + 1]]`.
    pub bounds: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl Lists {
    /// Lists with these bounds and items, without the items that fail a test.
    pub fn filtered(
        bounds: &[u32],
        items: impl ExactSizeIterator<Item = u32>,
        test: impl Fn(u32) -> bool,
    ) -> Self {
        // Writing every item, and moving on only past those that pass, needs no branch.
        let (mut kept, mut count) = (vec![0; items.len() + 1], 0);
        let mut kept_before = vec![0; items.len() + 1];
        for (item, kept_before) in items.zip(&mut kept_before[1..]) {
            kept[count] = item;
            count += usize::from(test(item));
            *kept_before = count as u32;
        }
        kept.truncate(count);
        let bounds = bounds.iter().map(|&at| kept_before[at as usize]).collect();
        Self {
            items: kept,
            bounds,
        }
    }

    /// This many lists, from pairs of a list's number and an item.
    pub fn grouped(lists: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        // While the items are placed, `bounds[n + 1]` is the next free place of list `n`.
        let mut bounds = vec![0; lists + 2];
        pairs
            .clone()
            .for_each(|[list, _]| bounds[list as usize + 2] += 1);
        for at in 2..bounds.len() {
            bounds[at] += bounds[at - 1];
        }
        let mut items = vec![0; bounds.pop().unwrap_or(0) as usize];
        for [list, item] in pairs {
            let next = &mut bounds[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Self { items, bounds }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }

    /// Ends a list, which has the items that were added since the last one ended.
    #[inline]
    pub fn end(&mut self) {
        self.bounds.push(self.items.len() as u32);
    }

    /// Adds empty lists until there are at least this many.
    #[inline]
    pub fn pad_to(&mut self, lists: usize) {
        (self.len()..lists).for_each(|_| self.end());
    }

    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.end();
    }

    /// The memory that the lists take, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.bounds[..])
    }
}

/// [`Lists`] in which no list appears twice.
#[derive(Debug, Default)]
pub(crate) struct DistinctLists {
    pub lists: Lists,
    /// Each list's hash and number.
    index: HashTable<(u32, u32)>,
    state: RandomState,
}

impl DistinctLists {
    /// The number of `list`, which is added if it is new.
    pub fn intern(&mut self, list: &[u32]) -> u32 {
        // The table takes its bucket from the low bits and its tag from the high ones.
        let widen = |hash: u32| u64::from(hash) * 0x1_0000_0001;
        let hash = self.state.hash_one(list) as u32;
        let is_same = |&(other, number): &(u32, u32)| {
            other == hash && self.lists.get(number as usize).iter().eq(list)
        };
        if let Some(&(_, number)) = self.index.find(widen(hash), is_same) {
            return number;
        }
        let number = self.lists.len() as u32;
        self.lists.push(list.iter().copied());
        self.index
            .insert_unique(widen(hash), (hash, number), |entry| widen(entry.0));
        number
    }

    pub fn size(&self) -> usize {
        self.lists.size() + self.index.allocation_size()
    }
}
