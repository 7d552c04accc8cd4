//! HTTP dates as numbers. They are among the commonest values, and take 29 bytes as text.
//!
//! Only the one preferred spelling (RFC 9110 §5.6.7) becomes a number, so the text comes back
//! exactly.

use std::sync::OnceLock;

use chrono::{Datelike, NaiveDate};

const LENGTH: usize = "Sun, 06 Nov 1994 08:49:37 GMT".len();
const DAY_LENGTH: usize = "Sun, 06 Nov 1994".len();
const SECONDS_PER_DAY: u32 = 86_400;
const WEEKDAYS: [&[u8; 3]; 7] = [b"Mon", b"Tue", b"Wed", b"Thu", b"Fri", b"Sat", b"Sun"];
const MONTHS: [&[u8; 3]; 12] = [
    b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec",
];

/// The Unix time that [`format`] spells as `text`, if there is one.
#[inline]
pub(super) fn parse(text: &[u8]) -> Option<u32> {
    let text: &[u8; LENGTH] = text.try_into().ok()?;
    if !text.ends_with(b" GMT") {
        return None;
    }
    // Bytes that are not digits give a wrong time here, which the comparison below refuses.
    let pair = |at: usize| u32::from(text[at] & 15) * 10 + u32::from(text[at + 1] & 15);
    let month = MONTHS.iter().position(|month| month[..] == text[8..11])?;
    let year = pair(12) * 100 + pair(14);
    let day = NaiveDate::from_ymd_opt(year as i32, month as u32 + 1, pair(5))?;
    let time = u32::try_from(day.to_epoch_days())
        .ok()?
        .checked_mul(SECONDS_PER_DAY)?
        .checked_add(pair(17) * 3600 + pair(20) * 60 + pair(23))?;
    (format(time) == *text).then_some(time)
}

#[inline]
pub(super) fn format(time: u32) -> [u8; LENGTH] {
    let second = time % SECONDS_PER_DAY;
    let mut text = *b"                 00:00:00 GMT";
    text[..DAY_LENGTH].copy_from_slice(day_text(time / SECONDS_PER_DAY));
    text[17..19].copy_from_slice(&digits(second / 3600));
    text[20..22].copy_from_slice(&digits(second / 60 % 60));
    text[23..25].copy_from_slice(&digits(second % 60));
    text
}

/// The calendar is slow beside the rest of a date, so days are spelt once, a page at a time.
#[inline]
fn day_text(day: u32) -> &'static [u8; DAY_LENGTH] {
    const PAGE: u32 = 128;
    const PAGES: usize = (u32::MAX / SECONDS_PER_DAY / PAGE) as usize + 1;
    static DAYS: [OnceLock<Vec<[u8; DAY_LENGTH]>>; PAGES] = [const { OnceLock::new() }; PAGES];
    let first = day - day % PAGE;
    let page =
        DAYS[(day / PAGE) as usize].get_or_init(|| (first..first + PAGE).map(format_day).collect());
    &page[(day % PAGE) as usize]
}

fn format_day(day: u32) -> [u8; DAY_LENGTH] {
    let day = NaiveDate::from_epoch_days(day as i32).unwrap_or_default();
    let mut text = *b"Day, 00 Mon 0000";
    text[..3].copy_from_slice(WEEKDAYS[day.weekday().num_days_from_monday() as usize]);
    text[5..7].copy_from_slice(&digits(day.day()));
    text[8..11].copy_from_slice(MONTHS[day.month0() as usize]);
    text[12..14].copy_from_slice(&digits(day.year() as u32 / 100));
    text[14..].copy_from_slice(&digits(day.year() as u32 % 100));
    text
}

#[inline]
fn digits(number: u32) -> [u8; 2] {
    const PAIRS: [[u8; 2]; 100] = {
        let (mut pairs, mut at) = ([[0; 2]; 100], 0);
        while at < 100 {
            pairs[at] = [b'0' + at as u8 / 10, b'0' + at as u8 % 10];
            at += 1;
        }
        pairs
    };
    PAIRS[number as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_preferred_spelling_is_a_number() {
        for (text, expected) in [
            ("Sun, 06 Nov 1994 08:49:37 GMT", Some(784_111_777)),
            ("Thu, 01 Jan 1970 00:00:00 GMT", Some(0)),
            ("Sun, 07 Feb 2106 06:28:15 GMT", Some(u32::MAX)),
            ("Sun, 07 Feb 2106 06:28:16 GMT", None),
            ("Wed, 31 Dec 1969 23:59:59 GMT", None),
            ("Mon, 06 Nov 1994 08:49:37 GMT", None),
            ("Sun, 06 Nov 1994 08:49:60 GMT", None),
            ("Sun, 06-Nov-1994 08:49:37 GMT", None),
            ("Sun, 06 Nov 1994 08:49:3g GMT", None),
        ] {
            assert_eq!(parse(text.as_bytes()), expected, "{text}");
        }
    }
}
