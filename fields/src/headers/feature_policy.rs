//! Feature-Policy, which Permissions-Policy replaces.

use super::content_security_policy::{directives_of, parts};
use crate::prelude::*;

// Its directives are separated as those of a Content-Security-Policy are.
pub(super) static HEADER: Header = Header::list("feature-policy")
    .with_members(parts)
    .checked_by(check, FINDINGS);

const DEFINITION: Reference = spec(
    "Feature Policy",
    "https://www.w3.org/TR/2019/WD-feature-policy-1-20190416/",
);

findings! {
    Info SUPERSEDED = "feature-policy/superseded", DEFINITION,
        "Feature-Policy, which Permissions-Policy replaces",
        "Only Chromium still reads the field, and Permissions-Policy wins for a feature that both name.";
    Mistake PERMISSIONS_POLICY_SYNTAX = "feature-policy/permissions-policy-syntax", DEFINITION,
        "Feature-Policy written like Permissions-Policy",
        "A name with = in it is no feature, so a browser ignores the directive.";
    Mistake UNQUOTED_KEYWORD = "feature-policy/unquoted-keyword", DEFINITION,
        "Feature-Policy with a keyword that lacks its quotes",
        "Without single quotes the word is taken for an origin, and skipped since it is not one.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise(SUPERSEDED, b"");
    for (name, allowlist) in directives_of(value) {
        faults.raise_if(name.contains(&b'='), PERMISSIONS_POLICY_SYNTAX, name);
        for word in allowlist.split(u8::is_ascii_whitespace) {
            faults.raise_if(
                is_one_of(word, &["self", "none", "src"]),
                UNQUOTED_KEYWORD,
                word,
            );
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                "camera 'none'; usb 'self' https://a.example, midi *",
                &[SUPERSEDED],
            ),
            (
                "camera=(), usb=()",
                &[SUPERSEDED, PERMISSIONS_POLICY_SYNTAX],
            ),
            ("camera self", &[SUPERSEDED, UNQUOTED_KEYWORD]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, "camera 'none'; usb *"),
        ["camera='none'", "usb=*"]
    );
}
