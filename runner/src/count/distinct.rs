//! The distinct origins and pages of some rows.
//!
//! The largest rows are counted by [masks]. The others have few responses, so their origins and
//! pages are simply [listed].

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use headcount_report::Sample;
use headcount_store::{Entity, Spool};

use super::listed::{self, Listing, TopOrigins};
use super::masks::{self, Masks, Word};
use super::{Blocks, ChosenRows};
use crate::Error;
use crate::executor::Executor;
use crate::lists::Lists;

/// A row whose origins and pages are wanted.
pub(crate) struct Wanted<'a> {
    pub key: &'a [u8],
    pub responses: u64,
    pub with_top_origins: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Distinct {
    /// By [`Entity`].
    pub counts: [u64; 2],
    pub top_origins: Vec<Sample>,
}

/// Counts the origins and pages of each row.
pub(crate) fn count(
    executor: &Executor,
    blocks: &Blocks<'_>,
    wanted: &[Wanted<'_>],
) -> Result<Vec<Distinct>, Error> {
    let mut order = Vec::from_iter((0..wanted.len()).filter(|&row| wanted[row].responses > 0));
    order.sort_by_key(|&row| Reverse(wanted[row].responses));
    let rows = ChosenRows::new(order.iter().map(|&row| wanted[row].key));
    let with_top = Vec::from_iter(order.iter().map(|&row| wanted[row].with_top_origins));
    let pass = Pass {
        executor,
        blocks,
        rows: &rows,
        with_top: &with_top,
        spool: Spool::new(executor.memory_for_a_stage()),
    };
    let counted = match rows.len() {
        0 => Vec::new(),
        1..=8 => pass.count::<u8, 1>()?,
        9..=32 => pass.count::<u32, 1>()?,
        33..=64 => pass.count::<u64, 1>()?,
        65..=128 => pass.count::<u64, 2>()?,
        129..=256 => pass.count::<u64, 4>()?,
        _ => pass.count::<u64, 8>()?,
    };
    let mut all = vec![Distinct::default(); wanted.len()];
    for (row, distinct) in order.into_iter().zip(counted) {
        all[row] = distinct;
    }
    Ok(all)
}

struct Pass<'a> {
    executor: &'a Executor,
    blocks: &'a Blocks<'a>,
    /// The largest first.
    rows: &'a ChosenRows,
    with_top: &'a [bool],
    spool: Spool,
}

impl Pass<'_> {
    fn count<W: Word, const WORDS: usize>(&self) -> Result<Vec<Distinct>, Error> {
        let bits = self.rows.len().min(8 * size_of::<[W; WORDS]>());
        let (mut all, mut listings) = (vec![Distinct::default(); self.rows.len()], Vec::new());
        // Where the masks of all ids do not fit in memory, each pass takes a range of them.
        let ids = self.blocks.names.each_ref().map(|names| names.len());
        let step = (self.executor.memory_for_a_stage() / size_of::<[W; WORDS]>()).max(1024);
        for first in (0..ids[0].max(ids[1])).step_by(step) {
            let masks = ids.map(|ids| {
                Masks::<W, WORDS>::new(first.min(ids)..ids.min(first + step), self.executor.workers)
            });
            let workers = AtomicUsize::new(0);
            let listed = self.executor.run(
                self.blocks.blocks.iter(),
                || (workers.fetch_add(1, Relaxed), Listing::default()),
                |(worker, listing), &(entities, block)| {
                    let (entities, codes) = (
                        entities.read(Entity::ALL, self.blocks.names)?,
                        block.read_codes()?,
                    );
                    let rows = self.rows.by_code(block)?;
                    let by_code = masks::of_rows(&rows);
                    for entity in Entity::ALL {
                        let at = entity as usize;
                        masks[at].add(*worker, &entities[at], &codes, &by_code);
                        if first == 0 {
                            let listed = self.listed(&rows, entity, bits);
                            listing.add(&codes, &listed, entity, &entities[at], &self.spool)?;
                        }
                    }
                    Ok(())
                },
            )?;
            listings.extend(listed.into_iter().map(|(_, listing)| listing));
            for (entity, masks) in masks.into_iter().enumerate() {
                for (row, count) in all.iter_mut().zip(masks.count(self.executor)?) {
                    row.counts[entity] += count;
                }
            }
        }
        let found = listed::count(self.executor, &listings, ids[0].max(ids[1]), self.with_top)?;
        for (row, counts) in all.iter_mut().zip(found.counts).skip(bits) {
            row.counts = counts;
        }
        self.name_top_origins(found.top_origins, &mut all)?;
        Ok(all)
    }

    /// Those of `rows` that are past the first `bits`, or whose top origins are wanted.
    fn listed(&self, rows: &Lists, entity: Entity, bits: usize) -> Lists {
        let with_top = entity == Entity::Origin && self.with_top[..bits].contains(&true);
        if !with_top && self.rows.len() == bits {
            return Lists::default();
        }
        let is_listed = |row: u32| row as usize >= bits || with_top && self.with_top[row as usize];
        Lists::filtered(&rows.bounds, rows.items.iter().copied(), is_listed)
    }

    fn name_top_origins(
        &self,
        tops: HashMap<u32, TopOrigins>,
        all: &mut [Distinct],
    ) -> Result<(), Error> {
        let mut ids = Vec::from_iter(tops.values().flatten().map(|&(_, id)| id));
        ids.sort_unstable();
        ids.dedup();
        let origins = &self.blocks.names[Entity::Origin as usize];
        let names = origins.table.names(&ids).map_err(|it| origins.error(it))?;
        for (row, top) in tops {
            let sample = |(Reverse(responses), id)| Sample {
                value: names[ids.partition_point(|&other| other < id)][..].into(),
                responses,
            };
            all[row as usize].top_origins = top.into_iter().map(sample).collect();
        }
        Ok(())
    }
}
