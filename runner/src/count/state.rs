//! The counts in memory, which all threads add to.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use headcount_store::Dictionary;

use super::id_set::IdSet;
use super::{RowKey, identity};

/// The top bits of a key's order choose its shard, so shards in turn are in order too.
const SHARD_BITS: u32 = 7;

pub(crate) struct State {
    pub(super) origins: Mutex<Known>,
    pub(super) pages: Mutex<Known>,
    pub(super) shards: Vec<Mutex<Shard>>,
    shards_memory: AtomicUsize,
    turn: AtomicUsize,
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
    rows: Vec<(Range<usize>, Addition)>,
    /// Indexes into `rows`.
    by_shard: Vec<Vec<u32>>,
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
        let start = self.keys.len();
        key.write(&mut self.keys);
        self.rows.push((start..self.keys.len(), addition));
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
            turn: AtomicUsize::new(0),
        }
    }
}

impl State {
    /// Takes all the additions.
    pub(super) fn add(&self, additions: &mut Additions) {
        let Additions {
            keys,
            members,
            rows,
            by_shard,
        } = additions;
        by_shard.resize_with(self.shards.len(), Vec::new);
        for ((key, _), index) in rows.iter().zip(0..) {
            let order = RowKey::order(&keys[key.clone()]).expect("our own key");
            by_shard[(order >> (u64::BITS - SHARD_BITS)) as usize].push(index);
        }
        // Threads that went through the shards in step would wait for each other.
        let first = self.turn.fetch_add(13, Ordering::Relaxed);
        for number in (0..self.shards.len()).map(|step| (first + step) % self.shards.len()) {
            let own = by_shard[number]
                .drain(..)
                .map(|index| &rows[index as usize]);
            let (own_keys, own): (Vec<_>, Vec<_>) = own
                .map(|(key, addition)| (&keys[key.clone()], addition))
                .unzip();
            if !own.is_empty() {
                let growth = lock(&self.shards[number]).add(&own_keys, &own, members);
                self.shards_memory.fetch_add(growth, Ordering::Relaxed);
            }
        }
        keys.clear();
        members.clear();
        rows.clear();
    }

    /// The memory held, with what it takes to write it out.
    pub(super) fn memory(&self) -> usize {
        let known = lock(&self.origins).memory() + lock(&self.pages).memory();
        known + self.shards_memory.load(Ordering::Relaxed)
    }
}

impl Shard {
    /// Returns by how much the memory has grown, wrapping if it has shrunk.
    fn add(&mut self, keys: &[&[u8]], additions: &[&Addition], members: &[(u32, u32)]) -> usize {
        let before = self.memory();
        let mut numbers = Vec::with_capacity(keys.len());
        self.keys
            .intern_all(keys, |number| numbers.push(number as usize));
        self.rows.resize_with(self.keys.len(), Count::default);
        // A short loop first, in which the waits for each row's memory overlap.
        for (&number, addition) in numbers.iter().zip(additions) {
            let row = &mut self.rows[number];
            row.amount = row.amount.saturating_add(addition.amount);
            std::hint::black_box(row.origins.memory() + row.pages.memory());
        }
        for (&number, addition) in numbers.iter().zip(additions) {
            let row = &mut self.rows[number];
            self.sets_memory -= row.origins.memory() + row.pages.memory();
            if addition.is_weighted && !row.origins.is_weighted() {
                row.origins = IdSet::weighted();
            }
            row.origins.add(&members[addition.origins.clone()]);
            row.pages.add(&members[addition.pages.clone()]);
            self.sets_memory += row.origins.memory() + row.pages.memory();
        }
        self.memory().wrapping_sub(before)
    }

    fn memory(&self) -> usize {
        self.keys.memory() + self.rows.capacity() * size_of::<Count>() + self.sets_memory
    }
}

impl Known {
    /// The id of each text, in order.
    pub fn ids(known: &Mutex<Self>, texts: &[&[u8]]) -> Vec<u32> {
        let identities: Vec<_>;
        let mut entries = texts.to_vec();
        if !lock(known).is_text {
            identities = texts
                .iter()
                .map(|text| identity(text).to_le_bytes())
                .collect();
            entries = identities.iter().map(|identity| &identity[..]).collect();
        }
        let mut ids = Vec::with_capacity(texts.len());
        lock(known).entries.intern_all(&entries, |id| ids.push(id));
        ids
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
