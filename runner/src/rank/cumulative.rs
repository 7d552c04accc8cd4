//! `--cumulative`: a group of a number also holds the responses of all lower numbers.
//!
//! The scan puts a response only in the group of its lowest number. Its rows are copied to the higher
//! groups here, once all of those are known, so a shard need not have every number itself.

use foldhash::HashMap;
use headcount_store::Spool;

use crate::Error;
use crate::count::Blocks;
use crate::count::block::CountedBlock;
use crate::count::key::{RowKey, UNGROUPED, group_values, write_group_value};
use crate::count::spooled::{get, put};
use crate::count::sums::{self, SumsBuilder};
use crate::executor::Executor;
use crate::expression::number_or_time;
use crate::lists::Lists;

/// A response is counted again in each higher group, so there may be only so many.
const MAX_STEPS: usize = 250;

pub(super) struct Cumulation {
    /// For each `--by`, whether it has numbers.
    pub applies: Vec<bool>,
    /// By group: the groups that hold its responses, itself included.
    holders: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    spool: Spool,
}

impl Cumulation {
    /// `groups` are all that there are, each with a value for each of `by`.
    pub fn new(groups: &[Vec<u8>], by: usize, executor: &Executor) -> Result<Self, Error> {
        let mut steps = vec![Vec::new(); by];
        for group in groups {
            for (steps, value) in steps.iter_mut().zip(group_values(group)) {
                steps.extend(value.and_then(|text| Some((number_or_time(text)?, text))));
            }
        }
        for steps in &mut steps {
            steps.sort_unstable();
            steps.dedup();
        }
        if steps
            .iter()
            .fold(1, |all, it| it.len().max(1).saturating_mul(all))
            > MAX_STEPS
        {
            return Err(Error::Usage(format!(
                "--cumulative takes at most {MAX_STEPS} different numbers, and --by has more; \
                 leave some out with --where, or use `count` with a condition for each bound"
            )));
        }
        let holders_of = |group: &Vec<u8>| {
            let mut holders = vec![Vec::new()];
            for (steps, value) in steps.iter().zip(group_values(group)) {
                let values = match value.and_then(number_or_time) {
                    Some(own) => {
                        Vec::from_iter(steps.iter().filter(|it| it.0 >= own).map(|it| Some(it.1)))
                    }
                    None => vec![value],
                };
                let extended = |start: Vec<u8>| {
                    values.iter().map(move |&value| {
                        let mut holder = start.clone();
                        write_group_value(&mut holder, value);
                        holder
                    })
                };
                holders = holders.into_iter().flat_map(extended).collect();
            }
            (group.clone(), holders)
        };
        let ungrouped = (UNGROUPED.to_vec(), vec![UNGROUPED.to_vec()]);
        Ok(Self {
            applies: steps.iter().map(|steps| !steps.is_empty()).collect(),
            holders: groups.iter().map(holders_of).chain([ungrouped]).collect(),
            spool: Spool::new(executor.memory_for_a_stage()),
        })
    }

    /// The blocks in their order, as if each response had been in all of its holders.
    pub fn apply(
        &self,
        blocks: &Blocks<'_>,
        executor: &Executor,
    ) -> Result<Vec<CountedBlock>, Error> {
        let copies = executor.run(
            blocks.blocks.iter().enumerate(),
            Vec::new,
            |all, (number, it)| self.copy_rows(it.1).map(|block| all.push((number, block))),
        )?;
        let mut copies = Vec::from_iter(copies.into_iter().flatten());
        copies.sort_by_key(|&(number, _)| number);
        Ok(copies.into_iter().map(|(_, block)| block).collect())
    }

    fn copy_rows(&self, block: &CountedBlock) -> Result<CountedBlock, Error> {
        // By old row: its new ones.
        let mut copies = Lists::default();
        let mut copy = |old: &sums::Sums, first_row: usize| {
            let (mut new, start) = (SumsBuilder::default(), copies.items.len());
            for sum in sums::read(&old.chunk.read()?) {
                let row = RowKey::parse(sum.key);
                for (row, holders) in row
                    .and_then(|row| Some((row, self.holders.get(row.group)?)))
                    .into_iter()
                {
                    let write = |group| {
                        new.push(sum.amount, |out| RowKey { group, ..row }.write(out)) as u32
                    };
                    copies
                        .items
                        .extend(holders.iter().map(Vec::as_slice).map(write));
                }
                copies.end();
            }
            let (new, places) = new.finish(&self.spool)?;
            for row in &mut copies.items[start..] {
                *row = first_row as u32 + places[*row as usize];
            }
            Ok::<_, Error>(new)
        };
        let denominators = copy(&block.denominators, 0)?;
        let keys = copy(&block.keys, denominators.len)?;
        let copies_of = |row: i128| {
            let row = usize::try_from(row).ok().filter(|&row| row < copies.len());
            row.map_or(&[][..], |row| copies.get(row)).iter().copied()
        };

        let (items, mut lists) = (get::<u32>(&block.items)?, Lists::default());
        for bounds in get::<u32>(&block.bounds)?.windows(2) {
            let own = items[bounds[0] as usize..bounds[1] as usize].iter();
            lists.push(own.flat_map(|&row| copies_of(row.into())));
        }
        let mut details = SumsBuilder::default();
        for sum in sums::read(&block.details.chunk.read()?) {
            if let Some((&row, text)) = sum.key.split_first_chunk() {
                for row in copies_of(u32::from_le_bytes(row).into()) {
                    details.push(sum.amount, |key| {
                        key.extend([&row.to_le_bytes(), text].concat())
                    });
                }
            }
        }
        let (sums, observations) = (
            get::<[i128; 2]>(&block.sums)?,
            get::<[i64; 3]>(&block.observations)?,
        );
        let sums =
            (sums.iter()).flat_map(|&[row, sum]| copies_of(row).map(move |row| [row.into(), sum]));
        let observations = observations.iter().flat_map(|&[row, value, times]| {
            copies_of(row.into()).map(move |row| [row.into(), value, times])
        });
        Ok(CountedBlock {
            codes: block.codes.clone(),
            bounds: put(&self.spool, &lists.bounds)?,
            items: put(&self.spool, &lists.items)?,
            denominators,
            keys,
            details: details.finish(&self.spool)?.0,
            sums: put(&self.spool, &Vec::from_iter(sums))?,
            observations: put(&self.spool, &Vec::from_iter(observations))?,
            numbers: block.numbers.clone(),
        })
    }
}
