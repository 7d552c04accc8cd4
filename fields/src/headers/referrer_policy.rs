//! Referrer-Policy, in which the last known policy wins.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("referrer-policy")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

/// What each policy means.
pub const DEFINITION: Reference = spec(
    "Referrer Policy §3",
    "https://w3c.github.io/webappsec-referrer-policy/#referrer-policies",
);
const PARSING: Reference = spec(
    "Referrer Policy §8.1",
    "https://w3c.github.io/webappsec-referrer-policy/#parse-referrer-policy-from-header",
);

const POLICIES: [&str; 8] = [
    "no-referrer",
    "no-referrer-when-downgrade",
    "same-origin",
    "origin",
    "strict-origin",
    "origin-when-cross-origin",
    "strict-origin-when-cross-origin",
    "unsafe-url",
];

findings! {
    Warning UNKNOWN = "referrer-policy/unknown", PARSING,
        "Referrer-Policy without a known policy",
        "No value is a known policy, so the default applies.";
    Mistake MALFORMED = "referrer-policy/malformed", PARSING,
        "Referrer-Policy that is not a list of words",
        "The field is not a list of words, so the default applies.";
    Warning EMPTY = "referrer-policy/empty", PARSING,
        "Empty Referrer-Policy",
        "The field is empty, so the default applies.";
    Warning UNSAFE_URL = "referrer-policy/unsafe-url", DEFINITION,
        "Referrer-Policy: unsafe-url",
        "Every origin gets the path and query, even over HTTP.";
    Warning WHEN_DOWNGRADE = "referrer-policy/no-referrer-when-downgrade", DEFINITION,
        "Referrer-Policy: no-referrer-when-downgrade",
        "Other origins get the path and query too, except from HTTPS to HTTP.";
    Info SEVERAL_POLICIES = "referrer-policy/several-policies", PARSING,
        "Referrer-Policy with several values",
        "A browser uses the last policy that it knows, so the others are only fallbacks.";
}

/// The policy that applies by the combined value, in lower case, or why none does.
pub fn parse(value: &[u8]) -> Result<&'static str, &'static Finding> {
    let mut policy = Err(EMPTY);
    for token in members(value).map(Member::text) {
        if !every(token, |byte| byte.is_ascii_alphabetic() || byte == b'-') {
            return Err(MALFORMED);
        }
        let known = POLICIES
            .into_iter()
            .find(|&known| is_one_of(token, &[known]));
        policy = known.or(policy.ok()).ok_or(UNKNOWN);
    }
    policy
}

fn check(value: &[u8], faults: &mut Faults) {
    match parse(value) {
        Err(finding) => return faults.raise(finding, value),
        Ok("unsafe-url") => faults.raise(UNSAFE_URL, value),
        Ok("no-referrer-when-downgrade") => faults.raise(WHEN_DOWNGRADE, value),
        Ok(_) => {}
    }
    faults.raise_if(members(value).nth(1).is_some(), SEVERAL_POLICIES, value);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Same-Origin", &[]),
            ("unsafe-url\nstrict-origin, newer,", &[SEVERAL_POLICIES]),
            ("unsafe-url", &[UNSAFE_URL]),
            ("no-referrer-when-downgrade", &[WHEN_DOWNGRADE]),
            ("never", &[UNKNOWN]),
            ("origin; same-origin", &[MALFORMED]),
            ("", &[EMPTY]),
        ],
    );
}
