//! The distinct origins and pages of some rows.
//!
//! The largest rows are counted by [masks]. The others have few responses, so their origins and
//! pages are simply listed and added up.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use headcount_report::Sample;
use headcount_store::{Entity, Spool};

use super::masks::{self, Masks, Word};
use super::sums::{self, Sums, SumsBuilder};
use super::{Blocks, ChosenRows};
use crate::Error;
use crate::combinations::{gather, marked};
use crate::data::Entities;
use crate::executor::Executor;
use crate::lists::Lists;

const TOP_ORIGINS: usize = 3;
/// A block's lists are written out when they take this many bytes.
const MAX_LISTED: usize = if cfg!(test) { 4 << 10 } else { 4 << 20 };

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
        let (mut all, mut lists) = (vec![Distinct::default(); self.rows.len()], Vec::new());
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
                || (workers.fetch_add(1, Relaxed), Vec::new()),
                |(worker, lists), &(entities, block)| {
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
                            self.list(
                                &codes,
                                &self.listed(&rows, entity, bits),
                                entity,
                                &entities[at],
                                lists,
                            )?;
                        }
                    }
                    Ok(())
                },
            )?;
            lists.extend(listed.into_iter().flat_map(|(_, lists)| lists));
            for (entity, masks) in masks.into_iter().enumerate() {
                for (row, count) in all.iter_mut().zip(masks.count(self.executor)?) {
                    row.counts[entity] += count;
                }
            }
        }
        self.add_up_lists(&lists, bits, &mut all)?;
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

    /// Lists the responses of each row and id in a block.
    fn list(
        &self,
        codes: &[u16],
        rows: &Lists,
        entity: Entity,
        entities: &Entities,
        out: &mut Vec<Sums>,
    ) -> Result<(), Error> {
        if rows.items.is_empty() {
            return Ok(());
        }
        // By code: the entity of each record.
        let has_rows =
            Vec::from_iter((0..rows.len()).map(|it| u16::from(!rows.get(it).is_empty())));
        let records = marked(&gather(&has_rows, codes));
        let by_record = entities.codes.by_record();
        let pair = |&record: &u16| [codes, &by_record].map(|it| it[usize::from(record)].into());
        let members = Lists::grouped(rows.len(), records.iter().map(pair));
        let mut pairs = Vec::with_capacity(rows.items.len());
        for code in 0..rows.len() {
            pairs.extend(rows.get(code).iter().map(|&row| (row, code)));
        }
        // Rows are few, which this sort is quick for.
        pairs.sort_unstable_by_key(|&(row, _)| row);

        let (mut responses, mut sums) =
            (vec![0_u16; entities.ids.len() + 1], SumsBuilder::default());
        let mut seen = vec![0; responses.len() + 1];
        for of_row in pairs.chunk_by(|a, b| a.0 == b.0) {
            // Writing every member, and moving on only past new ones, needs no branch.
            let mut count = 0;
            for &(_, code) in of_row {
                for &member in members.get(code) {
                    let responses = &mut responses[member as usize];
                    (seen[count], *responses) = (member as usize, *responses + 1);
                    count += usize::from(*responses == 1);
                }
            }
            for &member in &seen[..count] {
                let responses = std::mem::take(&mut responses[member]);
                if let Some(&id) = entities.ids.get(member.wrapping_sub(1)) {
                    let key = [of_row[0].0, id, entity as u32];
                    sums.push(responses.into(), |out| out.extend(bytemuck::bytes_of(&key)));
                }
            }
            if sums.size() >= MAX_LISTED {
                out.push(std::mem::take(&mut sums).finish(&self.spool)?.0);
            }
        }
        sums.finish(&self.spool).map(|(sums, _)| out.push(sums))
    }

    fn add_up_lists(&self, lists: &[Sums], bits: usize, all: &mut [Distinct]) -> Result<(), Error> {
        // Ids are in the order of the names, so they also break ties as the names would.
        type Top = Vec<(Reverse<u64>, u32)>;
        let offer = |top: &mut Top, origin| {
            let at = top.partition_point(|&other| other < origin);
            if at < TOP_ORIGINS {
                top.insert(at, origin);
                top.truncate(TOP_ORIGINS);
            }
        };
        let counts: Vec<[AtomicU64; 2]> = bytemuck::zeroed_vec(all.len() - bits);
        let visit = |tops: &mut HashMap<u32, Top>, key: &[u8], responses: &[u64]| {
            let [row, id, entity]: [u32; 3] = bytemuck::pod_read_unaligned(key);
            if let Some(listed) = (row as usize).checked_sub(bits) {
                counts[listed][entity as usize].fetch_add(1, Relaxed);
            }
            if entity == Entity::Origin as u32 && self.with_top[row as usize] {
                offer(tops.entry(row).or_default(), (Reverse(responses[0]), id));
            }
        };
        let lists = [lists.iter().collect()];
        let mut tops = HashMap::<u32, Top>::default();
        for (row, top) in sums::add_up(self.executor, &lists, HashMap::default, visit)?
            .into_iter()
            .flatten()
        {
            top.into_iter()
                .for_each(|origin| offer(tops.entry(row).or_default(), origin));
        }
        for (row, counts) in all[bits..].iter_mut().zip(counts) {
            row.counts = counts.map(AtomicU64::into_inner);
        }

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
