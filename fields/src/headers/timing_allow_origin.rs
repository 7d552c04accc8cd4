//! Timing-Allow-Origin (Resource Timing).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("timing-allow-origin")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

const SPEC: Reference = spec(
    "Resource Timing",
    "https://www.w3.org/TR/resource-timing/#sec-timing-allow-origin",
);

findings! {
    Mistake INVALID = "timing-allow-origin/invalid", SPEC,
        "Timing-Allow-Origin with something other than origins or *",
        "A browser compares it with the page's origin byte for byte, so it shows the timings to no page.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(
        value,
        |text| matches!(text, b"*" | b"null") || is_origin(text),
        INVALID,
        faults,
    );
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("*\n*", &[]),
            ("https://a.example, https://b.example", &[]),
            ("https://a.example/", &[INVALID]),
            ("*.a.example", &[INVALID]),
        ],
    );
}
