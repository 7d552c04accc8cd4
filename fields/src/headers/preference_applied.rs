//! Preference-Applied (RFC 7240 §3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("preference-applied")
    .structured(StructuredType::Dictionary)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "preference-applied/invalid", rfc(7240, "3"),
        "Preference-Applied that is not a list of preferences",
        "A client cannot tell which of its preferences were followed.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let is_preference = |text: &[u8]| is_token(text) || Member::new(text).is_spaced_parameter();
    check_members(value, is_preference, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("respond-async, return=minimal", &[]),
            ("return=minimal; a=b", &[INVALID]),
        ],
    );
}
