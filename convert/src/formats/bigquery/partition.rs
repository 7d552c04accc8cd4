//! The columns of an export that its [folders](folder_value) give.

use crate::formats::partition::folder_value;
use crate::formats::scalar::Scalar;

/// The columns that a folder may stand for.
pub(super) const PLAIN_COLUMNS: [&str; 7] = [
    "status",
    "date",
    "client",
    "page",
    "rank",
    "is_main_document",
    "type",
];

/// For each of [`PLAIN_COLUMNS`], the value that a file's folders give it.
pub(super) struct Partition([Option<Scalar<'static>>; PLAIN_COLUMNS.len()]);

impl Partition {
    pub fn of(path: &str, is_in_file: impl Fn(&str) -> bool) -> Self {
        Self(PLAIN_COLUMNS.map(|it| folder_value(path, it).filter(|_| !is_in_file(it))))
    }

    pub fn has(&self, column: &str) -> bool {
        let mut columns = PLAIN_COLUMNS.iter().zip(&self.0);
        columns.any(|(name, value)| *name == column && value.is_some())
    }

    /// By [`PLAIN_COLUMNS`], the values for rows that have none of their own.
    pub fn into_values(self) -> [Scalar<'static>; PLAIN_COLUMNS.len()] {
        self.0.map(Option::unwrap_or_default)
    }
}
