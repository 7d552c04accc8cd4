//! HTTP dates (RFC 9110 §5.6.7).

use chrono::NaiveDate;

/// The months as dates name them.
pub const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
/// From the weekday of 1 January 1970.
const WEEKDAYS: [&str; 7] = [
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
];

/// The formats that a recipient must accept. A sender must use the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateFormat {
    /// `Sun, 06 Nov 1994 08:49:37 GMT`
    ImfFixdate,
    /// `Sunday, 06-Nov-94 08:49:37 GMT`
    Rfc850,
    /// `Sun Nov  6 08:49:37 1994`
    Asctime,
}

/// A valid date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HttpDate {
    /// Since 1970, and negative before it.
    pub seconds: i64,
    /// How it was written.
    pub format: DateFormat,
    /// The grammar allows any weekday, so a wrong one does not make a date invalid.
    pub has_right_weekday: bool,
}

impl HttpDate {
    /// Reads a date that follows the grammar exactly, and is in the calendar.
    ///
    /// A two-digit year is from 1970 to 2069, so that no count depends on the day it is made.
    pub fn parse(value: &[u8]) -> Option<Self> {
        read_fixdate(value).or_else(|| read(value, |sent, expected| sent == expected))
    }

    /// Like [`parse`](Self::parse), in any letter case, as a cache should (RFC 9111 §4.2).
    pub fn parse_in_any_case(value: &[u8]) -> Option<Self> {
        Self::parse(value).or_else(|| read(value, <[u8]>::eq_ignore_ascii_case))
    }
}

/// Reads the preferred format, which nearly every date has, much faster than [`read`] does.
#[inline]
fn read_fixdate(value: &[u8]) -> Option<HttpDate> {
    let text: &[u8; 29] = value.try_into().ok()?;
    let marks = [text[3], text[4], text[7], text[11], text[16]];
    if marks != *b",    " || text[25..] != *b" GMT" {
        return None;
    }
    // Every name is compared, since a search that stops early would be mispredicted.
    let find = |names: &[&str], at: usize| {
        let word = |name: &[u8]| u32::from_le_bytes([name[0], name[1], name[2], 0]);
        let is_sent = |name: &str| i64::from(word(name.as_bytes()) == word(&text[at..]));
        let number: i64 = (1..).zip(names).map(|(n, name)| n * is_sent(name)).sum();
        (number > 0).then_some(number - 1)
    };
    let (year, day) = (number(&text[12..16])?, number(&text[5..7])?);
    let days = days_since_1970(year, find(&MONTHS, 8)? + 1, day)?;
    Some(HttpDate {
        seconds: days * 86_400 + seconds_since_midnight(&text[17..25])?,
        format: DateFormat::ImfFixdate,
        has_right_weekday: days.rem_euclid(7) == find(&WEEKDAYS, 0)?,
    })
}

fn read(value: &[u8], same: impl Fn(&[u8], &[u8]) -> bool) -> Option<HttpDate> {
    let (weekday, rest) = value.split_at(value.iter().position(|byte| b", ".contains(byte))?);
    let (format, [day, month, year, time, zone]) = split(rest)?;
    let find = |names: &[&str], sent: &[u8], length: usize| {
        let is_sent = |name: &&str| same(sent, &name.as_bytes()[..length.min(name.len())]);
        names.iter().position(is_sent).map(|index| index as i64)
    };
    let weekday = match format {
        DateFormat::Rfc850 => find(&WEEKDAYS, weekday, usize::MAX)?,
        _ => find(&WEEKDAYS, weekday, 3)?,
    };
    let year = match (format, number(year)?) {
        (DateFormat::Rfc850, year @ ..70) => 2000 + year,
        (DateFormat::Rfc850, year) => 1900 + year,
        (_, year) => year,
    };
    let days = days_since_1970(year, find(&MONTHS, month, 3)? + 1, number(day)?)?;
    same(zone, b"GMT").then_some(HttpDate {
        seconds: days * 86_400 + seconds_since_midnight(time)?,
        format,
        has_right_weekday: days.rem_euclid(7) == weekday,
    })
}

/// Splits what follows the weekday into the day, month, year, time and zone.
#[inline]
fn split(rest: &[u8]) -> Option<(DateFormat, [&[u8]; 5])> {
    let fits = |shape: &[u8]| {
        let agrees = |(sent, expected): (&u8, &u8)| *expected == b'_' || sent == expected;
        rest.len() == shape.len() && rest.iter().zip(shape).all(agrees)
    };
    let cut = |ranges: [_; 5]| ranges.map(|range: std::ops::Range<usize>| &rest[range]);
    if fits(b", __ ___ ____ ________ ___") {
        let parts = cut([2..4, 5..8, 9..13, 14..22, 23..26]);
        Some((DateFormat::ImfFixdate, parts))
    } else if fits(b", __-___-__ ________ ___") {
        let parts = cut([2..4, 5..8, 9..11, 12..20, 21..24]);
        Some((DateFormat::Rfc850, parts))
    } else if fits(b" ___ __ ________ ____") {
        let day = &rest[5 + usize::from(rest[5] == b' ')..7];
        let parts = [day, &rest[1..4], &rest[17..], &rest[8..16], b"GMT"];
        Some((DateFormat::Asctime, parts))
    } else {
        None
    }
}

