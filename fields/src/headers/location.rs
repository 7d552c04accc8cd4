//! Location (RFC 9110 §10.2.2).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("location", "Location").checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "location/invalid", rfc(9110, "10.2.2"),
        "Location that is not a URL",
        "A browser cannot follow the redirect, and shows an error.";
    Warning UNESCAPED = "location/unescaped", rfc(3986, "2"),
        "Location with a character that needs percent-encoding",
        "A browser mends the URL, but a strict client refuses to follow it.";
    Warning EMPTY = "location/empty", rfc(9110, "10.2.2"),
        "Empty Location",
        "It refers to the same URL, so a client goes round in a loop or does not redirect.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(value.is_empty(), EMPTY, value);
    check_url(value, INVALID, UNESCAPED, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("https://a.example/b,c?d#e", &[]),
            ("../a", &[]),
            ("app://open", &[]),
            ("https://", &[INVALID]),
            ("http://a.example:99999/", &[INVALID]),
            ("/a b", &[UNESCAPED]),
            ("", &[EMPTY]),
        ],
    );
}
