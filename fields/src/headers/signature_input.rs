//! Signature-Input (RFC 9421 §4.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("signature-input")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "signature-input/invalid", rfc(9421, "4.1"),
        "Signature-Input that does not list the signed components",
        "A recipient cannot verify the message.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_dictionary(value, |_, member| is_strings(member), INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"sig1=("@status" "date");created=1"#, &[]),
            ("sig1=(date)", &[INVALID]),
        ],
    );
}
