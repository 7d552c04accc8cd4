//! Allow (RFC 9110 §10.2.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("allow")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "allow/invalid", rfc(9110, "10.2.1"),
        "Allow that is not a list of methods",
        "A client cannot tell which methods it may use.";
    Warning WRONG_CASE = "allow/wrong-case", rfc(9110, "9.1"),
        "Allow with a method that is not in capitals",
        "Methods are case-sensitive, so this one is not the standard method.";
}

/// Raises `wrong_case` at a method that would be a standard one if it were in capitals.
pub(super) fn check_methods(
    value: &[u8],
    invalid: &'static Finding,
    wrong_case: &'static Finding,
    faults: &mut Faults,
) {
    const STANDARD: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "PATCH"];
    let is_miscased =
        |method: &[u8]| method.iter().any(u8::is_ascii_lowercase) && is_one_of(method, &STANDARD);
    check_members(value, is_token, invalid, faults);
    check_members(value, |method| !is_miscased(method), wrong_case, faults);
}

fn check(value: &[u8], faults: &mut Faults) {
    check_methods(value, INVALID, WRONG_CASE, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("GET, HEAD", &[]),
            ("", &[]),
            ("GET; HEAD", &[INVALID]),
            ("get", &[WRONG_CASE]),
        ],
    );
}
