//! The three ways to count a row, and its shares by each.

use crate::number::{Change, Share};
use crate::{Counts, Row, Table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Responses,
    Origins,
    Pages,
}

/// A side of a comparison. A plain report has only `After`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

impl Side {
    pub fn counts(self, row: &Row) -> Option<Counts> {
        match self {
            Self::Before => row.before,
            Self::After => Some(row.counts),
        }
    }

    pub fn denominator(self, table: &Table) -> Option<Counts> {
        match self {
            Self::Before => table.of_before,
            Self::After => Some(table.of),
        }
    }
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Responses, Self::Origins, Self::Pages];

    pub fn plural(self) -> &'static str {
        match self {
            Self::Responses => "responses",
            Self::Origins => "origins",
            Self::Pages => "pages",
        }
    }

    pub fn singular(self) -> &'static str {
        self.plural().trim_end_matches('s')
    }

    pub fn of(self, counts: Counts) -> Option<u64> {
        match self {
            Self::Responses => Some(counts.responses),
            Self::Origins => Some(counts.origins),
            Self::Pages => counts.pages,
        }
    }

    pub fn count(self, side: Side, row: &Row) -> Option<u64> {
        self.of(side.counts(row)?)
    }

    pub fn share(self, side: Side, table: &Table, row: &Row) -> Option<Share> {
        Share::new(self.count(side, row)?, self.of(side.denominator(table)?)?)
    }

    pub fn change(self, table: &Table, row: &Row) -> Option<Change> {
        let before = self.share(Side::Before, table, row)?;
        Some(self.share(Side::After, table, row)?.since(before))
    }
}
