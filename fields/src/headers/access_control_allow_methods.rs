//! Access-Control-Allow-Methods (Fetch §3.3).

use super::access_control_allow_origin::CORS;
use super::allow::check_methods;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("access-control-allow-methods")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "access-control-allow-methods/invalid", CORS,
        "Access-Control-Allow-Methods that is not a list of methods",
        "A browser fails a preflight that is answered with it.";
    Warning WRONG_CASE = "access-control-allow-methods/wrong-case", CORS,
        "Access-Control-Allow-Methods with a method that is not in capitals",
        "Methods are case-sensitive, so this one does not allow the standard method.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_methods(value, INVALID, WRONG_CASE, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("GET, PUT, *", &[]),
            ("GET POST", &[INVALID]),
            ("GET, put", &[WRONG_CASE]),
        ],
    );
}
