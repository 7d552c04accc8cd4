//! What the formats for people say around the figures. Everything here is already free of control
//! characters; a format adds the escaping of its own markup.

mod populations;
mod provenance;
mod tables;
mod values;

use std::borrow::Cow;

pub(crate) use self::populations::*;
pub(crate) use self::provenance::*;
pub use self::provenance::{FILTERED_OUT, notes, skipped_sentence};
pub(crate) use self::tables::*;
pub(crate) use self::values::*;
use crate::escape::prose;
use crate::model::{Report, Table};
use crate::phrase::Phrase;

/// A named phrase, such as `Input` and its files.
pub(crate) type Entry<'a> = (Cow<'a, str>, Phrase<'a>);

pub(crate) fn report_title(report: &Report) -> Cow<'_, str> {
    let title = prose(if report.title.is_empty() {
        &report.analysis
    } else {
        &report.title
    });
    match (report.trend.is_empty(), report.earlier.is_empty()) {
        (false, _) => format!("Trend — {title}").into(),
        (true, false) => format!("Comparison — {title}").into(),
        (true, true) => title,
    }
}

pub(crate) fn table_title(table: &Table) -> Cow<'_, str> {
    prose(if table.title.is_empty() {
        &table.id
    } else {
        &table.title
    })
}

pub(crate) fn made_by(report: &Report) -> String {
    format!("Counted by headcount {}.", prose(&report.version))
}
