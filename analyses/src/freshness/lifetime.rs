//! How long a stored response is fresh (RFC 9111 §4.2).

use headcount_runner::{Field, Response};

use super::policy::Source;
use crate::cache_control::directives::{Directives, LARGEST_LIFETIME};
use headcount_fields::syntax::HttpDate;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

/// Each bin of a histogram, and its longest lifetime. Months and years are taken at their longest,
/// so that the usual ways to write one share a bin.
pub const BINS: [(&str, i64); 9] = [
    ("0", 0),
    ("≤ 1 minute", 60),
    ("≤ 10 minutes", 600),
    ("≤ 1 hour", HOUR),
    ("≤ 1 day", DAY),
    ("≤ 1 week", 7 * DAY),
    ("≤ 1 month", 31 * DAY),
    ("≤ 1 year", 366 * DAY),
    ("> 1 year", i64::MAX),
];

/// A freshness lifetime.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lifetime {
    /// The value does not parse, so the response is already stale.
    Invalid,
    /// Expires is before Date.
    Past,
    Seconds(i64),
}

impl Lifetime {
    /// `None` if the source gives no lifetime, or a date that it needs is not known.
    pub fn of(source: Source, directives: &Directives, response: &Response) -> Option<Self> {
        let directive = |seconds: Option<u64>| seconds.map_or(Self::Invalid, Self::capped);
        let date = |name| *response.field(name).cached(first_date);
        // A recipient supplies a missing Date from its own clock (RFC 9110 §6.6.1).
        let sent = || date("date").or_else(|| response.field(":time").number());
        match source {
            Source::SMaxage => directives.s_maxage().map(directive),
            Source::MaxAge => directives.max_age().map(directive),
            Source::Expires => Some(match date("expires") {
                Some(expires) => {
                    u64::try_from(expires.saturating_sub(sent()?)).map_or(Self::Past, Self::capped)
                }
                None => Self::Invalid,
            }),
            Source::Heuristic => {
                let unchanged = sent()?.saturating_sub(date("last-modified")?);
                Some(Self::capped(u64::try_from(unchanged / 10).unwrap_or(0)))
            }
            Source::NotStored(_) | Source::NoCache | Source::None => None,
        }
    }

    fn capped(seconds: u64) -> Self {
        Self::Seconds(seconds.min(LARGEST_LIFETIME) as i64)
    }

    pub fn seconds(self) -> i64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Invalid | Self::Past => 0,
        }
    }

    /// The longest lifetime in the same bin.
    pub fn rounded_up(self) -> Self {
        Self::Seconds(self.bin().1)
    }

    pub fn bin(self) -> (&'static str, i64) {
        BINS[BINS.partition_point(|&(_, longest)| longest < self.seconds())]
    }
}

/// The first of the field's dates (§4.2.1). Dumps join repeated lines with commas, and a date has
/// at most one comma of its own.
pub fn first_date(field: Field<'_>) -> Option<i64> {
    let value = field.raw()?;
    let commas = (0..value.len()).filter(|&at| value[at] == b',').take(2);
    let mut ends = std::iter::once(value.len()).chain(commas);
    let date = ends.find_map(|end| HttpDate::parse_in_any_case(&value[..end]))?;
    Some(date.seconds)
}

/// The first member, or 0 if it is not a number (§5.1).
pub fn age(field: Field<'_>) -> i64 {
    let digits = field.members().next().map_or(&[][..], |first| first.text());
    let number = digits.iter().try_fold(0, |number: u64, byte| {
        let digit = u64::from(char::from(*byte).to_digit(10)?);
        Some((number * 10 + digit).min(LARGEST_LIFETIME))
    });
    number.unwrap_or(0) as i64
}
