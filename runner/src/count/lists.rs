use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Distinct lists, numbered as they are first met.
pub(super) struct Lists<T> {
    /// Each list's hash and number.
    index: HashTable<(u64, u32)>,
    state: RandomState,
    /// Each list as it was given, and then what is kept of it.
    items: Vec<T>,
    /// Where each of those two parts ends.
    bounds: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            index: HashTable::new(),
            state: RandomState::default(),
            items: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl<T: Copy + Eq + Hash> Lists<T> {
    pub fn len(&self) -> usize {
        self.bounds.len() / 2
    }

    pub fn has_items(&self) -> bool {
        !self.items.is_empty()
    }

    /// What was kept of a list.
    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        self.part(2 * number as usize + 1)
    }

    /// The number of `list`. If it is new, the items that `keep` accepts are kept under it.
    #[inline]
    pub fn intern(&mut self, list: &[T], keep: impl FnMut(&T) -> bool) -> u32 {
        // The items were just written one by one, and are quickest to read back the same way.
        let mut hasher = self.state.build_hasher();
        list.iter().for_each(|item| item.hash(&mut hasher));
        let hash = hasher.finish();
        let same = |&(other, number): &(u64, u32)| {
            let known = self.part(2 * number as usize);
            other == hash && known.len() == list.len() && (list.is_empty() || known == list)
        };
        if let Some(&(_, number)) = self.index.find(hash, same) {
            return number;
        }
        let number = self.len() as u32;
        self.index
            .insert_unique(hash, (hash, number), |entry| entry.0);
        self.items.extend_from_slice(list);
        self.push(list, keep)
    }

    /// Like [`intern`](Self::intern), for a list that is not expected to come again.
    #[inline]
    pub fn push(&mut self, list: &[T], keep: impl FnMut(&T) -> bool) -> u32 {
        let number = self.len() as u32;
        self.bounds.push(self.items.len());
        self.items.extend(list.iter().copied().filter(keep));
        self.bounds.push(self.items.len());
        number
    }

    pub fn clear(&mut self) {
        let used = self.index.len();
        self.index.clear();
        self.index.shrink_to(used, |entry| entry.0);
        self.items.clear();
        self.bounds.truncate(1);
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.items[..]) + 48 * self.len()
    }

    #[inline]
    fn part(&self, at: usize) -> &[T] {
        &self.items[self.bounds[at]..self.bounds[at + 1]]
    }
}
