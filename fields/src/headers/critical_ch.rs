//! Critical-CH (Client Hint Reliability §3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("critical-ch")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

pub(crate) const SPEC: Reference = spec(
    "Client Hint Reliability §3",
    "https://datatracker.ietf.org/doc/html/draft-davidben-http-client-hint-reliability#section-3",
);

findings! {
    Mistake INVALID = "critical-ch/invalid", SPEC,
        "Critical-CH that is not a list of header names",
        "A browser ignores the field, and does not ask again with the hints.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_items(value, |hint| hint.as_token().is_some(), INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("Sec-CH-UA-Model", &[]), ("DPR Width", &[INVALID])],
    );
}
