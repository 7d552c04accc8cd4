//! Age (RFC 9111 §5.1).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("age", "Age")
    .structured(StructuredType::Item)
    .quantity(Quantity::Number)
    .checked_by(check, FINDINGS);

findings! {
    Mistake NEGATIVE = "age/negative", rfc(9111, "5.1"),
        "Age below zero",
        "A cache ignores the field, and so may take the response to be younger than it is.";
    Mistake INVALID = "age/invalid", rfc(9111, "5.1"),
        "Age that is not a whole number of seconds",
        "A cache ignores the field, and so may take the response to be younger than it is.";
    Warning OVERFLOW = "age/overflow", rfc(9111, "1.2.2"),
        "Age of 68 years or more",
        "A cache takes this for an overflow, and treats the response as stale.";
}

fn check(value: &[u8], faults: &mut Faults) {
    match digits(value) {
        Some(seconds) => faults.raise_if(seconds >= i32::MAX as u64, OVERFLOW, value),
        None if is_negative(value) => faults.raise(NEGATIVE, value),
        None => faults.raise(INVALID, value),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("0", &[]),
            ("0060", &[]),
            ("-5", &[NEGATIVE]),
            ("1.5", &[INVALID]),
            ("", &[INVALID]),
            ("2147483648", &[OVERFLOW]),
            ("5\n5", &[named("age/repeated")]),
            ("5\n6\n5", &[named("age/several-values")]),
            ("5, 6", &[named("age/several-values")]),
        ],
    );
    assert_eq!(marked(&HEADER, "5\n-7"), ["-7", "-7"]);
}
