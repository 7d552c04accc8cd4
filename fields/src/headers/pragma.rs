//! Pragma (RFC 9111 §5.4).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("pragma")
    .structured(StructuredType::Dictionary)
    .with_members(list_parts)
    .checked_by(check, FINDINGS)
    .retired(FINDINGS);

findings! {
    Warning DEPRECATED = "pragma/deprecated", rfc(9111, "5.4"),
        "Pragma, which is deprecated",
        "It has no defined meaning in a response, so caches differ on whether they heed it.";
    Warning UNKNOWN = "pragma/unknown", rfc(9111, "5.4"),
        "Pragma without no-cache",
        "No other directive was ever defined, so a cache ignores it.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(!lists(value, "no-cache"), UNKNOWN, value);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("No-Cache", &[]),
            ("x=1, no-cache", &[]),
            ("public", &[UNKNOWN]),
            ("", &[UNKNOWN]),
        ],
    );
}
