//! Accept-CH (RFC 8942 §3.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("accept-ch")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "accept-ch/invalid", rfc(8942, "3.1"),
        "Accept-CH that is not a list of header names",
        "A browser ignores the field, and sends none of the hints.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_items(value, |hint| hint.as_token().is_some(), INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Sec-CH-UA-Model, DPR", &[]),
            ("", &[]),
            ("DPR,, Width", &[INVALID]),
            (r#""DPR""#, &[INVALID]),
        ],
    );
    assert_eq!(parts_of(&HEADER, "DPR, Width"), ["dpr", "width"]);
}