#[inline]
fn number(digits: &[u8]) -> Option<i64> {
    digits.iter().try_fold(0, |number, byte| {
        Some(number * 10 + i64::from(char::from(*byte).to_digit(10)?))
    })
}

#[inline]
fn seconds_since_midnight(time: &[u8]) -> Option<i64> {
    let &[h, hh, b':', m, mm, b':', s, ss] = time else {
        return None;
    };
    let (hour, minute, second) = (number(&[h, hh])?, number(&[m, mm])?, number(&[s, ss])?);
    // Second 60 is a leap second.
    (hour < 24 && minute < 60 && second <= 60).then_some((hour * 60 + minute) * 60 + second)
}

/// The number of a day in the Gregorian calendar, if there is such a day. January is month 1.
pub fn days_since_1970(year: i64, month: i64, day: i64) -> Option<i64> {
    let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
    let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?;
    Some(date.to_epoch_days().into())
}

#[cfg(test)]
mod tests {
    use super::DateFormat::*;
    use super::*;

    #[test]
    fn valid_dates() {
        // The seconds are from GNU date.
        for (text, seconds, format) in [
            ("Sun, 06 Nov 1994 08:49:37 GMT", 784_111_777, ImfFixdate),
            ("Sunday, 06-Nov-94 08:49:37 GMT", 784_111_777, Rfc850),
            ("Sun Nov  6 08:49:37 1994", 784_111_777, Asctime),
            ("Wed Nov 16 08:49:37 1994", 784_975_777, Asctime),
            ("Thursday, 01-Jan-70 00:00:00 GMT", 0, Rfc850),
            ("Tuesday, 29-Feb-00 00:00:00 GMT", 951_782_400, Rfc850),
            ("Wed, 31 Dec 1969 23:59:59 GMT", -1, ImfFixdate),
            ("Mon, 01 Jan 1900 00:00:00 GMT", -2_208_988_800, ImfFixdate),
            ("Sat, 31 Dec 2016 23:59:60 GMT", 1_483_228_800, ImfFixdate),
            ("Fri, 31 Dec 9999 23:59:59 GMT", 253_402_300_799, ImfFixdate),
        ] {
            let expected = Some(HttpDate {
                seconds,
                format,
                has_right_weekday: true,
            });
            assert_eq!(HttpDate::parse(text.as_bytes()), expected, "{text}");
            let lower = text.to_ascii_lowercase().into_bytes();
            assert_eq!(HttpDate::parse(&lower), None, "{text}");
            assert_eq!(HttpDate::parse_in_any_case(&lower), expected, "{text}");
        }
    }

    #[test]
    fn the_fast_path_agrees_after_any_change_of_one_byte() {
        for (at, byte) in (0..29).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut text = *b"Sun, 06 Nov 1994 08:49:37 GMT";
            text[at] = byte;
            assert_eq!(read_fixdate(&text), read(&text, |a, b| a == b), "{text:?}");
        }
    }

    #[test]
    fn a_wrong_weekday_is_only_noted() {
        let date = HttpDate::parse(b"Mon, 26 Jul 1997 05:00:00 GMT").unwrap();
        assert_eq!((date.seconds, date.has_right_weekday), (869_893_200, false));
    }

    #[test]
    fn invalid_dates() {
        for text in [
            "",
            "0",
            "-1",
            "1994-11-06T08:49:37Z",
            "Sun, 6 Nov 1994 08:49:37 GMT",
            "Sun,  6 Nov 1994 08:49:37 GMT",
            "Sun, 06 Nov 1994 08:49:37 UTC",
            "Sun, 06 Nov 1994 08:49:37 +0000",
            "Sun, 06-Nov-1994 08:49:37 GMT",
            "Sun, 06-Nov-94 08:49:37 GMT",
            "Sunday, 06 Nov 1994 08:49:37 GMT",
            "Sun, 00 Nov 1994 08:49:37 GMT",
            "Sun, 31 Nov 1994 08:49:37 GMT",
            "Thu, 29 Feb 1900 08:49:37 GMT",
            "Sun, 06 Nov 1994 24:00:00 GMT",
            "Sun, 06 Nov 1994 08.49.37 GMT",
            "Sun, 06 Nov 1994 08:49:37 GMT, Sun, 06 Nov 1994 08:49:37 GMT",
        ] {
            assert_eq!(HttpDate::parse_in_any_case(text.as_bytes()), None, "{text}");
        }
    }
}
