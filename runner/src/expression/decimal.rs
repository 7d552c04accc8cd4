//! The numbers that expressions work with.

use std::fmt;

use headcount_fields::syntax::digits;
use headcount_report::Number;

const PLACES: usize = 12;
const SCALE: i128 = 10_i128.pow(PLACES as u32);

/// A number with twelve decimal places. Unlike floating point, its sums are exact, and so the same
/// in whatever order threads and shards add them up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Decimal(pub i128);

impl Decimal {
    /// Reads `-12.5`. Places past the twelfth are dropped, and a number that is too large is none.
    pub fn parse(text: &[u8]) -> Option<Self> {
        // Nearly all numbers are small and whole, and 64 bits are much quicker to work in.
        if let Some(whole) = digits(text).and_then(|it| i64::try_from(it).ok()) {
            return Some(Self::from(whole));
        }
        let (is_negative, whole, fraction) = split_number(text)?;
        let mut digits = whole.iter().chain(fraction.iter().take(PLACES));
        let number = digits.try_fold(0_i128, |number, digit| {
            number.checked_mul(10)?.checked_add((digit - b'0').into())
        })?;
        let size = number.checked_mul(10_i128.pow(PLACES.saturating_sub(fraction.len()) as u32))?;
        Some(Self(if is_negative { -size } else { size }))
    }

    /// The number, if it is whole and fits.
    pub fn to_integer(self) -> Option<i64> {
        let whole = i64::try_from(self.0 / SCALE).ok()?;
        (Self::from(whole) == self).then_some(whole)
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    pub fn times(self, other: Self) -> Option<Self> {
        // The whole parts and the fractions are multiplied apart, so that no step overflows early.
        let (whole, fraction) = (self.0 / SCALE, self.0 % SCALE);
        let small = fraction * (other.0 / SCALE) + fraction * (other.0 % SCALE) / SCALE;
        whole.checked_mul(other.0)?.checked_add(small).map(Self)
    }

    /// Rounds to the nearest, so that `2 / 3` ends in 7.
    pub fn divided_by(self, other: Self) -> Option<Self> {
        let (whole, rest) = (self.0.checked_div(other.0)?, self.0 % other.0);
        let doubled = match rest.checked_mul(2 * SCALE) {
            Some(scaled) => scaled / other.0,
            None => rest / (other.0 / (2 * SCALE)),
        };
        let fraction = (doubled + doubled.signum()) / 2;
        whole.checked_mul(SCALE)?.checked_add(fraction).map(Self)
    }
}

/// Whether a decimal number has a minus sign, and its digits before and after the point.
pub(super) fn split_number(text: &[u8]) -> Option<(bool, &[u8], &[u8])> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let length = digits.iter().take_while(|it| it.is_ascii_digit()).count();
    let fraction = match &digits[length..] {
        _ if length == 0 => return None,
        [] => &[],
        [b'.', rest @ ..] if !rest.is_empty() && rest.iter().all(u8::is_ascii_digit) => rest,
        _ => return None,
    };
    Some((digits.len() < text.len(), &digits[..length], fraction))
}

impl From<i64> for Decimal {
    #[inline]
    fn from(integer: i64) -> Self {
        Self(i128::from(integer) * SCALE)
    }
}

impl From<Decimal> for Number {
    fn from(decimal: Decimal) -> Self {
        match decimal.0 % SCALE {
            0 => Self::Integer(decimal.0 / SCALE),
            _ => Self::Real(decimal.0 as f64 / SCALE as f64),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, scale) = (self.0.unsigned_abs(), SCALE.unsigned_abs());
        write!(f, "{}{}", if self.0 < 0 { "-" } else { "" }, size / scale)?;
        match size % scale {
            0 => Ok(()),
            fraction => f.write_str(format!(".{fraction:0PLACES$}").trim_end_matches('0')),
        }
    }
}
