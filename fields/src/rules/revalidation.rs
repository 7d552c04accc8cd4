//! Cache directives against the validators that they rely on.

use crate::headers::cache_control::Directive::{MustRevalidate, MustUnderstand, NoCache, NoStore};
use crate::prelude::*;

findings! {
    Warning NO_VALIDATOR = "cache-control/no-validator", rfc(9111, "4.3.1"),
        "Cache-Control that asks for validation without ETag or Last-Modified",
        "With no validator to send, each revalidation is a full download.";
}

/// Whether a cache stores the response, and must validate it before some reuse.
fn needs_validator(value: Value<'_>) -> bool {
    let Value::Directives(directives) = value else {
        return false;
    };
    let is_stored = !directives.has(NoStore) || directives.has(MustUnderstand);
    is_stored && (directives.has(NoCache) || directives.has(MustRevalidate))
}

pub(super) const RULES: &[Rule] = &[Rule {
    inputs: &[
        Input::DIRECTIVES,
        Input::presence("etag"),
        Input::presence("last-modified"),
    ],
    findings: FINDINGS,
    check: |values, faults| {
        if let [directives, Absent, Absent] = *values {
            faults.raise_if(needs_validator(directives), NO_VALIDATOR, b"");
        }
    },
}];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            ("cache-control: no-cache", &[NO_VALIDATOR]),
            ("cache-control: no-cache, no-store", &[]),
            ("cache-control: must-revalidate\netag: \"a\"", &[]),
        ],
    );
}
