//! Clear-Site-Data (Clear Site Data §3.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("clear-site-data")
    .structured(StructuredType::List)
    .with_members(parts)
    .checked_by(check, FINDINGS);

pub(crate) const SPEC: Reference = spec(
    "Clear Site Data §3.1",
    "https://w3c.github.io/webappsec-clear-site-data/#header",
);

findings! {
    Mistake UNQUOTED = "clear-site-data/unquoted", SPEC,
        "Clear-Site-Data with a type that is not in double quotes",
        "A browser does not recognise the type, and keeps the data.";
    Mistake EMPTY = "clear-site-data/empty", SPEC,
        "Empty Clear-Site-Data",
        "A browser clears nothing.";
    Warning UNKNOWN_TYPE = "clear-site-data/unknown-type", SPEC,
        "Clear-Site-Data with an unknown type",
        "A browser skips the type, and keeps the data.";
}

const TYPES: [&str; 8] = [
    "*",
    "cache",
    "clientHints",
    "cookies",
    "executionContexts",
    "prefetchCache",
    "prerenderCache",
    "storage",
];

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(members(value).next().is_none(), EMPTY, value);
    for kind in members(value).map(Member::text) {
        if !is_quoted(kind) {
            faults.raise(UNQUOTED, kind);
        } else if !TYPES
            .iter()
            .any(|known| known.as_bytes() == &*unquoted(kind))
        {
            faults.raise(UNKNOWN_TYPE, kind);
        }
    }
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    members(value).for_each(|kind| parts.member(&unquoted(kind.text()), b""));
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#""cache", "executionContexts""#, &[]),
            ("cache", &[UNQUOTED]),
            ("", &[EMPTY]),
            (r#""cache, cookies""#, &[UNKNOWN_TYPE]),
        ],
    );
}
