//! The sum, mean, minimum, maximum or distinct count of the numbers of each page or origin.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use headcount_store::{Chunk, Entity, Spool};

use super::Per;
use crate::Error;
use crate::count::block::{CountedBlock, Kept};
use crate::count::spooled::{get, put};
use crate::count::{Blocks, ChosenRows};
use crate::executor::Executor;
use crate::expression::{Aggregate, Decimal};
use crate::lists::Lists;

/// About what one page or origin of one row takes in a hash table.
const BYTES_PER_ENTRY: usize = 100;
/// Aggregates are written out this many at a time.
const BATCH: usize = 1 << 14;
/// Arrays take a pass over a block for each row.
const FEW_ROWS: usize = 32;

/// Within a block, a sum lies above this many bits, which count the records that have a number.
const COUNT_BITS: u32 = u16::BITS;

/// Adds sums, and counts of numbers.
#[inline(always)]
fn plus(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

/// Some numbers brought together. For a mean, `value` is their sum.
#[derive(Clone, Copy, Default)]
struct Running {
    value: Decimal,
    numbers: i64,
}

impl Running {
    #[inline]
    fn add(&mut self, other: Self, aggregate: Aggregate) {
        self.value = match aggregate {
            _ if self.numbers == 0 => other.value,
            Aggregate::Sum | Aggregate::Mean | Aggregate::Distinct => {
                Decimal(self.value.0.saturating_add(other.value.0))
            }
            Aggregate::Min => self.value.min(other.value),
            Aggregate::Max => self.value.max(other.value),
        };
        self.numbers += other.numbers;
    }

    /// `None` if there was no number.
    fn result(self, aggregate: Aggregate) -> Option<Decimal> {
        match aggregate {
            Aggregate::Mean => self.value.divided_by(self.numbers.into()),
            _ => (self.numbers > 0).then_some(self.value),
        }
    }
}

/// The aggregate of each page or origin that has a number in a row, [`Kept`] with that row.
pub(super) fn aggregate(
    executor: &Executor,
    blocks: &Blocks<'_>,
    rows: &ChosenRows,
    per: Per,
    aggregate: Aggregate,
) -> Result<Vec<Chunk>, Error> {
    let pass = Pass {
        executor,
        blocks,
        rows,
        entity: per.entity(),
        aggregate,
        spool: Spool::new(executor.memory_for_a_stage()),
    };
    match pass.in_arrays()? {
        Some(chunks) => Ok(chunks),
        None => pass.in_hash_tables(),
    }
}

struct Pass<'a> {
    executor: &'a Executor,
    blocks: &'a Blocks<'a>,
    rows: &'a ChosenRows,
    entity: Entity,
    aggregate: Aggregate,
    spool: Spool,
}

