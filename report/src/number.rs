//! Numbers as people read them.

use std::fmt::{self, Display, Write};

use crate::model::Number;

/// Stands for a figure that does not exist, such as a share of nothing.
pub(crate) const NO_FIGURE: &str = "–";

/// A number with its thousands set apart: `7,778`.
pub fn grouped(n: u64) -> String {
    Grouped(n).to_string()
}

pub(crate) struct Grouped<T>(pub T);

impl<T: itoa::Integer> Display for Grouped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.0);
        let first = (digits.len() - 1) % 3 + 1;
        f.write_str(&digits[..first])?;
        for at in (first..digits.len()).step_by(3) {
            f.write_char(',')?;
            f.write_str(&digits[at..at + 3])?;
        }
        Ok(())
    }
}

/// `1 origin`, `1,200 origins`.
pub fn counted(n: u64, noun: &str) -> String {
    format!("{} {noun}{}", Grouped(n), if n == 1 { "" } else { "s" })
}

fn write_hundredths(f: &mut fmt::Formatter<'_>, hundredths: u64) -> fmt::Result {
    f.write_str(itoa::Buffer::new().format(hundredths / 100))?;
    f.write_char('.')?;
    f.write_str(&itoa::Buffer::new().format(100 + hundredths % 100)[1..])
}

/// A part of a whole. It displays as 0% or 100% only when it is exactly that.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub part: u64,
    pub whole: u64,
}

impl Share {
    /// `None` for a share of nothing.
    pub fn new(part: u64, whole: u64) -> Option<Self> {
        (whole > 0).then_some(Self { part, whole })
    }

    /// `None` for a negative fraction, as when some weights are below zero.
    pub fn from_fraction(fraction: f64) -> Option<Self> {
        const WHOLE: u64 = 1 << 53;
        let part = (fraction * WHOLE as f64).ceil() as u64;
        (fraction >= 0.0).then_some(Self { part, whole: WHOLE })
    }

    pub fn fraction(self) -> f64 {
        self.part as f64 / self.whole as f64
    }

    pub fn since(self, before: Self) -> Change {
        // Cross-multiplied, so that the change is zero only when the shares are equal.
        let times = |a: u64, b: u64| u128::from(a) * u128::from(b);
        let (new, old) = (
            times(self.part, before.whole),
            times(before.part, self.whole),
        );
        let points = new.abs_diff(old) as f64 * 100.0 / times(self.whole, before.whole) as f64;
        Change(if new < old { -points } else { points })
    }
}

impl Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scaled, whole) = (u128::from(self.part) * 10_000, u128::from(self.whole));
        if self.part == 0 {
            f.write_str("0%")
        } else if self.part == self.whole {
            f.write_str("100%")
        } else if scaled < whole {
            f.write_str("<0.01%")
        } else if self.part < self.whole && scaled > whole * 9_999 {
            f.write_str(">99.99%")
        } else {
            write_hundredths(f, ((scaled + whole / 2) / whole) as u64)?;
            f.write_char('%')
        }
    }
}

/// A change of share, in percentage points.
#[derive(Clone, Copy)]
pub(crate) struct Change(pub f64);

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0.0 {
            return f.write_char('0');
        }
        f.write_char(if self.0 < 0.0 { '-' } else { '+' })?;
        match self.0.abs() {
            ..0.01 => f.write_str("<0.01"),
            points => write_hundredths(f, (points * 100.0).round() as u64),
        }
    }
}

/// A sum or percentile. Durations and sizes take the largest unit that fits.
#[derive(Clone, Copy)]
pub(crate) struct Amount<'a> {
    pub value: Number,
    pub unit: Option<&'a str>,
}

const DAY: u64 = 86_400;
const DURATIONS: &[(u64, &str)] = &[
    (1, "s"),
    (60, "min"),
    (3_600, "h"),
    (DAY, "d"),
    (365 * DAY, "y"),
];
const SIZES: &[(u64, &str)] = &[
    (1, "B"),
    (1_000, "kB"),
    (1_000_000, "MB"),
    (1_000_000_000, "GB"),
    (1_000_000_000_000, "TB"),
    (1_000_000_000_000_000, "PB"),
];

impl Display for Amount<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.value.to_f64().abs();
        if self.value.to_f64() < 0.0 {
            f.write_char('-')?;
        }
        let steps = match self.unit {
            Some("seconds") => DURATIONS,
            Some("bytes") => SIZES,
            _ => &[(1, "")],
        };
        let fitting = steps.iter().rfind(|(step, _)| size >= *step as f64);
        let (step, name) = *fitting.unwrap_or(&steps[0]);
        let scaled = size / step as f64;
        match self.value {
            Number::Integer(exact) if exact % i128::from(step) == 0 => {
                Grouped(exact.unsigned_abs() / u128::from(step)).fmt(f)?;
            }
            // A rounded amount keeps its decimal: "1 h" is 3,600 seconds, "1.0 h" is about that.
            _ if step > 1 || scaled >= 10.0 => {
                let tenths = (scaled * 10.0).round() as u128;
                write!(f, "{}.{}", Grouped(tenths / 10), tenths % 10)?;
            }
            _ if scaled >= 0.1 => write!(f, "{scaled:.2}")?,
            _ if scaled >= 0.001 => write!(f, "{scaled:.4}")?,
            _ => write!(f, "{scaled:.1e}")?,
        }
        match name {
            "" => Ok(()),
            name => write!(f, " {name}"),
        }
    }
}
