//! Signature (RFC 9421 §4.2).

use super::content_digest::check_byte_sequences;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("signature")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "signature/invalid", rfc(9421, "4.2"),
        "Signature that is not label=:base64:",
        "A recipient that follows the standard cannot verify the message.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_byte_sequences(value, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("sig1=:YWJj:", &[]),
            (r#"keyId="a",signature="YWJj""#, &[INVALID]),
        ],
    );
}
