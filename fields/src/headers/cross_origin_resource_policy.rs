//! Cross-Origin-Resource-Policy (Fetch).

use crate::prelude::*;

// A browser joins the lines and compares the result, so they are checked together.
pub(super) static HEADER: Header = Header::list("cross-origin-resource-policy")
    .structured(StructuredType::Item)
    .checked_by(check, FINDINGS);

/// The header's definition.
pub const DEFINITION: Reference = spec(
    "Fetch, Cross-Origin-Resource-Policy",
    "https://fetch.spec.whatwg.org/#cross-origin-resource-policy-header",
);

findings! {
    Mistake REPEATED = "cross-origin-resource-policy/repeated", DEFINITION,
        "Cross-Origin-Resource-Policy with several values",
        "Several values match no policy even if they agree, so a browser ignores the field.";
    Mistake INVALID = "cross-origin-resource-policy/invalid", DEFINITION,
        "Cross-Origin-Resource-Policy without a known policy",
        "The value is not a known policy in lower case, so a browser ignores the field.";
}

/// The policy that the combined value sets, or why it sets none.
pub fn parse(value: &[u8]) -> Result<&'static str, &'static Finding> {
    let mut policies = ["same-origin", "same-site", "cross-origin"].into_iter();
    let policy = policies.find(|policy| policy.as_bytes() == value);
    policy.ok_or_else(|| members(value).nth(1).map_or(INVALID, |_| REPEATED))
}

fn check(value: &[u8], faults: &mut Faults) {
    if let Err(finding) = parse(value) {
        faults.raise(finding, value);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("same-site", &[]),
            ("Same-Site", &[INVALID]),
            ("same-site\nsame-site", &[REPEATED]),
        ],
    );
}
