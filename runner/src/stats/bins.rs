//! The bins of the histogram of `stats`. They are fixed, so that groups, shards and years have the
//! same ones.

use std::sync::LazyLock;

use headcount_fields::syntax::days_since_1970;
use headcount_report::grouped;

use crate::expression::{Decimal, Dimension};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

pub(super) struct Bins {
    pub keys: Vec<String>,
    /// The largest number of each bin but the last.
    bounds: Vec<Decimal>,
}

impl Bins {
    pub fn of(dimension: Option<Dimension>) -> &'static Self {
        static PLAIN: LazyLock<Bins> = LazyLock::new(|| {
            let tenth = |it: i64| (format!("0.{it}"), Decimal(Decimal::from(it).0 / 10));
            let whole = one_two_five().map(|it| (grouped(it as u64), it.into()));
            Bins::from_zero((1..10).map(tenth).chain(whole))
        });
        static BYTES: LazyLock<Bins> = LazyLock::new(|| {
            Bins::from_zero(one_two_five().skip(3).map(|bytes| {
                let step = bytes.ilog10() / 3;
                let unit = ["B", "kB", "MB", "GB"][step as usize];
                (
                    format!("{} {unit}", bytes / 1000_i64.pow(step)),
                    bytes.into(),
                )
            }))
        });
        // Months and years are taken at their longest, so that the usual ways to write one share a bin.
        static SECONDS: LazyLock<Bins> = LazyLock::new(|| {
            let bounds = [
                ("1 minute", 60),
                ("10 minutes", 600),
                ("1 hour", HOUR),
                ("1 day", DAY),
                ("1 week", 7 * DAY),
                ("1 month", 31 * DAY),
                ("1 year", 366 * DAY),
                ("10 years", 3660 * DAY),
            ];
            Bins::from_zero(
                bounds
                    .map(|(name, it)| (name.into(), it.into()))
                    .into_iter(),
            )
        });
        static YEARS: LazyLock<Bins> = LazyLock::new(|| {
            let end = |year: i64| {
                Some((
                    year.to_string(),
                    (days_since_1970(year + 1, 1, 1)? * DAY - 1).into(),
                ))
            };
            Bins::new(Vec::new(), (2000..=2050).filter_map(end))
        });
        match dimension {
            None => &PLAIN,
            Some(Dimension::Bytes) => &BYTES,
            Some(Dimension::Seconds) => &SECONDS,
            Some(Dimension::Time) => &YEARS,
        }
    }

    fn from_zero(bounds: impl Iterator<Item = (String, Decimal)>) -> Self {
        Self::new(
            vec![("< 0".into(), Decimal(-1)), ("0".into(), Decimal(0))],
            bounds,
        )
    }

    fn new(first: Vec<(String, Decimal)>, others: impl Iterator<Item = (String, Decimal)>) -> Self {
        let others = others.map(|(name, bound)| (format!("≤ {name}"), bound));
        let (mut keys, bounds): (Vec<_>, _) = first.into_iter().chain(others).unzip();
        keys.extend(keys.last().map(|last| last.replace('≤', ">")));
        Self { keys, bounds }
    }

    #[inline]
    pub fn find(&self, number: Decimal) -> usize {
        self.bounds.partition_point(|&bound| bound < number)
    }

    /// The keys from the first that is used to the last. Tenths are left out unless one is used.
    pub fn shown<'a>(&self, used: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
        let mut is_used = vec![false; self.keys.len()];
        for bin in used.filter_map(|key| self.keys.iter().position(|it| it.as_bytes() == key)) {
            is_used[bin] = true;
        }
        let is_tenth = |bin: usize| self.keys[bin].starts_with("≤ 0.");
        let has_tenths = (0..is_used.len()).any(|bin| is_used[bin] && is_tenth(bin));
        let first = is_used.iter().position(|&it| it).unwrap_or(0);
        let end = is_used
            .iter()
            .rposition(|&it| it)
            .map_or(0, |last| last + 1);
        let shown = (first..end).filter(|&bin| has_tenths || !is_tenth(bin));
        shown.map(|bin| self.keys[bin].clone()).collect()
    }
}

/// 1, 2, 5, 10 and so on, below a million million.
fn one_two_five() -> impl Iterator<Item = i64> {
    (0..12).flat_map(|power| [1, 2, 5].map(|step| step * 10_i64.pow(power)))
}
