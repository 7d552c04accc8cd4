//! Numbers and dates, as users type them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use headcount_fields::syntax::HttpDate;

use super::Decimal;

const DAY: i64 = 86_400;

/// Each unit in lower case, in seconds or in bytes.
const UNITS: [(&str, i64); 14] = [
    ("s", 1),
    ("m", 60),
    ("min", 60),
    ("h", 3600),
    ("d", DAY),
    ("w", 7 * DAY),
    ("y", 365 * DAY),
    ("b", 1),
    ("kb", 1000),
    ("mb", 1_000_000),
    ("gb", 1_000_000_000),
    ("kib", 1 << 10),
    ("mib", 1 << 20),
    ("gib", 1 << 30),
];

/// A number, which may have a unit: `60`, `1.5h` or `10 kB`.
pub(super) fn quantity(text: &str) -> Option<Decimal> {
    let digits = text.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let number = Decimal::parse(digits.trim_end().as_bytes())?;
    let unit = &text[digits.len()..];
    let found = UNITS.iter().find(|it| it.0.eq_ignore_ascii_case(unit));
    match found {
        Some(&(_, size)) => number.times(size.into()),
        None => unit.is_empty().then_some(number),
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
