//! One cell, which no spreadsheet takes for a formula.

use std::borrow::Cow;
use std::fmt::Write;

use crate::escape::prose;
use crate::model::Number;

#[derive(Clone)]
pub(super) enum Cell<'a> {
    Missing,
    Count(u64),
    Number(Number),
    Real(f64),
    /// Already free of control characters.
    Text(Cow<'a, str>),
}

impl<'a> Cell<'a> {
    pub fn count(count: Option<u64>) -> Self {
        count.map_or(Self::Missing, Self::Count)
    }

    pub fn real(real: Option<f64>) -> Self {
        real.map_or(Self::Missing, Self::Real)
    }

    pub fn number(number: Option<Number>) -> Self {
        number.map_or(Self::Missing, Self::Number)
    }

    pub fn prose(text: Option<&'a str>) -> Self {
        text.map_or(Self::Missing, |text| Self::Text(prose(text)))
    }

    pub fn joined<T: AsRef<str>>(items: impl Iterator<Item = T>, separator: &str) -> Self {
        let mut text = String::new();
        for (index, item) in items.enumerate() {
            text.extend([if index > 0 { separator } else { "" }, item.as_ref()]);
        }
        Self::Text(text.into())
    }

    /// Replaces what `out` holds.
    pub fn write(&self, out: &mut String) {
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
