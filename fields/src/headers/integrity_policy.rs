//! Integrity-Policy (Subresource Integrity §3.8).

use sfv::ListEntry;

use crate::prelude::*;

pub(super) static HEADER: Header = named("integrity-policy");

pub(super) const fn named(name: &'static str) -> Header {
    Header::list(name)
        .with_members(dictionary_parts)
        .checked_by(check, FINDINGS)
}

const SPEC: Reference = spec(
    "Subresource Integrity §3.8",
    "https://w3c.github.io/webappsec-subresource-integrity/#integrity-policy-section",
);

findings! {
    Mistake INVALID = "integrity-policy/invalid", SPEC,
        "Integrity-Policy that is not a list of name=(tokens)",
        "A browser ignores the field or the member, and so may load scripts without checking their integrity.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_dictionary(value, is_tokens, INVALID, faults);
}

fn is_tokens(_: &str, member: &ListEntry) -> bool {
    let is_token = |item: &sfv::Item| item.bare_item.as_token().is_some();
    matches!(member, ListEntry::InnerList(list) if list.items.iter().all(is_token))
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("blocked-destinations=(script style), endpoints=(a)", &[]),
            ("blocked-destinations=script", &[INVALID]),
            (r#"blocked-destinations=("script")"#, &[INVALID]),
        ],
    );
}
