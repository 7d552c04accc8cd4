//! X-Frame-Options (HTML).

use crate::origin::Audience;
use crate::prelude::*;

// A server should send one value, but HTML says what a browser does with a list.
pub(super) static HEADER: Header = Header::list("x-frame-options")
    .structured(StructuredType::Item)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

/// The header's definition.
pub const DEFINITION: Reference = spec(
    "HTML, X-Frame-Options",
    "https://html.spec.whatwg.org/#the-x-frame-options-header",
);

findings! {
    Mistake CONFLICTING = "x-frame-options/conflicting", DEFINITION,
        "X-Frame-Options with different values",
        "The values differ, which a browser takes as DENY.";
    Mistake ALLOW_FROM = "x-frame-options/allow-from", DEFINITION,
        "X-Frame-Options with ALLOW-FROM",
        "Browsers ignore ALLOW-FROM, so the field protects nothing.";
    Warning ALLOWALL = "x-frame-options/allowall", DEFINITION,
        "X-Frame-Options with ALLOWALL",
        "ALLOWALL is the same as no field.";
    Mistake INVALID = "x-frame-options/invalid", DEFINITION,
        "X-Frame-Options that is neither DENY nor SAMEORIGIN",
        "A browser ignores the value, so the field protects nothing.";
    Warning REPEATED = "x-frame-options/repeated", DEFINITION,
        "X-Frame-Options sent more than once",
        "The same value is sent again, which adds nothing.";
}

/// Who may frame the document by the combined value, whose faults are raised. The error, which is
/// raised too, is why a browser ignores the field.
pub fn parse(value: &[u8], faults: &mut Faults) -> Result<Audience, &'static Finding> {
    // The values are a set, in any case, and an empty one is a member of it.
    let values = Members::new(value, b',').map(Member::text);
    let first = values.clone().next().unwrap_or_default();
    let other = values
        .clone()
        .find(|value| !value.eq_ignore_ascii_case(first));
    let known = [
        ("deny", Ok(Audience::Nobody)),
        ("sameorigin", Ok(Audience::SameOrigin)),
        ("allowall", Err(ALLOWALL)),
    ];
    let reading = match (
        values.clone().find_map(|value| look_up(value, &known)),
        other,
    ) {
        (Some(_), Some(other)) => {
            faults.raise(CONFLICTING, other);
            return Ok(Audience::Nobody);
        }
        (Some(reading), None) => reading,
        (None, _) => Err(after_prefix(first, "allow-from").map_or(INVALID, |_| ALLOW_FROM)),
    };
    match (reading, values.clone().nth(1)) {
        (Err(finding), _) => faults.raise(finding, first),
        (Ok(_), Some(second)) => faults.raise(REPEATED, second),
        (Ok(_), None) => {}
    }
    reading
}

fn check(value: &[u8], faults: &mut Faults) {
    let _ = parse(value, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Deny", &[]),
            ("SAMEORIGIN\nsameorigin", &[REPEATED]),
            ("SAMEORIGIN, DENY", &[CONFLICTING]),
            ("SAMEORIGIN,", &[CONFLICTING]),
            ("ALLOWALL", &[ALLOWALL]),
            ("ALLOW-FROM https://a.example/", &[ALLOW_FROM]),
            ("x, y", &[INVALID]),
            ("", &[INVALID]),
        ],
    );
}
