//! Merges sorted lists of names into one table, and finds each name's id in it.
//!
//! Lists are merged in groups as they come, and the groups' tables are merged at the end. All
//! that grows with the input is kept in a [`Spool`], so memory stays flat.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::table::TableWriter;
use super::{NameCursor, NameTable, decode_ids, encode_ids, take_gaps};
use crate::gzip::member::Level;
use crate::{Chunk, Error, Spool};

const LISTS_IN_A_GROUP: usize = 64;
const IDS_IN_A_CHUNK: usize = 4096;

/// Ascending ids of any number.
#[derive(Debug, Default)]
struct Ids(Vec<Chunk>);

impl Ids {
    fn push(&mut self, ids: &[u32], spool: &Spool) -> Result<(), Error> {
        let mut bytes = Vec::new();
        encode_ids(ids, &mut bytes);
        self.0.push(spool.put(&bytes)?);
        Ok(())
    }

    fn read(&self) -> Result<Vec<u32>, Error> {
        let mut ids = Vec::new();
        for chunk in &self.0 {
            let bytes = chunk.read()?;
            let gaps = take_gaps(&mut &bytes[..]).unwrap_or_default();
            ids.extend(decode_ids(gaps, u32::MAX).unwrap_or_default());
        }
        Ok(ids)
    }
}

/// Takes lists of names, each in ascending order.
#[derive(Debug)]
pub struct Numbering {
    spool: Spool,
    waiting: Vec<NameTable>,
    /// Each group's table, and the ids that its lists have in it.
    groups: Vec<(NameTable, Vec<Ids>)>,
}

/// The result of a [`Numbering`].
#[derive(Debug)]
pub struct Numbered {
    /// Every distinct name.
    pub names: NameTable,
    lists: Vec<Ids>,
}

impl Numbered {
    /// The id of each name in the list that was added as this number, from 0.
    pub fn ids(&self, list: usize) -> Result<Vec<u32>, Error> {
        self.lists[list].read()
    }
}

impl Numbering {
    /// Past `memory` bytes, names and ids go to a temporary file.
    pub fn new(memory: usize) -> Self {
        Self {
            spool: Spool::new(memory),
            waiting: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Adds a list.
    pub fn add<'a>(&mut self, names: impl Iterator<Item = &'a [u8]>) -> Result<(), Error> {
        let mut table = TableWriter::new(&self.spool, Level::Stored);
        for name in names {
            table.add(name)?;
        }
        let table = table.finish()?;
        self.add_own(table)
    }

    /// Adds a table as a list. It is copied, so that its file need not stay open.
    pub fn add_table(&mut self, table: &NameTable) -> Result<(), Error> {
        let mut copy = NameTable::default();
        for (member, names) in table.members() {
            copy.push_member(self.spool.put(&member.read()?)?, names)?;
        }
        self.add_own(copy)
    }

    fn add_own(&mut self, table: NameTable) -> Result<(), Error> {
        if self.waiting.len() == LISTS_IN_A_GROUP {
            self.merge_waiting(Level::Stored)?;
        }
        self.waiting.push(table);
        Ok(())
    }

    fn merge_waiting(&mut self, level: Level) -> Result<(), Error> {
        let tables = std::mem::take(&mut self.waiting);
        self.groups.push(merge(&tables, &self.spool, level)?);
        Ok(())
    }

    /// Numbers all the names, in a table whose members have this level.
    pub fn finish(mut self, level: Level) -> Result<Numbered, Error> {
        if self.groups.is_empty() {
            let (names, lists) = merge(&self.waiting, &self.spool, level)?;
            return Ok(Numbered { names, lists });
        }
        self.merge_waiting(Level::Stored)?;
        let (tables, groups): (Vec<_>, Vec<_>) = self.groups.into_iter().unzip();
        let (names, final_ids) = merge(&tables, &self.spool, level)?;
        let mut lists = Vec::new();
        for (group, final_ids) in groups.into_iter().zip(final_ids) {
            let final_ids = final_ids.read()?;
            for list in group {
                let ids = list.read()?.into_iter().map(|id| final_ids[id as usize]);
                let mut list = Ids::default();
                list.push(&Vec::from_iter(ids), &self.spool)?;
                lists.push(list);
            }
        }
        Ok(Numbered { names, lists })
    }
}

/// A table that is being merged, at its next name.
struct Head<'a> {
    /// The name's first bytes as a number, which settles most comparisons.
    prefix: [u128; 2],
    table: usize,
    cursor: Box<NameCursor<'a>>,
}

