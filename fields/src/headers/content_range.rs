//! Content-Range (RFC 9110 §14.4).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("content-range", "Content-Range")
    .with_parts(parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "content-range/invalid", rfc(9110, "14.4"),
        "Content-Range that is not in the form bytes 0-99/1000",
        "A recipient cannot tell which part it has, so it must not combine it with others.";
    Mistake BACKWARDS = "content-range/backwards", rfc(9110, "14.4"),
        "Content-Range that ends before it starts",
        "The range is invalid, so a recipient must not combine the content with other parts.";
    Mistake PAST_THE_END = "content-range/past-the-end", rfc(9110, "14.4"),
        "Content-Range that ends past the complete length",
        "Positions count from 0, so the range is invalid and a recipient must not combine it with other parts.";
}

/// A value that follows the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContentRange<'a> {
    /// Usually `bytes`.
    pub unit: &'a [u8],
    /// The first and last positions. There are none if the requested range was not satisfiable.
    pub range: Option<(u64, u64)>,
    /// The complete length, if the sender knows it.
    pub length: Option<u64>,
}

impl<'a> ContentRange<'a> {
    /// Reads a value, without asking whether its numbers agree.
    pub fn parse(value: &'a [u8]) -> Option<Self> {
        let (unit, rest) = split_once(value, b' ')?;
        let (range, length) = split_once(rest, b'/')?;
        let range = match split_once(range, b'-') {
            None if range == b"*" => None,
            None => return None,
            Some((first, last)) => Some((digits(first)?, digits(last)?)),
        };
        let length = match length {
            b"*" if range.is_some() => None,
            _ => Some(digits(length)?),
        };
        is_token(unit).then_some(Self {
            unit,
            range,
            length,
        })
    }
}

fn check(value: &[u8], faults: &mut Faults) {
    match ContentRange::parse(value).map(|parsed| (parsed.range, parsed.length)) {
        None => faults.raise(INVALID, value),
        Some((Some((first, last)), _)) if last < first => faults.raise(BACKWARDS, value),
        // Numbers that are too large all read as the largest, and so cannot be compared.
        Some((Some((_, last)), Some(length))) if length <= last && length < u64::MAX => {
            faults.raise(PAST_THE_END, value)
        }
        Some(_) => {}
    }
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    let Some(ContentRange {
        unit,
        range,
        length,
    }) = ContentRange::parse(value)
    else {
        return;
    };
    parts.piece("unit", &lower(unit));
    let (first, last) = range.unzip();
    for (name, number) in [("first", first), ("last", last), ("length", length)] {
        if let Some(number) = number {
            parts.piece(name, number.to_string().as_bytes());
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("bytes 42-1233/1234", &[]),
            ("bytes 42-1233/*", &[]),
            ("bytes */1234", &[]),
            ("bytes 0-99999999999999999999/100000000000000000000", &[]),
            ("bytes */*", &[INVALID]),
            ("bytes=0-1/2", &[INVALID]),
            ("bytes 0-1", &[INVALID]),
            ("bytes 10-5/3", &[BACKWARDS]),
            ("bytes 0-100/100", &[PAST_THE_END]),
        ],
    );
    assert_eq!(parts_of(&HEADER, "bytes */9"), [".unit=bytes", ".length=9"]);
}
