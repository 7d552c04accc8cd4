//! A row's figures on one side of a comparison, and the shares that follow from them.

use crate::model::{Counts, Figures, Measure, Number, Percentiles, Row, Table};
use crate::number::{Change, Share};

/// The index of the newest side, which is the only one outside a comparison. Any index past the
/// earlier sides means the same.
pub(crate) const NEWEST: usize = usize::MAX;

/// A row and its denominator on one side.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub counts: Counts,
    pub sum: Option<Number>,
    pub percentiles: Option<&'a Percentiles>,
    pub of: Counts,
    pub of_sum: Option<Number>,
}

impl<'a> Point<'a> {
    /// `side` counts from 0 for the oldest.
    pub fn new(table: &Table, row: &'a Row, side: usize) -> Self {
        let (counts, sum, percentiles) = match row.earlier.get(side) {
            Some(old) => (old.counts, old.sum, &old.percentiles),
            None => (row.counts, row.sum, &row.percentiles),
        };
        Self {
            counts,
            sum,
            percentiles: percentiles.as_deref(),
            ..Self::zero(table, side)
        }
    }

    /// The point of a key that no response has.
    pub fn zero(table: &Table, side: usize) -> Self {
        let (of, of_sum) = match table.earlier.get(side) {
            Some(old) => (old.counts, old.sum),
            None => (table.of, table.of_sum),
        };
        Self {
            counts: Counts {
                pages: of.pages.map(|_| 0),
                ..Counts::default()
            },
            sum: None,
            percentiles: None,
            of,
            of_sum,
        }
    }

    pub fn share(self, measure: Measure) -> Option<Share> {
        Share::new(measure.of(self.counts)?, measure.of(self.of)?)
    }

    /// The row's part of the table's sum, under `--weight`.
    pub fn sum_share(self) -> Option<f64> {
        let whole = self.of_sum?.to_f64();
        (whole != 0.0).then(|| self.sum.unwrap_or_default().to_f64() / whole)
    }
}

/// The change in a row's share from the oldest side to the newest, in a comparison.
pub(crate) fn change(table: &Table, row: &Row, measure: Measure) -> Option<Change> {
    table.earlier.first()?;
    let share = |side| Point::new(table, row, side).share(measure);
    Some(share(NEWEST)?.since(share(0)?))
}

impl Table {
    pub(crate) fn is_comparison(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// The index of each side, oldest first.
    pub(crate) fn sides(&self) -> std::ops::Range<usize> {
        0..self.earlier.len() + 1
    }

    /// Whether the table holds all of its rows, so that a key without one has a count of zero.
    pub(crate) fn is_whole(&self) -> bool {
        self.keys <= self.rows.len() as u64
    }

    /// The row of a key that no response has.
    pub(crate) fn empty_row(&self, key: &[u8]) -> Row {
        let zero = |side| Point::zero(self, side).counts;
        let earlier = (0..self.earlier.len()).map(|side| Figures {
            counts: zero(side),
            ..Figures::default()
        });
        Row {
            key: crate::model::Text(key.into()),
            counts: zero(NEWEST),
            earlier: earlier.collect(),
            ..Row::default()
        }
    }
}
