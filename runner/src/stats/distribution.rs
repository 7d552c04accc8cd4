//! Sums and exact percentiles by nearest rank, without keeping every number: one pass counts them
//! in narrow classes, and a second looks into the classes that hold a wanted rank.

use std::collections::BTreeMap;

use foldhash::HashMap;
use headcount_report::{Number, Percentiles};
use headcount_store::Chunk;

use super::bins::Bins;
use crate::Error;
use crate::count::block::{CountedBlock, Kept, get};
use crate::count::{Blocks, ChosenRows};
use crate::executor::Executor;
use crate::expression::Decimal;

/// Receives a row, a number, and how often the row has it.
type Visit<'a> = &'a mut dyn FnMut(u32, Decimal, u64);

/// The numbers of one row.
#[derive(Clone, Default)]
pub(super) struct Distribution {
    pub sum: Option<Number>,
    pub percentiles: Option<Percentiles>,
    /// How many are in each of the [`Bins`], where those are asked for.
    pub bins: Vec<u64>,
}

/// The distribution of the responses' own numbers in each row.
pub(super) fn of_responses(
    executor: &Executor,
    blocks: &Blocks<'_>,
    rows: &ChosenRows,
) -> Result<Vec<Distribution>, Error> {
    let read = |(_, block): &(_, &CountedBlock), visit: Visit<'_>| {
        let rows = rows.by_code(block)?;
        for number in get::<Kept>(&block.numbers)?.iter() {
            for &row in rows.get(number.place as usize) {
                visit(row, Decimal(number.value), number.times);
            }
        }
        Ok(())
    };
    describe(executor, &blocks.blocks, read, rows.len(), None)
}

/// The distribution of numbers that are [`Kept`] with their rows.
pub(super) fn of_chunks(
    executor: &Executor,
    chunks: &[Chunk],
    rows: usize,
    bins: &Bins,
) -> Result<Vec<Distribution>, Error> {
    let read = |chunk: &Chunk, visit: Visit<'_>| {
        for number in get::<Kept>(chunk)?.iter() {
            visit(number.place as u32, Decimal(number.value), number.times);
        }
        Ok(())
    };
    describe(executor, chunks, read, rows, Some(bins))
}

/// Classes are in the order of their numbers, and each is under 1% wide.
#[inline]
fn class(number: Decimal) -> i128 {
    let shift = (i128::BITS - number.0.unsigned_abs().leading_zeros()).saturating_sub(8);
    number.0 >> shift << shift
}

/// A sum in two halves, which cannot overflow however large strangers' numbers are.
#[derive(Clone, Copy, Default)]
struct WideSum {
    high: i128,
    low: i128,
}

impl WideSum {
    fn add(&mut self, number: Decimal, times: u64) {
        let product = |half: i128| half.saturating_mul(times.into());
        self.high = self.high.saturating_add(product(number.0 >> 64));
        self.low = self.low.saturating_add(product((number.0 as u64).into()));
    }

    fn total(self) -> Number {
        let exact = (self.high.checked_mul(1 << 64)).and_then(|high| high.checked_add(self.low));
        let nearest =
            (self.high as f64 * 2_f64.powi(64) + self.low as f64) / Decimal::from(1).0 as f64;
        exact.map_or(Number::Real(nearest), |exact| Decimal(exact).into())
    }
}

type Counts = HashMap<(u32, i128), u64>;

fn describe<T: Sync>(
    executor: &Executor,
    tasks: &[T],
    read: impl Fn(&T, Visit<'_>) -> Result<(), Error> + Sync,
    rows: usize,
    bins: Option<&Bins>,
) -> Result<Vec<Distribution>, Error> {
    let width = bins.map_or(0, |bins| bins.keys.len());
    let start = || {
        (
            Counts::default(),
            vec![(WideSum::default(), vec![0; width]); rows],
        )
    };
    let (classes, totals): (Vec<_>, Vec<_>) = executor
        .run(tasks.iter(), start, |(classes, totals), task| {
            read(task, &mut |row, number, times| {
                *classes.entry((row, class(number))).or_default() += times;
                let (sum, in_bins) = &mut totals[row as usize];
                sum.add(number, times);
                bins.inspect(|bins| in_bins[bins.find(number)] += times);
            })
        })?
        .into_iter()
        .unzip();
    // By row: for each percentile, its class and its rank within it.
    let wanted = Vec::from_iter(in_order(classes, rows).iter().map(|classes| {
        let all: u128 = classes.values().map(|&times| u128::from(times)).sum();
        let rank = |percent: u8| (all * u128::from(percent)).div_ceil(100).max(1) as u64;
        Percentiles::RANKS.map(|percent| at_rank(classes.iter(), rank(percent)))
    }));
    let numbers = executor.run(tasks.iter(), Counts::default, |numbers, task| {
        read(task, &mut |row, number, times| {
            let own = class(number);
            if wanted[row as usize].iter().any(|it| it.0 == own) {
                *numbers.entry((row, number.0)).or_default() += times;
            }
        })
    })?;
    let of_row = |(row, numbers): (usize, BTreeMap<i128, u64>)| {
        let (mut sum, mut bins) = (WideSum::default(), vec![0; width]);
        for (own, in_bins) in totals.iter().map(|totals| &totals[row]) {
            (sum.high, sum.low) = (
                sum.high.saturating_add(own.high),
                sum.low.saturating_add(own.low),
            );
            bins.iter_mut()
                .zip(in_bins)
                .for_each(|(all, own)| *all += own);
        }
        let percentile = |(class, rank)| Decimal(at_rank(numbers.range(class..), rank).0);
        let has_any = !numbers.is_empty();
        Distribution {
            sum: has_any.then(|| sum.total()),
            percentiles: has_any.then(|| wanted[row].map(percentile).into()),
            bins,
        }
    };
    Ok(in_order(numbers, rows)
        .into_iter()
        .enumerate()
        .map(of_row)
        .collect())
}

/// By row, what all threads have counted.
fn in_order(counted: Vec<Counts>, rows: usize) -> Vec<BTreeMap<i128, u64>> {
    let mut all = vec![BTreeMap::new(); rows];
    for ((row, number), times) in counted.into_iter().flatten() {
        *all[row as usize].entry(number).or_default() += times;
    }
    all
}

/// The number at this rank, counting from 1, and the rank among its own equals.
fn at_rank<'a>(counts: impl Iterator<Item = (&'a i128, &'a u64)>, mut rank: u64) -> (i128, u64) {
    for (&number, &times) in counts {
        if rank <= times {
            return (number, rank);
        }
        rank -= times;
    }
    (0, 0)
}
