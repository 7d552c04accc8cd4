//! The counts in memory, which all threads add to.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use headcount_store::Dictionary;

use super::additions::{Additions, ShardAdditions};
use super::id_set::IdSet;
use super::identity;
use crate::lock::lock;

const SHARD_BITS: u32 = 8;
pub(super) const SHARDS: usize = 1 << SHARD_BITS;

/// The top bits of a key's order choose its shard, so shards in turn are in order too.
pub(super) fn shard_of(order: u64) -> usize {
    (order >> (u64::BITS - SHARD_BITS)) as usize
}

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

impl Default for State {
    fn default() -> Self {
        let known = |is_text| {
            let entries = Dictionary::default();
            Mutex::new(Known { is_text, entries })
        };
        Self {
            origins: known(true),
            pages: known(false),
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            shards_memory: AtomicUsize::new(0),
            turn: AtomicUsize::new(0),
        }
    }
}

impl State {
    /// Takes all the additions.
    pub(super) fn add(&self, additions: &mut Additions) {
        // Threads that went through the shards in step would wait for each other.
        let first = self.turn.fetch_add(SHARDS / 2 + 13, Ordering::Relaxed) % SHARDS;
        for number in (first..SHARDS).chain(0..first) {
            let own = &additions.by_shard[number];
            if !own.is_empty() {
                let growth = lock(&self.shards[number]).add(own);
                self.shards_memory.fetch_add(growth, Ordering::Relaxed);
            }
        }
        additions.clear();
    }

    /// The memory held, with what it takes to write it out.
    pub(super) fn memory(&self) -> usize {
        let known = lock(&self.origins).memory() + lock(&self.pages).memory();
        known + self.shards_memory.load(Ordering::Relaxed)
    }
}

impl Shard {
    /// Returns by how much the memory has grown, wrapping if it has shrunk.
    fn add(&mut self, additions: &ShardAdditions) -> usize {
        let before = self.memory();
        let keys = Vec::from_iter(additions.keys());
        let mut numbers = Vec::with_capacity(keys.len());
        self.keys
            .intern_all(&keys, |number| numbers.push(number as usize));
        self.rows.resize_with(self.keys.len(), Count::default);
        // A short loop first, in which the waits for each row's memory overlap.
        let sizes = numbers.iter().map(|&number| self.rows[number].amount);
        std::hint::black_box(sizes.fold(0, u64::wrapping_add));
        for (number, addition) in numbers.into_iter().zip(additions.iter()) {
            let row = &mut self.rows[number];
            self.sets_memory -= row.origins.memory() + row.pages.memory();
            if addition.is_weighted && !row.origins.is_weighted() {
                row.origins = IdSet::weighted();
            }
            row.amount = row.amount.saturating_add(addition.amount);
            row.origins.add(addition.origins);
            row.pages.add(addition.pages);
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
