//! The counts in memory, which all threads add to.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use headcount_store::Dictionary;

use super::id_set::IdSet;
use super::{RowKey, identity};

/// The top bits of a key's order choose its shard, so shards in turn are in order too.
const SHARD_BITS: u32 = 8;

pub(crate) struct State {
    pub(super) origins: Mutex<Known>,
    pub(super) pages: Mutex<Known>,
    pub(super) shards: Vec<Mutex<Shard>>,
    shards_memory: AtomicUsize,
}

/// Origins or pages, numbered as they are first met, so that sets of them are small.
pub(super) struct Known {
    /// Origins are kept as text, to be shown. Of a page, its identity is enough.
    is_text: bool,
    entries: Dictionary,
}

#[derive(Default)]
pub(super) struct Shard {
    pub keys: Dictionary,
    pub rows: Vec<Count>,
    sets_memory: usize,
}

#[derive(Debug, Default)]
pub(super) struct Count {
    /// Responses, or a detail's amount.
    pub amount: u64,
    pub origins: IdSet,
    pub pages: IdSet,
}

/// What a block adds, gathered so that each shard is locked only once.
#[derive(Default)]
pub(super) struct Additions {
    keys: Vec<u8>,
    /// Ids, each with its responses.
    pub members: Vec<(u32, u32)>,
    by_shard: Vec<Vec<(Range<usize>, Addition)>>,
}

#[derive(Default)]
pub(super) struct Addition {
    pub amount: u64,
    pub is_weighted: bool,
    /// Where they are in [`Additions::members`].
    pub origins: Range<usize>,
    pub pages: Range<usize>,
}

impl Additions {
    pub fn members(&mut self, members: impl Iterator<Item = (u32, u32)>) -> Range<usize> {
        let start = self.members.len();
        self.members.extend(members);
        start..self.members.len()
    }

    #[inline]
    pub fn push(&mut self, key: RowKey<'_>, addition: Addition) {
        self.by_shard.resize_with(1 << SHARD_BITS, Vec::new);
        let start = self.keys.len();
        let shard = key.write(&mut self.keys) >> (u64::BITS - SHARD_BITS);
        self.by_shard[shard as usize].push((start..self.keys.len(), addition));
    }
}

impl Default for State {
    fn default() -> Self {
        let known = |is_text| {
            let entries = Dictionary::default();
            Mutex::new(Known { is_text, entries })
        };
        Self {
            origins: known(true),
            pages: known(false),
            shards: (0..1 << SHARD_BITS).map(|_| Mutex::default()).collect(),
            shards_memory: AtomicUsize::new(0),
        }
    }
}

impl State {
    /// Takes all the additions.
    pub(super) fn add(&self, additions: &mut Additions) {
        for (shard, own) in self.shards.iter().zip(&mut additions.by_shard) {
            if own.is_empty() {
                continue;
            }
            let mut shard = lock(shard);
            let before = shard.memory();
            for (key, addition) in own.drain(..) {
                shard.add(&additions.keys[key], &addition, &additions.members);
            }
            let growth = shard.memory().wrapping_sub(before);
            self.shards_memory.fetch_add(growth, Ordering::Relaxed);
        }
        additions.keys.clear();
        additions.members.clear();
    }

    /// The memory held, with what it takes to write it out.
    pub(super) fn memory(&self) -> usize {
        let known = lock(&self.origins).memory() + lock(&self.pages).memory();
        known + self.shards_memory.load(Ordering::Relaxed)
    }
}

impl Shard {
    #[inline]
    fn add(&mut self, key: &[u8], addition: &Addition, members: &[(u32, u32)]) {
        let number = self.keys.intern(key) as usize;
        if number == self.rows.len() {
            self.rows.push(Count::default());
        }
        let row = &mut self.rows[number];
        self.sets_memory -= row.origins.memory() + row.pages.memory();
        if addition.is_weighted && !row.origins.is_weighted() {
            row.origins = IdSet::weighted();
        }
        row.amount = row.amount.saturating_add(addition.amount);
        row.origins.add(&members[addition.origins.clone()]);
        row.pages.add(&members[addition.pages.clone()]);
        self.sets_memory += row.origins.memory() + row.pages.memory();
    }

    fn memory(&self) -> usize {
        self.keys.memory() + self.rows.capacity() * size_of::<Count>() + self.sets_memory
    }
}

impl Known {
    #[inline]
    pub fn id(&mut self, text: &[u8]) -> u32 {
        match self.is_text {
            true => self.entries.intern(text),
            false => self.entries.intern(&identity(text).to_le_bytes()),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// An origin's text.
    pub fn text(&self, id: u32) -> &[u8] {
        self.entries.get(id)
    }

    pub fn identity(&self, id: u32) -> u128 {
        let entry = self.entries.get(id);
        match entry.try_into() {
            Ok(stored) if !self.is_text => u128::from_le_bytes(stored),
            _ => identity(entry),
        }
    }

    fn memory(&self) -> usize {
        // Writing a run takes an identity, an id and a rank for each, and a list of one row's.
        self.entries.memory() + self.len() * 56
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
