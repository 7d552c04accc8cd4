//! Referrer-Policy, in which the last known policy wins.

use headcount_runner::{Field, Response, Spec, Table, Tally};

use super::{Effect, count_reading, documents_with, word_in};

pub(super) const FIELD: &str = "referrer-policy";
const WITH_FIELD: &str = documents_with!("Referrer-Policy");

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

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    count_reading(FIELD, *field.cached(read), tally)
}

fn read(field: Field<'_>) -> Result<&'static str, &'static str> {
    let mut policy = Err("empty");
    for token in field.members().map(|member| member.text()) {
        if !token
            .iter()
            .all(|&byte| byte.is_ascii_alphabetic() || byte == b'-')
        {
            return Err("malformed");
        }
        policy = word_in(&POLICIES, token).or(policy.ok()).ok_or("unknown");
    }
    policy
}

#[rustfmt::skip]
pub(super) fn table() -> Table {
    let spec = |section: &str, anchor: &str| {
        Spec::new(&format!("Referrer Policy §{section}"), &format!("https://w3c.github.io/webappsec-referrer-policy/#{anchor}"))
    };
    let policies = || spec("3", "referrer-policies");
    let parsing = || spec("8.1", "parse-referrer-policy-from-header");
    Table::new(FIELD, "Referrer-Policy: the policy that applies")
        .of(WITH_FIELD)
        .info("no-referrer", "No referrer is sent.", policies())
        .info("same-origin", "Other origins get no referrer.", policies())
        .info("origin", "Only the origin is sent.", policies())
        .info("strict-origin", "Only the origin is sent, and never from HTTPS to HTTP.", policies())
        .info("origin-when-cross-origin", "Other origins get only the origin.", policies())
        .info("strict-origin-when-cross-origin", "Other origins get only the origin, and never from HTTPS to HTTP, as by default.", policies())
        .warning("no-referrer-when-downgrade", "Other origins get the path and query too, except from HTTPS to HTTP.", policies())
        .warning("unsafe-url", "Every origin gets the path and query, even over HTTP.", policies())
        .mistake("unknown", "No value is a known policy, so the default applies.", parsing())
        .mistake("malformed", "The field is not a list of words, so the default applies.", parsing())
        .warning("empty", "The field is empty, so the default applies.", parsing())
}
