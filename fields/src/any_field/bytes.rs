//! The bytes of a value (RFC 9110 §5.5).

use crate::fault::JOINER;
use crate::prelude::*;

findings! {
    Warning NON_ASCII = "field/non-ascii", rfc(9110, "5.5"),
        "Header with bytes outside ASCII",
        "HTTP gives these bytes no encoding, so recipients may read different text.";
    Mistake CONTROL_CHARACTER = "field/control-character", rfc(9110, "5.5"),
        "Header with a control character",
        "A control character makes the value invalid, so a recipient may alter it or reject the response.";
    Info EMPTY = "field/empty", rfc(9110, "5.5"),
        "Header with an empty value",
        "An empty value is allowed, but for most fields it says nothing.";
    Info VERY_LONG = "field/very-long", rfc(9110, "5.4"),
        "Header with a line of more than 8 KiB",
        "Browsers accept it, but many proxies do not unless their limits are raised.";
}

const LONGEST: usize = 8 << 10;

/// Whether the line is printable ASCII of a usual length, and so has none of these faults.
#[inline]
pub fn is_ordinary(line: &[u8]) -> bool {
    (1..=LONGEST).contains(&line.len()) && every(line, |byte| (b' '..=b'~').contains(&byte))
}

/// The faults in a field's lines, none of them cut short.
#[inline]
pub fn check<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Vec<Fault> {
    let (mut faults, mut offset) = (Faults::default(), 0);
    for line in lines {
        faults.look_at(line, offset);
        offset += line.len() + JOINER.len();
        faults.raise_if(line.is_empty(), EMPTY, line);
        faults.raise_if(line.len() > LONGEST, VERY_LONG, line);
        if is_ordinary(line) {
            continue;
        }
        if let Some(run) = line.split(u8::is_ascii).find(|run| !run.is_empty()) {
            faults.raise(NON_ASCII, run);
        }
        if let Some(control) = line
            .chunks(1)
            .find(|byte| byte[0].is_ascii_control() && byte != b"\t")
        {
            faults.raise(CONTROL_CHARACTER, control);
        }
    }
    faults.raised
}

#[test]
fn cases() {
    let long = "a".repeat(8193);
    for (second_line, expected) in [
        ("a\t~", None),
        ("café au lait", Some((NON_ASCII, 3..5))),
        ("a\x7f", Some((CONTROL_CHARACTER, 1..2))),
        ("", Some((EMPTY, 0..0))),
        (&long, Some((VERY_LONG, 0..8193))),
    ] {
        let lines = [b"first", second_line.as_bytes()];
        let found = check(lines)
            .pop()
            .map(|fault| (fault.finding, fault.place(lines)));
        assert_eq!(
            found,
            expected.map(|(finding, bytes)| (finding, Some(Place { line: 1, bytes })))
        );
    }
}
