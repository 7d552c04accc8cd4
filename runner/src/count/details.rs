//! The sums, percentiles, examples and labels of some rows.

use std::collections::BTreeMap;

use foldhash::HashMap;
use headcount_report::{Number, Percentiles, Sample, Text};
use headcount_store::Spool;

use super::block::CountedBlock;
use super::percentiles::{self, Visit};
use super::spooled::get;
use super::sums::{self, SumsBuilder};
use super::{Blocks, ChosenRows, add_up};
use crate::Error;
use crate::executor::Executor;
use crate::tally::Kind;

const SAMPLES: usize = 10;
const LABELS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub sum: Option<Number>,
    pub percentiles: Option<Box<Percentiles>>,
    pub samples: Vec<Sample>,
    pub labels: BTreeMap<String, Text>,
}

/// The details of each row that has any.
pub(crate) fn find(
    executor: &Executor,
    blocks: &Blocks<'_>,
    rows: &ChosenRows,
) -> Result<HashMap<u32, Details>, Error> {
    let mut details = texts(executor, blocks, rows)?;
    for (row, sum) in totals(blocks, rows)? {
        details.entry(row).or_default().sum = Some(Number::Integer(sum));
    }
    for (row, values) in observed(executor, blocks, rows)? {
        details.entry(row).or_default().percentiles =
            Some(Box::new(values.map(Number::Integer).into()));
    }
    Ok(details)
}

/// A row's number among the chosen ones, given the block's own.
fn chosen(located: &[u32], row: impl TryInto<usize>) -> Option<u32> {
    let row = *located.get(row.try_into().ok()?)?;
    (row != ChosenRows::OTHER).then_some(row)
}

fn totals(blocks: &Blocks<'_>, rows: &ChosenRows) -> Result<HashMap<u32, i128>, Error> {
    let mut totals = HashMap::<u32, i128>::default();
    for (_, block) in blocks.blocks.iter().filter(|it| it.1.sums.size() > 0) {
        let located = rows.locate(block)?;
        for &[row, sum] in get::<[i128; 2]>(&block.sums)?.iter() {
            if let Some(row) = chosen(&located, row) {
                let total = totals.entry(row).or_default();
                *total = total.saturating_add(sum);
            }
        }
    }
    Ok(totals)
}

/// The examples and labels.
fn texts(
    executor: &Executor,
    blocks: &Blocks<'_>,
    rows: &ChosenRows,
) -> Result<HashMap<u32, Details>, Error> {
    let spool = Spool::new(executor.memory_for_a_stage());
    let blocks = Vec::from_iter(blocks.blocks.iter().filter(|it| it.1.details.len > 0));
    let renumbered = executor.run(blocks.iter(), Vec::new, |all, (_, block)| {
        let (located, mut texts) = (rows.locate(block)?, SumsBuilder::default());
        for sum in sums::read(&block.details.chunk.read()?) {
            if let Some((row, rest)) = split_row(sum.key)
                && let Some(row) = chosen(&located, row)
            {
                texts.push(sum.amount, |key| {
                    key.extend(row.to_le_bytes());
                    key.extend_from_slice(rest);
                });
            }
        }
        texts.finish(&spool).map(|(texts, _)| all.push(texts))
    })?;
    let offer = |all: &mut HashMap<u32, Details>, key: &[u8], responses: &[u64]| {
        let Some((row, [kind, text @ ..])) = split_row(key) else {
            return;
        };
        let details = all.entry(row).or_default();
        if *kind == Kind::Sample as u8 {
            return details.offer_sample(text, responses[0]);
        }
        let mut parts = text.splitn(2, |&byte| byte == 0);
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
        details.offer_label(name.into(), parts.next().unwrap_or_default().into());
    };
    let renumbered = [renumbered.iter().flatten().collect()];
    let mut all = HashMap::<u32, Details>::default();
    for (row, found) in add_up(executor, &renumbered, HashMap::default, offer)?
        .into_iter()
        .flatten()
    {
        let details = all.entry(row).or_default();
        for sample in found.samples {
            details.offer_sample(&sample.value.0, sample.responses);
        }
        for (name, value) in found.labels {
            details.offer_label(name, value);
        }
    }
    Ok(all)
}

fn split_row(key: &[u8]) -> Option<(u32, &[u8])> {
    let (row, rest) = key.split_first_chunk()?;
    Some((u32::from_le_bytes(*row), rest))
}

impl Details {
    /// Keeps the commonest examples, and among equals the lowest.
    fn offer_sample(&mut self, text: &[u8], responses: u64) {
        let is_ahead = |it: &Sample| (responses, &it.value.0[..]) < (it.responses, text);
        let at = self.samples.partition_point(is_ahead);
        if at < SAMPLES {
            let value = text.into();
            self.samples.insert(at, Sample { value, responses });
            self.samples.truncate(SAMPLES);
        }
    }

    /// Keeps the first names, and the lowest value of each, whatever the order of the offers.
    fn offer_label(&mut self, name: String, value: Text) {
        let lowest = self.labels.entry(name).or_insert_with(|| value.clone());
        if value < *lowest {
            *lowest = value;
        }
        if self.labels.len() > LABELS {
            self.labels.pop_last();
        }
    }
}

fn observed(
    executor: &Executor,
    blocks: &Blocks<'_>,
    rows: &ChosenRows,
) -> Result<percentiles::Found, Error> {
    let blocks = blocks.blocks.iter().map(|it| it.1);
    let blocks = Vec::from_iter(blocks.filter(|block| block.observations.size() > 0));
    let read = |block: &&CountedBlock, visit: Visit<'_>| {
        let located = rows.locate(block)?;
        for &[row, value, times] in get::<[i64; 3]>(&block.observations)?.iter() {
            if let Some(row) = chosen(&located, row) {
                visit(row, value.into(), times as u64);
            }
        }
        Ok(())
    };
    Ok(percentiles::find(executor, &blocks, read, || (), |(), _, _, _| ())?.0)
}
