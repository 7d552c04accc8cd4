//! Cookie dates (RFC 6265 §5.1.1), which are read far more leniently than HTTP's.

use crate::syntax::{HttpDate, MONTHS, days_since_1970};

/// The seconds since 1970. A time zone is ignored, as the algorithm has it.
pub fn parse(text: &[u8]) -> Option<i64> {
    parse_usual(text).or_else(|| parse_any(text))
}

/// Reads the two forms that nearly every server writes, in a fraction of the time:
/// `Sun, 06 Nov 1994 08:49:37 GMT`, and the same with hyphens in the date.
#[inline]
fn parse_usual(text: &[u8]) -> Option<i64> {
    let mut date: [u8; 29] = text.try_into().ok()?;
    if (date[7], date[11]) == (b'-', b'-') {
        (date[7], date[11]) = (b' ', b' ');
    }
    // Unlike an HTTP date, a cookie's has no leap second, and a year below 100 is in this era.
    let is_alike = date[23] != b'6' && date[12..16] >= b"1601"[..];
    Some(HttpDate::parse(&date).filter(|_| is_alike)?.seconds)
}

fn parse_any(text: &[u8]) -> Option<i64> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(is_delimiter).filter(|token| !token.is_empty()) {
        let _ = fill(&mut time, || time_of(token))
            || fill(&mut day, || Some(number(token, 1, 2)?.0))
            || fill(&mut month, || month_of(token))
            || fill(&mut year, || Some(number(token, 2, 4)?.0));
    }
    let year = match year? {
        year @ ..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year => year,
    };
    let [hour, minute, second] = time?;
    let days = days_since_1970(year, month?, day?)?;
    (year >= 1601 && hour < 24 && minute < 60 && second < 60)
        .then_some(((days * 24 + hour) * 60 + minute) * 60 + second)
}

fn is_delimiter(byte: &u8) -> bool {
    matches!(byte, b'\t' | 0x20..=0x2f | 0x3b..=0x40 | 0x5b..=0x60 | 0x7b..=0x7e)
}

/// Whether `part` was missing and has now been found.
fn fill<T>(part: &mut Option<T>, find: impl FnOnce() -> Option<T>) -> bool {
    part.is_none() && {
        *part = find();
        part.is_some()
    }
}

/// The number that `token` begins with, if it has so many digits, and what follows.
fn number(token: &[u8], fewest: usize, most: usize) -> Option<(i64, &[u8])> {
    let length = token
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let (digits, rest) = token.split_at(length);
    let add = |number, digit: &u8| number * 10 + i64::from(digit - b'0');
    (fewest..=most)
        .contains(&length)
        .then(|| (digits.iter().fold(0, add), rest))
}

fn time_of(token: &[u8]) -> Option<[i64; 3]> {
    let (hour, rest) = number(token, 1, 2)?;
    let (minute, rest) = number(rest.strip_prefix(b":")?, 1, 2)?;
    let (second, _) = number(rest.strip_prefix(b":")?, 1, 2)?;
    Some([hour, minute, second])
}

fn month_of(token: &[u8]) -> Option<i64> {
    let start = token.get(..3)?;
    let is_named = |name: &&str| start.eq_ignore_ascii_case(name.as_bytes());
    Some(MONTHS.iter().position(is_named)? as i64 + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates() {
        // The seconds are from GNU date.
        const SUNDAY: Option<i64> = Some(784_111_777);
        for (text, seconds) in [
            ("Sun, 06 Nov 1994 08:49:37 GMT", SUNDAY),
            ("Sunday, 06-Nov-94 08:49:37 GMT", SUNDAY),
            ("Sun Nov  6 08:49:37 1994", SUNDAY),
            ("1994 NOVEMBER 6th 8:49:37am +0500", SUNDAY),
            (r#""Mon, 06/nov/1994 08:49:37.5 PST""#, SUNDAY),
            ("1 Jan 70 0:0:0", Some(0)),
            ("1 Jan 69 0:0:0", Some(3_124_224_000)),
            ("1 Jan 0070 0:0:0", Some(0)),
            ("1 Jan 1601 0:0:0", Some(-11_644_473_600)),
            ("29 Feb 2000 0:0:0", Some(951_782_400)),
            ("31 Dec 1600 0:0:0", None),
            ("29 Feb 1900 0:0:0", None),
            ("0 Jan 2000 0:0:0", None),
            ("1 Jan 10000 0:0:0", None),
            ("1 Jan 2000 24:00:00", None),
            ("31 Dec 2016 23:59:60", None),
            ("1 Jan 2000 00:00", None),
            ("1 Jan 2000 00:00:000", None),
            ("1994-11-06T08:49:37Z", None),
            ("Sun, 06-Nov-1994 08:49:37 GMT", SUNDAY),
            ("Thu, 01 Jan 0070 00:00:00 GMT", Some(0)),
            ("Sat, 31 Dec 2016 23:59:60 GMT", None),
            ("Sun, 31 Dec 1600 00:00:00 GMT", None),
            ("0", None),
            ("", None),
        ] {
            assert_eq!(super::parse(text.as_bytes()), seconds, "{text}");
        }
    }
}
