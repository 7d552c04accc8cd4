//! Access-Control-Allow-Headers (Fetch §3.3).

use super::access_control_allow_origin::CORS;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("access-control-allow-headers")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "access-control-allow-headers/invalid", CORS,
        "Access-Control-Allow-Headers that is not a list of header names",
        "A browser fails a preflight that is answered with it.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_token, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("*, Authorization,", &[]),
            ("Content-Type; Accept", &[INVALID]),
        ],
    );
}
