//! The distinct origins and pages of some rows.
//!
//! The largest rows are counted by [masks]. The others have few responses, so their origins and
//! pages are simply listed and added up.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use headcount_report::Sample;
use headcount_store::{Entity, Spool};

use super::block::{CountedBlock, get};
use super::masks::{self, Masks, WORD};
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
    let counted = match rows.len().div_ceil(WORD) {
        0 => Vec::new(),
        1 => pass.count::<1>()?,
        2 => pass.count::<2>()?,
        3 | 4 => pass.count::<4>()?,
        _ => pass.count::<8>()?,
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
    fn count<const WORDS: usize>(&self) -> Result<Vec<Distinct>, Error> {
        let bits = self.rows.len().min(WORDS * WORD);
        let (mut all, mut lists) = (vec![Distinct::default(); self.rows.len()], Vec::new());
        // Where the masks of all ids do not fit in memory, each pass takes a range of them.
        let ids = self.blocks.names.each_ref().map(|names| names.len());
        let step = (self.executor.memory_for_a_stage() / size_of::<[u64; WORDS]>()).max(1024);
        for first in (0..ids[0].max(ids[1])).step_by(step) {
            let masks = ids.map(|ids| Masks::<WORDS>::new(first.min(ids)..ids.min(first + step)));
            let listed = self.executor.run(
                self.blocks.blocks.iter(),
                Vec::new,
                |lists, &(entities, block)| {
                    let (entities, codes) =
                        (entities.read(self.blocks.names)?, block.read_codes()?);
                    let rows = self.rows_by_code(block)?;
                    let columns = entities
                        .each_ref()
                        .map(|it| (&it.codes[..], it.ids.len() + 1));
                    let own = masks::of_block(&codes, &rows, columns);
                    for entity in Entity::ALL {
                        let at = entity as usize;
                        masks[at].add(&entities[at].ids, &own[at][1..]);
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
            lists.extend(listed.into_iter().flatten());
            for (entity, masks) in masks.into_iter().enumerate() {
                for (row, count) in all.iter_mut().zip(masks.count(self.executor)?) {
                    row.counts[entity] += count;
                }
            }
        }
        self.add_up_lists(&lists, bits, &mut all)?;
        Ok(all)
    }

    /// By the code of a block's records: the chosen rows that they are in.
    fn rows_by_code(&self, block: &CountedBlock) -> Result<Lists, Error> {
        let chosen = self.rows.locate(block)?;
        let (bounds, items) = (get::<u32>(&block.bounds)?, get::<u32>(&block.items)?);
        let rows = items.iter().map(|&row| chosen[row as usize]);
        Ok(Lists::filtered(&bounds, rows, |row| {
            row != ChosenRows::OTHER
        }))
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
        let pair =
            |&record: &u16| [codes, &entities.codes].map(|it| it[usize::from(record)].into());
        let members = Lists::grouped(rows.len(), records.iter().map(pair));
        let pairs =
            (0..rows.len()).flat_map(|code| rows.get(code).iter().map(move |&row| (row, code)));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();

        let (mut responses, mut sums) =
            (vec![0_u16; entities.ids.len() + 1], SumsBuilder::default());
        let mut seen = Vec::new();
        for of_row in pairs.chunk_by(|a, b| a.0 == b.0) {
            for &member in of_row.iter().flat_map(|&(_, code)| members.get(code)) {
                responses[member as usize] += 1;
                seen.extend((responses[member as usize] == 1).then_some(member as usize));
            }
            for member in seen.drain(..) {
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
