//! Keep-Alive (RFC 2068 §19.7.1.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("keep-alive")
    .structured(StructuredType::Dictionary)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Warning INVALID = "keep-alive/invalid", rfc(2068, "19.7.1.1"),
        "Keep-Alive that is not a list of name=value",
        "A client cannot tell how long the connection stays open, and uses its own limit.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_parameter_list(value, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("timeout=5, max=100", &[]),
            ("timeout=5; max=100", &[INVALID]),
            ("300", &[INVALID]),
        ],
    );
}
