//! The three ways to count a row, and its shares by each.

use crate::number::{Change, Share};
use crate::{Counts, Row, Table};

pub(crate) use crate::Measure;
impl Table {
    pub(crate) fn of_before(&self) -> Option<Counts> {
        self.earlier.first().map(|side| side.counts)
    }
}
impl Row {
    pub(crate) fn before(&self) -> Option<Counts> {
        self.earlier.first().map(|side| side.counts)
    }
}

/// A side of a comparison. A plain report has only `After`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

impl Side {
    pub(crate) fn counts(self, row: &Row) -> Option<Counts> {
        match self {
            Self::Before => row.before(),
            Self::After => Some(row.counts),
        }
    }

    pub(crate) fn denominator(self, table: &Table) -> Option<Counts> {
        match self {
            Self::Before => table.of_before(),
            Self::After => Some(table.of),
        }
    }
}

impl Measure {
    pub(crate) fn count(self, side: Side, row: &Row) -> Option<u64> {
        self.of(side.counts(row)?)
    }

    pub(crate) fn share(self, side: Side, table: &Table, row: &Row) -> Option<Share> {
        Share::new(self.count(side, row)?, self.of(side.denominator(table)?)?)
    }

    pub(crate) fn change(self, table: &Table, row: &Row) -> Option<Change> {
        let before = self.share(Side::Before, table, row)?;
        Some(self.share(Side::After, table, row)?.since(before))
    }
}
