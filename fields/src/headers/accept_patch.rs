//! Accept-Patch (RFC 5789 §3.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("accept-patch")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "accept-patch/invalid", rfc(5789, "3.1"),
        "Accept-Patch that is not a list of media types",
        "A client cannot tell which patch formats it may send.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_parameterised_media_type, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("text/example;charset=utf-8, application/json", &[]),
            ("json", &[INVALID]),
        ],
    );
}
