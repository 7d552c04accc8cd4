//! The sums and observations that an analysis gives for its rows, added up over a block.

use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use foldhash::fast::FixedState;
use headcount_store::Codes;

use super::groups::Groups;
use crate::Tally;
use crate::combinations::{Column, Combinations, gather};
use crate::tally::{Amount, Verdict};

/// About what an entry takes in either table.
const BYTES_PER_AMOUNT: usize = 32;

/// Numbers by the code of their groups, and the item that is their row. The hash is
/// fixed, so that a partial has them in the same order every time.
#[derive(Default)]
pub(crate) struct Amounts {
    pub sums: HashMap<(u16, u32), i128, FixedState>,
    /// How often each value was observed.
    pub observations: HashMap<(u16, u32, i64), u64, FixedState>,
    /// The sums of one group, before they are added to `sums`, and the rows that have one.
    sums_by_row: Vec<Option<i128>>,
    rows: Vec<u32>,
    /// How often one group has each of the tally's cached amounts.
    repeats: Vec<u64>,
}

impl Amounts {
    pub fn size(&self) -> usize {
        BYTES_PER_AMOUNT * (self.sums.len() + self.observations.len())
    }

    /// Adds for each record the amounts of the verdict for its code.
    pub(super) fn add(
        &mut self,
        codes: &Codes,
        verdicts: &[Verdict],
        tally: &Tally,
        groups: &Groups,
    ) {
        // Values that are near each other often add the same, as ids of one length do to a size.
        let mut distinct: Vec<&[Amount]> = Vec::new();
        let class_of = Vec::from_iter(verdicts.iter().map(|verdict| {
            let Range { start, end } = verdict.amounts;
            let own = &tally.amounts[start as usize..end as usize];
            let recent = distinct.iter().rev().take(4).position(|&it| it == own);
            distinct.extend(recent.is_none().then_some(own));
            (distinct.len() - 1 - recent.unwrap_or(0)) as u16
        }));
        let classes = gather(&class_of, &codes.codes);
        let of_listed = codes.records.as_ref().map(|it| gather(&groups.codes, it));
        let columns: [Column<'_>; 2] = [
            (&classes, distinct.len()),
            (
                of_listed.as_ref().unwrap_or(&groups.codes),
                groups.lists.len(),
            ),
        ];
        let combinations = Combinations::of(&columns, classes.len());
        let pairs = Vec::from_iter(combinations.pairs(&columns));
        // Groups mostly come one after another, so their amounts are gathered without hashing.
        self.sums_by_row.resize(tally.items.len(), None);
        self.repeats.resize(tally.cached_amounts.len(), 0);
        for of_group in pairs.chunk_by(|a, b| a.parts[1] == b.parts[1]) {
            let group = of_group[0].parts[1];
            if groups.lists.get(group.into()).is_empty() {
                continue;
            }
            let mut repeated = BinaryHeap::new();
            for pair in of_group {
                let own = distinct[usize::from(pair.parts[0])];
                self.add_times(own, pair.records, group, &mut repeated);
            }
            // Cached amounts refer only to earlier ones, so the latest has all its repeats.
            while let Some(latest) = repeated.pop() {
                let times = std::mem::take(&mut self.repeats[latest as usize]);
                self.add_times(
                    &tally.cached_amounts[latest as usize],
                    times,
                    group,
                    &mut repeated,
                );
            }
            for row in self.rows.drain(..) {
                let sum = self.sums_by_row[row as usize].take().unwrap_or(0);
                *self.sums.entry((group, row)).or_default() += sum;
            }
        }
    }

    /// Cached amounts are only counted here, and listed in `repeated` when they are first met.
    #[inline]
    fn add_times(
        &mut self,
        amounts: &[Amount],
        times: u64,
        group: u16,
        repeated: &mut BinaryHeap<u32>,
    ) {
        for &amount in amounts {
            match amount {
                Amount::Sum(row, amount) => {
                    let sum = self.sums_by_row[row as usize].get_or_insert_with(|| {
                        self.rows.push(row);
                        0
                    });
                    *sum += i128::from(amount) * i128::from(times);
                }
                Amount::Observation(row, value) => {
                    *self.observations.entry((group, row, value)).or_default() += times;
                }
                Amount::Cached(cached) => {
                    let repeats = &mut self.repeats[cached as usize];
                    if *repeats == 0 {
                        repeated.push(cached);
                    }
                    *repeats += times;
                }
            }
        }
    }
}
