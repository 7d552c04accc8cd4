//! Document-Policy (Document Policy).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("document-policy")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "document-policy/invalid", spec("Document Policy", "https://wicg.github.io/document-policy/"),
        "Document-Policy that is not a Structured Field",
        "A browser ignores the whole policy.";
}

fn check(value: &[u8], faults: &mut Faults) {
    if StructuredType::Dictionary.check(value).is_err() {
        faults.raise(INVALID, value);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("force-load-at-top, js-profiling=?0", &[]),
            ("document-write 'none'", &[INVALID]),
        ],
    );
}
