//! Fills the gaps that the limit leaves in a wide table.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Ranking, Row};
use crate::Error;
use crate::count::key::{RowKey, UNGROUPED};
use crate::count::{Blocks, add_up};

/// Past this many rows in all groups of a table, only the keys within the limit are filled in.
const MAX_WIDE_CELLS: usize = 20_000;

impl Ranking<'_> {
    /// Where the limit has cut a group's table, adds the rows that lead in other groups, so that a
    /// wide table has no gap.
    pub fn give_each_group_every_key(&mut self) -> Result<(), Error> {
        // By the prefix of a table without its group: the responses of each key so far.
        let mut leaders = HashMap::<Vec<u8>, HashMap<&[u8], u64>>::default();
        for row in self.tables.values().flat_map(|table| &table.rows) {
            if let Some(RowKey { place, key, .. }) = RowKey::parse(&row.key) {
                let table = leaders.entry(RowKey::prefix(UNGROUPED, place)).or_default();
                *table.entry(key).or_default() +=
                    row.counts.iter().map(|it| it.responses).sum::<u64>();
            }
        }
        let most = self.query.limit.max(MAX_WIDE_CELLS / self.groups.len());
        let leaders = HashMap::from_iter(leaders.into_iter().map(|(table, keys)| {
            let mut keys = Vec::from_iter(keys.into_iter().map(|(key, it)| (Reverse(it), key)));
            keys.sort_unstable();
            keys.truncate(most);
            (table, keys)
        }));
        let mut missing = HashMap::<Vec<u8>, Vec<u64>>::default();
        for (prefix, table) in self
            .tables
            .iter()
            .filter(|it| it.1.keys > it.1.rows.len() as u64)
        {
            let place = RowKey::parse(prefix).map(|row| RowKey::prefix(UNGROUPED, row.place));
            for (_, key) in place
                .and_then(|place| leaders.get(&place))
                .into_iter()
                .flatten()
            {
                missing.insert([prefix, *key].concat(), vec![0; self.sides.len()]);
            }
            table
                .rows
                .iter()
                .for_each(|row| drop(missing.remove(&row.key)));
        }
        let keep = |found: &mut Vec<_>, key: &[u8], responses: &[u64]| {
            found.extend(
                missing
                    .contains_key(key)
                    .then(|| (key.to_vec(), responses.to_vec())),
            );
        };
        let found = add_up(
            self.executor,
            &Blocks::sums(self.sides, |block| &block.keys),
            Vec::new,
            keep,
        )?;
        missing.extend(found.into_iter().flatten());
        let mut rows = Vec::from_iter(
            missing
                .into_iter()
                .map(|(key, it)| self.unmeasured(key, it.into_iter())),
        );
        self.measure(&mut rows)?;
        let size = |row: &Row| Reverse(row.counts.last().and_then(|&it| self.query.sort.of(it)));
        rows.sort_by(|a, b| (size(a), &a.key).cmp(&(size(b), &b.key)));
        rows.into_iter().for_each(|row| self.add(row));
        Ok(())
    }
}
