//! Cache directives against the validators that they rely on.

use crate::headers::cache_control::Directive::{MustRevalidate, MustUnderstand, NoCache, NoStore};
use crate::headers::cache_control::Directives;
use crate::prelude::*;

findings! {
    Warning NO_VALIDATOR = "cache-control/no-validator", rfc(9111, "4.3.1"),
        "Cache-Control that asks for validation without ETag or Last-Modified",
        "With no validator to send, each revalidation is a full download.";
}

/// Whether a cache stores the response, and must validate it before some reuse.
fn needs_validator(value: &[u8]) -> Option<i64> {
    let directives = Directives::parse(value);
    let is_stored = !directives.has(NoStore) || directives.has(MustUnderstand);
    (is_stored && (directives.has(NoCache) || directives.has(MustRevalidate))).then_some(1)
}

pub(super) const RULES: &[Rule] = &[rule!(NO_VALIDATOR:
    [
        Input::number("cache-control", needs_validator),
        Input::presence("etag"),
        Input::presence("last-modified"),
    ],
    [Number(_), Absent, Absent])];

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
