//! Numbers and dates, as users type them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use headcount_fields::syntax::HttpDate;

use super::Decimal;
use super::Dimension::{self, Bytes, Seconds};

const DAY: i64 = 86_400;

/// Each unit in lower case, in seconds or in bytes.
const UNITS: [(&str, i64, Dimension); 14] = [
    ("s", 1, Seconds),
    ("m", 60, Seconds),
    ("min", 60, Seconds),
    ("h", 3600, Seconds),
    ("d", DAY, Seconds),
    ("w", 7 * DAY, Seconds),
    ("y", 365 * DAY, Seconds),
    ("b", 1, Bytes),
    ("kb", 1000, Bytes),
    ("mb", 1_000_000, Bytes),
    ("gb", 1_000_000_000, Bytes),
    ("kib", 1 << 10, Bytes),
    ("mib", 1 << 20, Bytes),
    ("gib", 1 << 30, Bytes),
];

/// A number, which may have a unit: `60`, `1.5h` or `10 kB`. With what the unit measures.
pub(super) fn quantity(text: &str) -> Option<(Decimal, Option<Dimension>)> {
    let digits = text.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let number = Decimal::parse(digits.trim_end().as_bytes())?;
    let unit = &text[digits.len()..];
    let found = UNITS.iter().find(|it| it.0.eq_ignore_ascii_case(unit));
    match found {
        Some(&(_, size, dimension)) => Some((number.times(size.into())?, Some(dimension))),
        None => unit.is_empty().then_some((number, None)),
    }
}

/// Refuses a number with the unit `M`, by which people mean four different things.
pub(super) fn check_ambiguity(text: &str) -> Result<(), String> {
    match text.ends_with('M') && quantity(text).is_some() {
        true => Err(
            "the unit M is ambiguous; write 1m for a minute, 1MB for a megabyte, 30d for a \
                     month, or 1000000 for a million"
                .into(),
        ),
        false => Ok(()),
    }
}

/// The Unix time of `2025-06-01` or `2025-06-01T12:00:00Z`. Without an offset, it is in UTC.
pub(super) fn iso_time(text: &[u8]) -> Option<i64> {
    let text = str::from_utf8(text).ok();
    let text = text.filter(|text| text.as_bytes().get(4) == Some(&b'-'))?;
    let upper = text.to_ascii_uppercase().replacen(' ', "T", 1);
    let midnight = |day: NaiveDate| day.and_time(NaiveTime::MIN);
    let naive = (upper.parse::<NaiveDateTime>().ok())
        .or_else(|| upper.parse().map(midnight).ok())
        .or_else(|| Some(DateTime::parse_from_rfc3339(&upper).ok()?.naive_utc()))?;
    Some(naive.and_utc().timestamp())
}

/// The Unix time of an HTTP date or an [ISO date](iso_time).
pub(super) fn time(text: &[u8]) -> Option<i64> {
    let http = HttpDate::parse_in_any_case(text).map(|date| date.seconds);
    http.or_else(|| iso_time(text))
}

/// A plain number, or a date as its Unix time.
pub(crate) fn number_or_time(text: &[u8]) -> Option<Decimal> {
    Decimal::parse(text).or_else(|| time(text).map(Decimal::from))
}
