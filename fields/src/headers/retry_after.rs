//! Retry-After (RFC 9110 §10.2.3): a number of seconds, or a date.

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("retry-after", "Retry-After")
    .structured(StructuredType::Item)
    .quantity(Quantity::Number)
    .checked_by(check, FINDINGS);

date_findings!(
    "retry-after",
    "Retry-After",
    Mistake,
    "a recipient may ignore the field",
    rfc(9110, "5.6.7")
);

fn check(value: &[u8], faults: &mut Faults) {
    if digits(value).is_none() {
        check_date(value, faults);
    }
}

#[test]
fn a_delay_is_valid() {
    assert_eq!(HEADER.check([&b"120"[..]]), []);
}
