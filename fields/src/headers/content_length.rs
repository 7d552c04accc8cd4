//! Content-Length (RFC 9110 §8.6).

use crate::prelude::*;

// The Retrofit draft makes it a List, because recipients tolerate a repeated value.
pub(super) static HEADER: Header = singleton!("content-length", "Content-Length")
    .structured(StructuredType::List)
    .quantity(Quantity::Number)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "content-length/invalid", rfc(9112, "6.3"),
        "Content-Length that is not a number of bytes",
        "A recipient cannot tell where the content ends, so it must discard the response.";
    Warning OVERFLOW = "content-length/overflow", rfc(9110, "8.6"),
        "Content-Length too large for 64 bits",
        "A recipient may overflow, ignore the field or reject the response.";
}

fn check(value: &[u8], faults: &mut Faults) {
    match digits(value) {
        Some(bytes) => faults.raise_if(i64::try_from(bytes).is_err(), OVERFLOW, value),
        None => faults.raise(INVALID, value),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("0", &[]),
            ("-1", &[INVALID]),
            ("+1", &[INVALID]),
            ("18446744073709551615", &[OVERFLOW]),
            ("1, 2", &[named("content-length/several-values")]),
        ],
    );
}
