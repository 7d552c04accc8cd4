//! Access-Control-Expose-Headers (Fetch §3.3).

use super::access_control_allow_origin::CORS;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("access-control-expose-headers")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "access-control-expose-headers/invalid", CORS,
        "Access-Control-Expose-Headers that is not a list of header names",
        "A browser ignores the whole field, so scripts can read none of the headers.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_token, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("ETag, X-Id", &[]), ("ETag X-Id", &[INVALID])]);
}
