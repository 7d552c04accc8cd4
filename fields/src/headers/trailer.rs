//! Trailer (RFC 9110 §6.6.2).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("trailer")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "trailer/invalid", rfc(9110, "6.6.2"),
        "Trailer that is not a list of field names",
        "A recipient cannot tell which fields will follow the content.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_token, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("Server-Timing", &[]), ("Server-Timing: a", &[INVALID])],
    );
}
