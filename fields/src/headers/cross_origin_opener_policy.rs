//! Cross-Origin-Opener-Policy (HTML).

use crate::prelude::*;

pub(super) static HEADER: Header = named("cross-origin-opener-policy");

/// A browser joins the lines and then parses one Item, so they are checked together.
pub(super) const fn named(name: &'static str) -> Header {
    Header::list(name)
        .structured(StructuredType::Item)
        .with_members(list_parts)
        .checked_by(|value, faults| GRAMMAR.check(value, faults), FINDINGS)
}

/// The header's definition.
pub const DEFINITION: Reference = spec(
    "HTML §7.1.3",
    "https://html.spec.whatwg.org/#cross-origin-opener-policies",
);

findings! {
    Mistake UNKNOWN = "cross-origin-opener-policy/unknown", DEFINITION,
        "Cross-Origin-Opener-Policy without a known policy",
        "The value is not a known token, in lower case and without quotes, so a browser ignores it.";
    Mistake REPEATED = "cross-origin-opener-policy/repeated", DEFINITION,
        "Cross-Origin-Opener-Policy with several values",
        "Several values are not an Item even if they agree, so a browser ignores the field.";
    Mistake INVALID = "cross-origin-opener-policy/invalid", DEFINITION,
        "Cross-Origin-Opener-Policy that does not parse",
        "The field is not a Structured Field Item, so a browser ignores it.";
    Mistake UNQUOTED_ENDPOINT = "cross-origin-opener-policy/unquoted-endpoint", DEFINITION,
        "Cross-Origin-Opener-Policy whose report-to is not a quoted string",
        "A browser applies the policy, but sends no reports.";
    Info UNSAFE_NONE = "cross-origin-opener-policy/unsafe-none", DEFINITION,
        "Cross-Origin-Opener-Policy: unsafe-none",
        "This is the default, so the field changes nothing.";
}

const GRAMMAR: IsolationPolicy = IsolationPolicy {
    policies: &[
        "same-origin",
        "same-origin-allow-popups",
        "noopener-allow-popups",
    ],
    unsafe_none: UNSAFE_NONE,
    unknown: UNKNOWN,
    repeated: REPEATED,
    invalid: INVALID,
    unquoted_endpoint: UNQUOTED_ENDPOINT,
};

/// The policy that the combined value sets, or why it sets none.
pub fn parse(value: &[u8]) -> Result<&'static str, &'static Finding> {
    GRAMMAR.parse(value)
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"same-origin; report-to="a,b""#, &[]),
            ("same-origin; report-to=a", &[UNQUOTED_ENDPOINT]),
            ("unsafe-none", &[UNSAFE_NONE]),
            ("require-corp", &[UNKNOWN]),
            (r#""same-origin""#, &[UNKNOWN]),
            ("same-origin\nsame-origin", &[REPEATED]),
            ("same-origin;", &[INVALID]),
        ],
    );
}
