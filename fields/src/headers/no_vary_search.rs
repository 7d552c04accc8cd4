//! No-Vary-Search (The No-Vary-Search HTTP Response Header Field).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("no-vary-search")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

const SPEC: Reference = spec(
    "No-Vary-Search",
    "https://datatracker.ietf.org/doc/draft-ietf-httpbis-no-vary-search/",
);

findings! {
    Mistake INVALID = "no-vary-search/invalid", SPEC,
        "No-Vary-Search that is malformed",
        "A cache ignores the field, and takes every query for a different URL.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_dictionary(value, is_valid, INVALID, faults);
}

fn is_valid(key: &str, member: &sfv::ListEntry) -> bool {
    let is_boolean = bare(member).is_some_and(|item| item.as_boolean().is_some());
    match key {
        "key-order" => is_boolean,
        "params" => is_boolean || is_strings(member),
        "except" => is_strings(member),
        _ => true,
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"key-order, params=("utm_source" "id")"#, &[]),
            (r#"params=("a", "b")"#, &[INVALID]),
            ("params=(id)", &[INVALID]),
        ],
    );
}
