//! The figures of a table, as every format for people shows them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Display};

use crate::measure::{Measure, Side};
use crate::number::{Amount, Change, Grouped, NO_FIGURE, Share};
use crate::{Counts, Percentiles, Row, Table, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Count(Measure, Side),
    Share(Measure, Side),
    Change(Measure),
    Sum,
    /// An index into [`Percentiles::NAMES`].
    Percentile(usize),
}

/// One cell.
pub(crate) enum Figure<'a> {
    Count(u64),
    Share(Share),
    Change(Change),
    Amount(Amount<'a>),
    Missing,
}

impl Column {
    /// The columns that show one measure in full.
    pub fn of_measure(table: &Table, measure: Measure) -> Vec<Self> {
        let side = |side| [Self::Count(measure, side), Self::Share(measure, side)];
        if table.of_before().is_none() {
            return side(Side::After).into();
        }
        [
            &side(Side::Before)[..],
            &side(Side::After),
            &[Self::Change(measure)],
        ]
        .concat()
    }

    /// The columns of a table that shows all measures at once. To fit, a comparison gives only the
    /// change for origins and pages.
    pub fn overview(table: &Table) -> Vec<Self> {
        let mut columns = Vec::new();
        for measure in Measure::ALL {
            match (measure.of(table.of), table.of_before()) {
                (None, _) => {}
                (_, Some(before)) if measure != Measure::Responses => {
                    columns.extend(measure.of(before).map(|_| Self::Change(measure)));
                }
                _ => columns.extend(Self::of_measure(table, measure)),
            }
        }
        columns.extend(Self::sum(table));
        columns
    }

    pub fn sum(table: &Table) -> Option<Self> {
        table
            .rows
            .iter()
            .any(|row| row.sum.is_some())
            .then_some(Self::Sum)
    }

    /// Empty when no row has percentiles.
    pub fn percentiles(table: &Table) -> Vec<Self> {
        let any = table.rows.iter().any(|row| row.percentiles.is_some());
        (0..Percentiles::NAMES.len())
            .filter(|_| any)
            .map(Self::Percentile)
            .collect()
    }

    /// The heading among the columns of [`Self::overview`].
    pub fn heading(self, table: &Table) -> &'static str {
        match self {
            Self::Count(measure, _) if table.of_before().is_none() => measure.plural(),
            Self::Count(_, Side::Before) => "before",
            Self::Count(_, Side::After) => "after",
            Self::Share(..) if table.of_before().is_none() => "share",
            Self::Share(_, Side::Before) => "% before",
            Self::Share(_, Side::After) => "% after",
            Self::Change(Measure::Responses) => "change",
            Self::Change(Measure::Origins) => "by origins",
            Self::Change(Measure::Pages) => "by pages",
            Self::Sum => "total",
            Self::Percentile(index) => match Percentiles::NAMES[index] {
                "p50" => "median",
                name => name,
            },
        }
    }

    pub fn figure<'a>(self, table: &'a Table, row: &Row) -> Figure<'a> {
        let unit = table.unit.as_deref();
        let amount = |value| Figure::Amount(Amount { value, unit });
        match self {
            Self::Count(measure, side) => measure.count(side, row).map(Figure::Count),
            Self::Share(measure, side) => measure.share(side, table, row).map(Figure::Share),
            Self::Change(measure) => measure.change(table, row).map(Figure::Change),
            Self::Sum => row.sum.map(|sum| amount(sum)),
            Self::Percentile(index) => row
                .percentiles
                .as_ref()
                .map(|all| amount(all.values()[index])),
        }
        .unwrap_or(Figure::Missing)
    }
}

impl Display for Figure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => Grouped(*count).fmt(f),
            Self::Share(share) => share.fmt(f),
            Self::Change(change) => change.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
            Self::Missing => f.write_str(NO_FIGURE),
        }
    }
}

/// The lengths of a table's bars. A full bar is the whole denominator; in a histogram, the tallest
/// bin; in a comparison, the largest change, or one point if all are smaller.
pub(crate) struct Bars<'a> {
    table: &'a Table,
    measure: Measure,
    full: f64,
}

impl<'a> Bars<'a> {
    pub fn new(table: &'a Table, measure: Measure) -> Self {
        let unscaled = Self {
            table,
            measure,
            full: 1.0,
        };
        let lengths = table.rows.iter().map(|row| unscaled.unclamped(row).abs());
        let full = match (table.of_before(), table.bins.is_empty()) {
            (Some(_), _) => lengths.fold(1.0, f64::max),
            (None, false) => lengths.fold(f64::MIN_POSITIVE, f64::max),
            (None, true) => 1.0,
        };
        Self { full, ..unscaled }
    }

    /// From 0 to 1, or down to -1 for a fall.
    pub fn length(&self, row: &Row) -> f64 {
        self.unclamped(row).clamp(-1.0, 1.0)
    }

    fn unclamped(&self, row: &Row) -> f64 {
        let size = match self.table.of_before() {
            Some(_) => self.measure.change(self.table, row).map(|change| change.0),
            None => self
                .measure
                .share(Side::After, self.table, row)
                .map(Share::fraction),
        };
        size.unwrap_or(0.0) / self.full
    }
}

/// A table with its rows in the order to draw them: a histogram's by bin, then any others.
pub(crate) fn in_drawing_order(table: &Table) -> Cow<'_, Table> {
    if table.bins.is_empty() || table.rows.is_empty() {
        return Cow::Borrowed(table);
    }
    let mut ordered = table.clone();
    // Where the limit cut rows, a bin without a row need not be empty.
    if table.keys <= table.rows.len() as u64 {
        let mut missing = bin_positions(table);
        for row in &table.rows {
            missing.remove(&row.key.0[..]);
        }
        ordered
            .rows
            .extend(missing.into_keys().map(|bin| empty_row(table, bin.into())));
    }
    let positions = bin_positions(table);
    ordered
        .rows
        .sort_by_key(|row| *positions.get(&row.key.0[..]).unwrap_or(&usize::MAX));
    Cow::Owned(ordered)
}

/// The row of a key that no response has.
pub(crate) fn empty_row(table: &Table, key: Text) -> Row {
    let zero = |of: Counts| Counts {
        pages: of.pages.map(|_| 0),
        ..Counts::default()
    };
    Row {
        key,
        counts: zero(table.of),
        earlier: Vec::from_iter(table.earlier.iter().map(|of| crate::Figures {
            counts: zero(of.counts),
            ..Default::default()
        })),
        ..Row::default()
    }
}

pub(crate) fn bin_positions(table: &Table) -> HashMap<&[u8], usize> {
    table.bins.iter().map(String::as_bytes).zip(0..).collect()
}