impl Head<'_> {
    fn advance(&mut self) -> Result<bool, Error> {
        let has_more = self.cursor.advance()?;
        if has_more {
            let (name, mut start) = (self.cursor.name(), [[0; 16]; 2]);
            let length = name.len().min(size_of_val(&start));
            start.as_flattened_mut()[..length].copy_from_slice(&name[..length]);
            self.prefix = start.map(u128::from_be_bytes);
        }
        Ok(has_more)
    }
}

/// Reversed, so that the heap gives the lowest name first.
impl Ord for Head<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let whole = || other.cursor.name().cmp(self.cursor.name());
        other.prefix.cmp(&self.prefix).then_with(whole)
    }
}

impl PartialOrd for Head<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Head<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Head<'_> {}

/// One table of all the names, and the ids that each table's names have in it.
fn merge(
    tables: &[NameTable],
    spool: &Spool,
    level: Level,
) -> Result<(NameTable, Vec<Ids>), Error> {
    let mut heap = BinaryHeap::new();
    for (table, names) in tables.iter().enumerate() {
        let mut head = Head {
            prefix: [0; 2],
            table,
            cursor: Box::new(names.cursor()),
        };
        if head.advance()? {
            heap.push(head);
        }
    }
    let mut merged = TableWriter::new(spool, level);
    let mut lists = Vec::from_iter(tables.iter().map(|_| Ids::default()));
    let mut waiting = vec![(Vec::new(), None); tables.len()];
    while let Some(mut head) = heap.peek_mut() {
        let (ids, last_id) = &mut waiting[head.table];
        let id = merged.add(head.cursor.name())?;
        if last_id.replace(id) == Some(id) {
            return Err(crate::error::Damage("a table has a name twice").at(0));
        }
        ids.push(id);
        let has_more = head.advance()?;
        if ids.len() == IDS_IN_A_CHUNK || !has_more {
            lists[head.table].push(ids, spool)?;
            ids.clear();
        }
        if !has_more {
            PeekMut::pop(head);
        }
    }
    Ok((merged.finish()?, lists))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn ids_are_places_among_all_the_names() {
        let mut random = fastrand::Rng::with_seed(1);
        for (lists, most_names, memory) in [(0, 1, 0), (3, 9000, 1 << 30), (150, 200, 10_000)] {
            let mut list = || {
                let count = random.usize(..most_names);
                let name = |_| format!("{:>width$}", random.u16(..), width = random.usize(..50));
                BTreeSet::from_iter((0..count).map(name).map(String::into_bytes))
            };
            let lists = Vec::from_iter((0..lists).map(|_| list()));
            let mut numbering = Numbering::new(memory);
            for list in &lists {
                numbering.add(list.iter().map(Vec::as_slice)).unwrap();
            }
            let numbered = numbering.finish(Level::Fast).unwrap();

            let all = Vec::from_iter(BTreeSet::from_iter(lists.iter().flatten().cloned()));
            let every_id = Vec::from_iter(0..numbered.names.len());
            assert_eq!(numbered.names.names(&every_id).unwrap(), all);
            for (number, list) in lists.iter().enumerate() {
                let places = list.iter().map(|it| all.binary_search(it).unwrap() as u32);
                assert_eq!(numbered.ids(number).unwrap(), Vec::from_iter(places));
            }
        }
    }
}
