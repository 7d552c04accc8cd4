//! Accept-Ranges (RFC 9110 §14.3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("accept-ranges")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "accept-ranges/invalid", rfc(9110, "14.3"),
        "Accept-Ranges that is not a list of range units",
        "A client cannot tell whether it may ask for part of the content.";
    Warning UNKNOWN_UNIT = "accept-ranges/unknown-unit", rfc(9110, "14.1"),
        "Accept-Ranges with a unit other than bytes or none",
        "Browsers and caches know only ranges of bytes, and ignore other units.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(members(value).next().is_none(), INVALID, value);
    for unit in members(value).map(Member::text) {
        if !is_one_of(unit, &["bytes", "none"]) {
            faults.raise(
                if is_token(unit) {
                    UNKNOWN_UNIT
                } else {
                    INVALID
                },
                unit,
            );
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Bytes\nbytes", &[]),
            ("none", &[]),
            ("", &[INVALID]),
            ("bytes 0-99", &[INVALID]),
            ("0-1024", &[UNKNOWN_UNIT]),
        ],
    );
}
