//! The distinct origins and pages of some rows.
//!
//! The largest rows get a bit each, and every origin and page a mask. A record is then one OR, and
//! a distinct count is the number of masks that have the row's bit. The other rows have few
//! responses, so their origins and pages are simply listed and added up.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use headcount_report::Sample;
use headcount_store::{Entity, Spool};

use super::block::{CountedBlock, Entities, get};
use super::sums::{self, Sums, SumsBuilder};
use super::{Blocks, ChosenRows};
use crate::Error;
use crate::combinations::marked;
use crate::executor::Executor;
use crate::lists::Lists;

const TOP_ORIGINS: usize = 3;
const WORD: usize = u64::BITS as usize;
/// A block's lists are written out when they have this many entries.
const MAX_LISTED: usize = if cfg!(test) { 1 << 8 } else { 1 << 18 };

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

/// What one thread has found.
struct Found {
    /// By entity and bit: how many masks this thread was the first to set the bit in.
    counts: [Vec<u64>; 2],
    lists: Vec<Sums>,
}

/// A block's records, and by their codes the chosen rows that they are in.
struct Located<'a> {
    codes: &'a [u16],
    rows: Lists,
}

impl Pass<'_> {
    fn count<const WORDS: usize>(&self) -> Result<Vec<Distinct>, Error> {
        let bits = self.rows.len().min(WORDS * WORD);
        let (mut all, mut lists) = (vec![Distinct::default(); self.rows.len()], Vec::new());
        // Where the masks of all ids do not fit in memory, each pass takes a range of them.
        let ids = self.blocks.names.each_ref().map(|names| names.len());
        let step = (self.executor.memory_for_a_stage() / size_of::<[u64; WORDS]>()).max(1024);
        for first in (0..ids[0].max(ids[1])).step_by(step) {
            let ranges = ids.map(|ids| first.min(ids)..ids.min(first + step));
            let masks: [Vec<AtomicU64>; 2] =
                (ranges.each_ref()).map(|ids| bytemuck::zeroed_vec(ids.len() * WORDS));
            let start = || Found {
                counts: [vec![0; WORDS * WORD], vec![0; WORDS * WORD]],
                lists: Vec::new(),
            };
            let blocks = self.blocks.blocks.iter();
            let found = self
                .executor
                .run(blocks, start, |found, &(entities, block)| {
                    let codes = get(&block.codes)?;
                    let located = self.locate(block, &codes)?;
                    let masks_by_code = located.masks::<WORDS>();
                    for entity in 0..2 {
                        let local = or_by_entity(&codes, &masks_by_code, &entities[entity])?;
                        let ids = get(&entities[entity].ids)?;
                        let (range, counts) = (&ranges[entity], &mut found.counts[entity]);
                        merge(&local[1..], &ids, range, &masks[entity], counts);
                        if first == 0 {
                            self.list(&located, entity, &entities[entity], bits, &mut found.lists)?;
                        }
                    }
                    Ok(())
                })?;
            for found in found {
                for (bit, row) in all[..bits].iter_mut().enumerate() {
                    row.counts[0] += found.counts[0][bit];
                    row.counts[1] += found.counts[1][bit];
                }
                lists.extend(found.lists);
            }
        }
        self.add_up_lists(&lists, bits, &mut all)?;
        Ok(all)
    }

    fn locate<'a>(&self, block: &CountedBlock, codes: &'a [u16]) -> Result<Located<'a>, Error> {
        let chosen = self.rows.locate(block)?;
        let (bounds, items) = (get::<u32>(&block.bounds)?, get::<u32>(&block.items)?);
        let mut rows = Lists::default();
        rows.bounds.reserve(bounds.len());
        for bounds in bounds.windows(2) {
            let own = items[bounds[0] as usize..bounds[1] as usize].iter();
            let own = own.map(|&row| chosen[row as usize]);
            rows.push(own.filter(|&row| row != ChosenRows::OTHER));
        }
        Ok(Located { codes, rows })
    }

    /// Lists the responses of each row and id, for the rows past the first `bits`, and for those
    /// whose top origins are wanted.
    fn list(
        &self,
        located: &Located<'_>,
        entity: usize,
        entities: &Entities,
        bits: usize,
        out: &mut Vec<Sums>,
    ) -> Result<(), Error> {
        let is_origin = entity == Entity::Origin as usize;
        let is_listed =
            |&row: &u32| row as usize >= bits || is_origin && self.with_top[row as usize];
        if !located.rows.items.iter().any(is_listed) {
            return Ok(());
        }
        let mut listed = Lists::default();
        for code in 0..located.rows.len() {
            listed.push(located.rows.get(code).iter().copied().filter(is_listed));
        }
        let (codes, ids) = (get::<u16>(&entities.codes)?, get::<u32>(&entities.ids)?);
        let mut responses = HashMap::<(u32, u32), u64>::default();
        let mut write = |responses: &mut HashMap<(u32, u32), u64>| {
            let mut sums = SumsBuilder::default();
            for ((row, id), responses) in responses.drain() {
                let key = [row, id, entity as u32];
                sums.push(responses, |out| out.extend(bytemuck::bytes_of(&key)));
            }
            sums.finish(&self.spool).map(|(sums, _)| out.push(sums))
        };
        let rows_of = |code: u16| listed.get(code.into());
        let has_any = located
            .codes
            .iter()
            .map(|&code| u16::from(!rows_of(code).is_empty()));
        for record in marked(has_any).into_iter().map(usize::from) {
            let Some(&id) = ids.get(usize::from(codes[record]).wrapping_sub(1)) else {
                continue;
            };
            for &row in rows_of(located.codes[record]) {
                *responses.entry((row, id)).or_default() += 1;
            }
            if responses.len() >= MAX_LISTED {
                write(&mut responses)?;
            }
        }
        write(&mut responses)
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

impl Located<'_> {
    /// By code: the bits of its rows.
    fn masks<const WORDS: usize>(&self) -> Vec<[u64; WORDS]> {
        let mask = |code| {
            let mut mask = [0; WORDS];
            for &row in self.rows.get(code) {
                if let Some(word) = mask.get_mut(row as usize / WORD) {
                    *word |= 1 << (row as usize % WORD);
                }
            }
            mask
        };
        (0..self.rows.len()).map(mask).collect()
    }
}

