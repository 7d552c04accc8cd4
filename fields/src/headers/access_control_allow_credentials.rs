//! Access-Control-Allow-Credentials (Fetch §3.3).

use super::access_control_allow_origin::CORS;
use crate::prelude::*;

pub(super) static HEADER: Header = singleton!(
    "access-control-allow-credentials",
    "Access-Control-Allow-Credentials"
)
.structured(StructuredType::Item)
.checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "access-control-allow-credentials/invalid", CORS,
        "Access-Control-Allow-Credentials other than true",
        "A browser accepts only true in lower case, and fails a request with credentials.";
    Warning FALSE = "access-control-allow-credentials/false", CORS,
        "Access-Control-Allow-Credentials: false",
        "The only value is true, so a browser acts as if the field were absent.";
}

fn check(value: &[u8], faults: &mut Faults) {
    if value != b"true" {
        faults.raise(
            if is_one_of(value, &["false"]) {
                FALSE
            } else {
                INVALID
            },
            value,
        );
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("true", &[]), ("True", &[INVALID]), ("false", &[FALSE])],
    );
}
