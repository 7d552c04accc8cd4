//! Content-Digest (RFC 9530 §2).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("content-digest")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "content-digest/invalid", rfc(9530, "2"),
        "Content-Digest that is not algorithm=:base64:",
        "A recipient cannot verify the content with it.";
}

/// Raises `invalid` unless the value is a Dictionary of Byte Sequences.
pub(super) fn check_byte_sequences(value: &[u8], invalid: &'static Finding, faults: &mut Faults) {
    let is_bytes =
        |_: &str, member: &_| matches!(bare(member), Some(sfv::BareItem::ByteSequence(_)));
    check_dictionary(value, is_bytes, invalid, faults);
}

fn check(value: &[u8], faults: &mut Faults) {
    check_byte_sequences(value, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("sha-256=:YWJj:", &[]), ("sha-256=YWJj", &[INVALID])],
    );
}