/// The mask of each of a block's origins or pages, by its code.
fn or_by_entity<const WORDS: usize>(
    codes: &[u16],
    masks_by_code: &[[u64; WORDS]],
    entities: &Entities,
) -> Result<Vec<[u64; WORDS]>, Error> {
    let mut masks = vec![[0; WORDS]; entities.ids.size() / size_of::<u32>() + 1];
    for (&code, &entity) in codes.iter().zip(get::<u16>(&entities.codes)?.iter()) {
        let (mask, more) = (
            &mut masks[usize::from(entity)],
            masks_by_code[usize::from(code)],
        );
        *mask = std::array::from_fn(|word| mask[word] | more[word]);
    }
    Ok(masks)
}

/// Adds a block's masks to those of the ids in `range`, and counts the bits that are new.
fn merge<const WORDS: usize>(
    local: &[[u64; WORDS]],
    ids: &[u32],
    range: &Range<usize>,
    masks: &[AtomicU64],
    counts: &mut [u64],
) {
    for (local, &id) in local.iter().zip(ids) {
        let index = (id as usize).wrapping_sub(range.start);
        let Some(masks) = masks.as_chunks::<WORDS>().0.get(index) else {
            continue;
        };
        for word in (0..WORDS).filter(|&word| local[word] != 0) {
            let mut new = local[word] & !masks[word].fetch_or(local[word], Relaxed);
            while new != 0 {
                counts[word * WORD + new.trailing_zeros() as usize] += 1;
                new &= new - 1;
            }
        }
    }
}
