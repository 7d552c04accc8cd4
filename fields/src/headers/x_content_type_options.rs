//! X-Content-Type-Options (Fetch), of which only the first value counts.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-content-type-options")
    .structured(StructuredType::Item)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

/// The header's definition.
pub const DEFINITION: Reference = spec(
    "Fetch, X-Content-Type-Options",
    "https://fetch.spec.whatwg.org/#x-content-type-options-header",
);

findings! {
    Mistake INVALID = "x-content-type-options/invalid", DEFINITION,
        "X-Content-Type-Options that is not nosniff",
        "The first value is not nosniff, so a browser ignores the field.";
    Warning REPEATED = "x-content-type-options/repeated", DEFINITION,
        "X-Content-Type-Options sent more than once",
        "A browser reads only the first value.";
}

/// Whether the combined value, whose faults are raised, stops a browser from guessing the type.
pub fn parse(value: &[u8], faults: &mut Faults) -> bool {
    let first = Members::new(value, b',').next().map_or(value, Member::text);
    let is_nosniff = is_one_of(first, &["nosniff"]);
    faults.raise_if(!is_nosniff, INVALID, first);
    if let Some(second) = members(value).nth(1) {
        faults.raise(REPEATED, second.text());
    }
    is_nosniff
}

fn check(value: &[u8], faults: &mut Faults) {
    parse(value, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("NoSniff", &[]),
            ("nosniff\nnosniff", &[REPEATED]),
            ("x, nosniff", &[INVALID, REPEATED]),
            ("nosniff;", &[INVALID]),
        ],
    );
}
