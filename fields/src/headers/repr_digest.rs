//! Repr-Digest (RFC 9530 §3).

use super::content_digest::check_byte_sequences;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("repr-digest")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "repr-digest/invalid", rfc(9530, "3"),
        "Repr-Digest that is not algorithm=:base64:",
        "A recipient cannot verify the representation with it.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_byte_sequences(value, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("sha-256=:YWJj:", &[]), ("SHA-256=:YWJj:", &[INVALID])],
    );
}