impl Pass<'_> {
    /// What one record with each code adds.
    fn by_code(&self, block: &CountedBlock, codes: usize) -> Result<Vec<Running>, Error> {
        let mut by_code = vec![Running::default(); codes];
        for number in get::<Kept>(&block.numbers)?.iter() {
            let (value, numbers) = (Decimal(number.value), 1);
            by_code[number.place as usize].add(Running { value, numbers }, self.aggregate);
        }
        Ok(by_code)
    }

    /// The usual case, in which a record is one addition: sums of small whole numbers, in few
    /// groups, with room for every row and id. It gives `None` in any other case.
    fn in_arrays(&self) -> Result<Option<Vec<Chunk>>, Error> {
        let width = self.blocks.names[self.entity as usize].len();
        let slots = width * self.rows.len();
        let bytes = slots.saturating_mul(size_of::<[i64; 2]>() * self.executor.workers);
        if !matches!(self.aggregate, Aggregate::Sum | Aggregate::Mean)
            || self.rows.len() > FEW_ROWS
            || bytes > self.executor.memory_for_blocks()
        {
            return Ok(None);
        }
        // Memory that comes zeroed would be faulted in twice, for reading and then for writing.
        let start = || Vec::from_iter((0..slots).map(|_| std::hint::black_box([0_i64; 2])));
        let is_usual = AtomicBool::new(true);
        let blocks = self.blocks.blocks.iter().filter(|_| is_usual.load(Relaxed));
        let arrays = self
            .executor
            .run(blocks, start, |sums, (entities, block)| {
                let rows = self.rows.by_code(block)?;
                let step = |own: Running| {
                    let value = i64::from(i32::try_from(own.value.to_integer()?).ok()?);
                    // A record adds at most 1 to the count, so that it fits. A mean needs them all.
                    let counts_right = own.numbers <= 1 || self.aggregate == Aggregate::Sum;
                    counts_right.then_some(value << COUNT_BITS | own.numbers.min(1))
                };
                let steps = self.by_code(block, rows.len())?.into_iter().map(step);
                let Some(steps) = steps.collect::<Option<Vec<_>>>() else {
                    is_usual.store(false, Relaxed);
                    return Ok(());
                };
                let entities = &entities.read([self.entity], self.blocks.names)?[0];
                let codes = block.read_codes()?;
                for &row in &BTreeSet::from_iter(rows.items.iter().copied()) {
                    let in_row = |(code, step)| step * i64::from(rows.get(code).contains(&row));
                    let steps = Vec::from_iter(steps.iter().enumerate().map(in_row));
                    let sums = &mut sums[row as usize * width..];
                    for (&id, own) in entities.ids.iter().zip(entities.sums(&codes, &steps)) {
                        let own = [own >> COUNT_BITS, (own as u16).into()];
                        sums[id as usize] = plus(sums[id as usize], own);
                    }
                }
                Ok(())
            })?;
        if !is_usual.into_inner() {
            return Ok(None);
        }
        let starts =
            (0..self.rows.len()).flat_map(|row| (0..width).step_by(BATCH).map(move |id| (row, id)));
        let chunks = self
            .executor
            .run(starts, Vec::new, |chunks, (row, first)| {
                let total = |id: usize| {
                    let sums = arrays.iter().map(|sums| sums[row * width + id]);
                    let [sum, numbers] = sums.fold([0, 0], plus);
                    let value = sum.into();
                    (row as u32, Running { value, numbers })
                };
                self.keep((first..(first + BATCH).min(width)).map(total), chunks)
            })?;
        Ok(Some(chunks.concat()))
    }

    /// A bound on what [`in_hash_tables`](Self::in_hash_tables) holds over all its tasks.
    fn most_entries(&self) -> Result<usize, Error> {
        let mut numbers = 0;
        for (_, block) in &self.blocks.blocks {
            let rows = self.rows.by_code(block)?;
            let in_all_rows = |it: &Kept| it.times as usize * rows.get(it.place as usize).len();
            numbers += get(&block.numbers)?.iter().map(in_all_rows).sum::<usize>();
        }
        Ok(match self.aggregate {
            Aggregate::Distinct => numbers,
            _ => numbers.min(self.rows.len() * self.blocks.names[self.entity as usize].len()),
        })
    }

    /// Each task reads all blocks for a share of the ids that is small enough to fit in memory.
    fn in_hash_tables(&self) -> Result<Vec<Chunk>, Error> {
        let (blocks, workers) = (&self.blocks.blocks, self.executor.workers);
        let entries = self.most_entries()?;
        let tasks =
            (entries * BYTES_PER_ENTRY).div_ceil(self.executor.memory_for_blocks().max(1 << 20));
        let tasks = (tasks.max(1) * workers) as u32;
        let chunks = self.executor.run(0..tasks, Vec::new, |chunks, task| {
            let mut all = HashMap::<(u32, u32), Running>::default();
            let mut seen = HashSet::default();
            for (entities, block) in blocks {
                self.executor.check_cancelled()?;
                let rows = self.rows.by_code(block)?;
                let entities = &entities.read([self.entity], self.blocks.names)?[0];
                let numbers = get::<Kept>(&block.numbers)?;
                let places = numbers
                    .iter()
                    .zip(0..)
                    .map(|(it, at)| [it.place as u32, at]);
                let places = Lists::grouped(rows.len(), places);
                let mut add = |row: u32, id: u32, code: usize| {
                    let total = all.entry((row, id)).or_default();
                    for &at in places.get(code) {
                        let mut value = Decimal(numbers[at as usize].value);
                        if self.aggregate == Aggregate::Distinct {
                            let is_new = value.0 != 0 && seen.insert((row, id, value));
                            value = i64::from(is_new).into();
                        }
                        total.add(Running { value, numbers: 1 }, self.aggregate);
                    }
                };
                let own = |&id: &u32| (id % tasks == task).then_some(id);
                let ids = Vec::from_iter([None].into_iter().chain(entities.ids.iter().map(own)));
                for (&code, &entity) in block.read_codes()?.iter().zip(&*entities.codes.by_record())
                {
                    if let Some(id) = ids[usize::from(entity)] {
                        (rows.get(code.into()).iter()).for_each(|&row| add(row, id, code.into()));
                    }
                }
            }
            self.keep(all.into_iter().map(|((row, _), it)| (row, it)), chunks)
        })?;
        Ok(chunks.concat())
    }

    /// Writes out how often each row has each result.
    fn keep(
        &self,
        totals: impl Iterator<Item = (u32, Running)>,
        chunks: &mut Vec<Chunk>,
    ) -> Result<(), Error> {
        let mut times = HashMap::<_, u64>::default();
        for (row, result) in totals.filter_map(|(row, it)| Some((row, it.result(self.aggregate)?)))
        {
            *times.entry((row, result)).or_default() += 1;
        }
        let kept = times.into_iter().map(|((row, result), times)| Kept {
            value: result.0,
            place: row.into(),
            times,
        });
        for batch in Vec::from_iter(kept).chunks(BATCH) {
            chunks.push(put(&self.spool, batch)?);
        }
        Ok(())
    }
}
