//! One cell, and how it is written so that no spreadsheet takes it for a formula.

use std::borrow::Cow;
use std::fmt::Write;

use crate::escape::prose;
use crate::model::Number;

/// One value of a [`Sheet`](crate::Sheet).
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// There is no value.
    Missing,
    /// A count.
    Count(u64),
    /// A sum or a percentile.
    Number(Number),
    /// A share, or a change in one.
    Real(f64),
    /// Text without control characters. A stranger's bytes are [escaped](crate::TextRef::escaped).
    Text(Cow<'a, str>),
}

/// Which [`Cell`] a column has wherever it has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CellType {
    Count,
    Number,
    Real,
    Text,
}

impl<'a> Cell<'a> {
    pub(crate) fn count(count: Option<u64>) -> Self {
        count.map_or(Self::Missing, Self::Count)
    }

    pub(crate) fn real(real: Option<f64>) -> Self {
        real.map_or(Self::Missing, Self::Real)
    }

    pub(crate) fn number(number: Option<Number>) -> Self {
        number.map_or(Self::Missing, Self::Number)
    }

    pub(crate) fn prose(text: Option<&'a str>) -> Self {
        text.map_or(Self::Missing, |text| Self::Text(prose(text)))
    }

    pub(crate) fn joined<T: AsRef<str>>(items: impl Iterator<Item = T>, separator: &str) -> Self {
        let mut text = String::new();
        for (index, item) in items.enumerate() {
            text.extend([if index > 0 { separator } else { "" }, item.as_ref()]);
        }
        Self::Text(text.into())
    }

    /// Replaces what `out` holds.
    pub(crate) fn write(&self, out: &mut String) {
        out.clear();
        match self {
            Self::Missing => {}
            Self::Count(count) => out.push_str(itoa::Buffer::new().format(*count)),
            Self::Number(Number::Integer(integer)) => {
                out.push_str(itoa::Buffer::new().format(*integer))
            }
            Self::Real(real) | Self::Number(Number::Real(real)) => _ = write!(out, "{real:?}"),
            Self::Text(text) => defuse(text, out),
        }
    }
}

/// Appends `text` with an apostrophe before whatever could start a formula, even after a
/// semicolon, where spreadsheets in many locales start a new cell.
pub fn defuse(text: &str, out: &mut String) {
    // `Expires: -1` is a number to a spreadsheet, and stays searchable.
    if text
        .strip_prefix('-')
        .is_some_and(|rest| rest.parse::<u64>().is_ok() && !rest.starts_with('+'))
    {
        return out.push_str(text);
    }
    for piece in text.split_inclusive(';') {
        // Apostrophes are skipped too, so that `=1` and `'=1` stay apart.
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            out.push('\'');
        }
        out.push_str(piece);
    }
}
