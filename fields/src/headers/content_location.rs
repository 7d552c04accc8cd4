//! Content-Location (RFC 9110 §8.7).

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("content-location", "Content-Location").checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "content-location/invalid", rfc(9110, "8.7"),
        "Content-Location that is not a URL without a fragment",
        "A recipient cannot tell which resource the content belongs to.";
    Warning UNESCAPED = "content-location/unescaped", rfc(3986, "2"),
        "Content-Location with a character that needs percent-encoding",
        "A lenient recipient encodes it, and a strict one ignores the field.";
}

fn check(value: &[u8], faults: &mut Faults) {
    match value.contains(&b'#') {
        true => faults.raise(INVALID, value),
        false => check_url(value, INVALID, UNESCAPED, faults),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("index.en.html", &[]),
            ("/a#b", &[INVALID]),
            ("a b.html", &[UNESCAPED]),
        ],
    );
}
