//! The sum, the percentiles and the histogram of each row's numbers.

use headcount_report::{Number, Percentiles};
use headcount_store::Chunk;

use super::bins::Bins;
use crate::Error;
use crate::count::block::{CountedBlock, Kept};
use crate::count::percentiles::{self, Visit};
use crate::count::spooled::get;
use crate::count::{Blocks, ChosenRows};
use crate::executor::Executor;
use crate::expression::Decimal;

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
                visit(row, number.value, number.times);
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
            visit(number.place as u32, number.value, number.times);
        }
        Ok(())
    };
    describe(executor, chunks, read, rows, Some(bins))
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

fn describe<T: Sync>(
    executor: &Executor,
    tasks: &[T],
    read: impl Fn(&T, Visit<'_>) -> Result<(), Error> + Sync,
    rows: usize,
    bins: Option<&Bins>,
) -> Result<Vec<Distribution>, Error> {
    type Totals = Vec<(WideSum, Vec<u64>)>;
    let width = bins.map_or(0, |bins| bins.keys.len());
    let start = || vec![(WideSum::default(), vec![0; width]); rows];
    let observe = |totals: &mut Totals, row: u32, number, times| {
        let (sum, in_bins) = &mut totals[row as usize];
        sum.add(Decimal(number), times);
        bins.inspect(|bins| in_bins[bins.find(Decimal(number))] += times);
    };
    let (found, totals) = percentiles::find(executor, tasks, read, start, observe)?;
    let of_row = |row: usize| {
        let (mut sum, mut bins) = (WideSum::default(), vec![0; width]);
        for (own, in_bins) in totals.iter().map(|totals| &totals[row]) {
            sum.high = sum.high.saturating_add(own.high);
            sum.low = sum.low.saturating_add(own.low);
            bins.iter_mut()
                .zip(in_bins)
                .for_each(|(all, own)| *all += own);
        }
        let found = found.get(&(row as u32));
        Distribution {
            sum: found.map(|_| sum.total()),
            percentiles: found.map(|numbers| numbers.map(Decimal).into()),
            bins,
        }
    };
    Ok((0..rows).map(of_row).collect())
}
