//! Content-Security-Policy-Report-Only (CSP 3 §3.2).

use super::content_security_policy::{IN_TEXT, Policies, SANDBOX, directives_of, parts};
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("content-security-policy-report-only")
    .with_members(parts)
    .checked_by(
        check,
        &joined::<{ IN_TEXT.len() + FINDINGS.len() }>(IN_TEXT, FINDINGS),
    );

/// The header's definition.
pub const DEFINITION: Reference = spec("CSP 3 §3.2", "https://www.w3.org/TR/CSP3/#cspro-header");

findings! {
    Warning NO_REPORTING = "content-security-policy-report-only/no-reporting", DEFINITION,
        "Content-Security-Policy-Report-Only that reports nowhere",
        "A policy has neither report-to nor report-uri, so the server hears of no violation.";
    Warning IGNORED_DIRECTIVE = "content-security-policy-report-only/ignored-directive", SANDBOX,
        "Content-Security-Policy-Report-Only with a directive that cannot be tried out",
        "A browser ignores sandbox and upgrade-insecure-requests in a report-only policy.";
}

/// Reads the field as [`Policies::parse`] does, and raises this header's own findings too.
pub fn parse<'a>(
    value: &'a [u8],
    faults: &mut Faults,
) -> (Policies, Vec<(&'a [u8], &'static str)>) {
    const IGNORED: [&str; 2] = ["sandbox", "upgrade-insecure-requests"];
    let (policies, misspelt) = Policies::parse(value, faults);
    faults.raise_if(policies.has_unreported_policy, NO_REPORTING, b"");
    if IGNORED.iter().any(|name| policies.directives.has(name)) {
        let ignored = directives_of(value).find(|(name, _)| is_one_of(name, &IGNORED));
        faults.raise(IGNORED_DIRECTIVE, ignored.unwrap_or_default().0);
    }
    (policies, misspelt)
}

fn check(value: &[u8], faults: &mut Faults) {
    parse(value, faults);
}

#[test]
fn cases() {
    let text = "report-to a; x; y:; report-to a; 'a'; é; referrer; img-scr; img-src 'none' 'a' self font-src; \
        img-src; frame-ancestors 'unsafe-eval'; sandbox a";
    assert_cases(
        &HEADER,
        &[
            ("script-src 'unsafe-inline'; report-to a", &[]),
            ("img-src *", &[NO_REPORTING]),
            ("sandbox; report-uri /a", &[IGNORED_DIRECTIVE]),
            (text, &[IN_TEXT, &[IGNORED_DIRECTIVE]].concat()),
        ],
    );
}
