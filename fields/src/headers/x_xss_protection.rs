//! X-XSS-Protection, which controlled a filter that browsers have removed.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-xss-protection")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

const MDN: Reference = spec(
    "MDN, X-XSS-Protection",
    "https://developer.mozilla.org/docs/Web/HTTP/Headers/X-XSS-Protection",
);

findings! {
    Warning ENABLED = "x-xss-protection/enabled", MDN,
        "X-XSS-Protection that turns on the obsolete filter",
        "Current browsers have no such filter, and in old ones it could itself be used to attack a page.";
    Warning INVALID = "x-xss-protection/invalid", MDN,
        "X-XSS-Protection that starts with neither 0 nor 1",
        "Current browsers ignore the field, and old ones kept their default.";
}

fn check(value: &[u8], faults: &mut Faults) {
    match value.first() {
        Some(b'0') => {}
        Some(b'1') => faults.raise(ENABLED, value),
        _ => faults.raise(INVALID, value),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("0", &[]),
            ("1; mode=block", &[ENABLED]),
            ("nosniff", &[INVALID]),
        ],
    );
}
