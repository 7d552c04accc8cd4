//! CDN-Cache-Control (RFC 9213).

use sfv::BareItem;

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("cdn-cache-control")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "cdn-cache-control/invalid", rfc(9213, "2.1"),
        "CDN-Cache-Control that is not a Structured Field",
        "A CDN ignores the field, and follows Cache-Control instead.";
    Mistake BAD_ARGUMENT = "cdn-cache-control/bad-argument", rfc(9213, "2.1"),
        "CDN-Cache-Control with a lifetime that is not a number of seconds",
        "A CDN should not act on the directive.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let directives = parse_or_raise::<sfv::Dictionary>(value, INVALID, faults);
    for (name, argument) in directives.iter().flatten() {
        if let "max-age" | "s-maxage" | "stale-while-revalidate" | "stale-if-error" = name.as_str()
        {
            let seconds = bare(argument).and_then(BareItem::as_integer).map(i64::from);
            let is_valid = seconds.is_some_and(|seconds| seconds >= 0);
            faults.raise_if(!is_valid, BAD_ARGUMENT, value);
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("max-age=60, no-store", &[]),
            ("Max-Age=60", &[INVALID]),
            (r#"max-age="60""#, &[BAD_ARGUMENT]),
            ("max-age=-1", &[BAD_ARGUMENT]),
        ],
    );
}
