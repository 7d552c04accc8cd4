//! Cross-Origin-Embedder-Policy (HTML).

use crate::prelude::*;

pub(super) static HEADER: Header = named("cross-origin-embedder-policy");

/// A browser joins the lines and then parses one Item, so they are checked together.
pub(super) const fn named(name: &'static str) -> Header {
    Header::list(name)
        .structured(StructuredType::Item)
        .with_members(list_parts)
        .checked_by(|value, faults| GRAMMAR.check(value, faults), FINDINGS)
}

/// The header's definition.
pub const DEFINITION: Reference = spec("HTML §7.1.4", "https://html.spec.whatwg.org/#coep");

findings! {
    Mistake UNKNOWN = "cross-origin-embedder-policy/unknown", DEFINITION,
        "Cross-Origin-Embedder-Policy without a known policy",
        "The value is not a known token, in lower case and without quotes, so a browser ignores it.";
    Mistake REPEATED = "cross-origin-embedder-policy/repeated", DEFINITION,
        "Cross-Origin-Embedder-Policy with several values",
        "Several values are not an Item even if they agree, so a browser ignores the field.";
    Mistake INVALID = "cross-origin-embedder-policy/invalid", DEFINITION,
        "Cross-Origin-Embedder-Policy that does not parse",
        "The field is not a Structured Field Item, so a browser ignores it.";
    Mistake UNQUOTED_ENDPOINT = "cross-origin-embedder-policy/unquoted-endpoint", DEFINITION,
        "Cross-Origin-Embedder-Policy whose report-to is not a quoted string",
        "A browser applies the policy, but sends no reports.";
    Info UNSAFE_NONE = "cross-origin-embedder-policy/unsafe-none", DEFINITION,
        "Cross-Origin-Embedder-Policy: unsafe-none",
        "This is the default, so the field changes nothing.";
}

const GRAMMAR: IsolationPolicy = IsolationPolicy {
    policies: &["require-corp", "credentialless"],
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
            (r#"require-corp; report-to="a,b""#, &[]),
            ("require-corp; report-to=a", &[UNQUOTED_ENDPOINT]),
            ("unsafe-none", &[UNSAFE_NONE]),
            ("same-origin", &[UNKNOWN]),
            (r#""require-corp""#, &[UNKNOWN]),
            ("require-corp\nrequire-corp", &[REPEATED]),
            ("require-corp;", &[INVALID]),
        ],
    );
}
