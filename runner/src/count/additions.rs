//! What a worker has counted and not yet added to the shared state.

use super::RowKey;
use super::state::{SHARDS, shard_of};

/// Additions wait by shard, for several blocks if there are many rows. A shard is then locked
/// once, and brought into the cache once, for many of them.
pub(super) struct Additions {
    pub by_shard: Vec<ShardAdditions>,
    size: usize,
}

#[derive(Default)]
pub(super) struct ShardAdditions {
    keys: Vec<u8>,
    members: Vec<Member>,
    rows: Vec<Lengths>,
}

/// An origin's or page's id, and its responses.
pub(super) type Member = (u32, u32);

#[derive(Default)]
pub(super) struct Addition<'a> {
    /// Responses, or a detail's amount.
    pub amount: u64,
    /// Whether the responses of each origin are kept.
    pub is_weighted: bool,
    pub origins: &'a [Member],
    pub pages: &'a [Member],
}

struct Lengths {
    amount: u64,
    is_weighted: bool,
    key: u32,
    origins: u32,
    pages: u32,
}

impl Default for Additions {
    fn default() -> Self {
        Self {
            by_shard: (0..SHARDS).map(|_| ShardAdditions::default()).collect(),
            size: 0,
        }
    }
}

impl Additions {
    #[inline(always)]
    pub fn push(&mut self, key: RowKey<'_>, addition: &Addition<'_>) {
        let shard = &mut self.by_shard[shard_of(key.order())];
        let start = shard.keys.len();
        key.write(&mut shard.keys);
        let key = shard.keys.len() - start;
        shard.members.extend_from_slice(addition.origins);
        shard.members.extend_from_slice(addition.pages);
        shard.rows.push(Lengths {
            amount: addition.amount,
            is_weighted: addition.is_weighted,
            key: key as u32,
            origins: addition.origins.len() as u32,
            pages: addition.pages.len() as u32,
        });
        self.size += size_of::<Lengths>()
            + key
            + size_of_val(addition.origins)
            + size_of_val(addition.pages);
    }

    /// The bytes that wait.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn clear(&mut self) {
        for shard in &mut self.by_shard {
            // Which shards get the large rows changes, so each keeps no more than it just used.
            shard.keys.shrink_to(2 * shard.keys.len());
            shard.members.shrink_to(2 * shard.members.len());
            shard.keys.clear();
            shard.members.clear();
            shard.rows.clear();
        }
        self.size = 0;
    }
}

impl ShardAdditions {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        let mut keys = &self.keys[..];
        self.rows.iter().map(move |row| take(&mut keys, row.key))
    }

    pub fn iter(&self) -> impl Iterator<Item = Addition<'_>> {
        let mut members = &self.members[..];
        self.rows.iter().map(move |row| Addition {
            amount: row.amount,
            is_weighted: row.is_weighted,
            origins: take(&mut members, row.origins),
            pages: take(&mut members, row.pages),
        })
    }
}

#[inline]
fn take<'a, T>(rest: &mut &'a [T], length: u32) -> &'a [T] {
    rest.split_off(..length as usize).expect("lengths add up")
}
