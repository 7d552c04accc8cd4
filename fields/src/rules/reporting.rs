//! Reports that are sent to a name which nothing defines.

use crate::headers::{nel, report_to, reporting_endpoints};
use crate::prelude::*;

const SO: &str =
    "Unless an earlier response defined the name in Report-To, a browser drops the reports.";

findings! {
    Warning NEL = "nel/undefined-group", nel::SPEC,
        "NEL that reports to a group which Report-To lacks", SO;
    Warning CSP = "content-security-policy/undefined-endpoint", reporting_endpoints::SPEC,
        "Content-Security-Policy that reports to an undefined endpoint", SO;
    Warning CSP_REPORT_ONLY = "content-security-policy-report-only/undefined-endpoint", reporting_endpoints::SPEC,
        "Content-Security-Policy-Report-Only that reports to an undefined endpoint", SO;
    Warning COEP = "cross-origin-embedder-policy/undefined-endpoint", reporting_endpoints::SPEC,
        "Cross-Origin-Embedder-Policy that reports to an undefined endpoint", SO;
    Warning COEP_REPORT_ONLY = "cross-origin-embedder-policy-report-only/undefined-endpoint", reporting_endpoints::SPEC,
        "Cross-Origin-Embedder-Policy-Report-Only that reports to an undefined endpoint", SO;
    Warning COOP = "cross-origin-opener-policy/undefined-endpoint", reporting_endpoints::SPEC,
        "Cross-Origin-Opener-Policy that reports to an undefined endpoint", SO;
    Warning COOP_REPORT_ONLY = "cross-origin-opener-policy-report-only/undefined-endpoint", reporting_endpoints::SPEC,
        "Cross-Origin-Opener-Policy-Report-Only that reports to an undefined endpoint", SO;
}

const GROUPS: Input = Input::text("report-to").with_every_line();
const ENDPOINTS: Input = Input::text("reporting-endpoints").with_every_line();

/// A rule that the `report-to` of `$header` names an endpoint or a group.
macro_rules! defined {
    ($header:literal, $finding:ident) => {
        Rule {
            inputs: &[Input::text($header), GROUPS, ENDPOINTS],
            findings: &[$finding],
            check: |values, faults| check_policy(values, $finding, faults),
        }
    };
}

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[Input::text("nel"), GROUPS],
        findings: &[NEL],
        check: |values, faults| {
            if let Some(group) = values[0].text().and_then(nel::group) {
                faults.raise_if(lacks(values[1], report_to::defines, &group), NEL, &group);
            }
        },
    },
    defined!("content-security-policy", CSP),
    defined!("content-security-policy-report-only", CSP_REPORT_ONLY),
    defined!("cross-origin-embedder-policy", COEP),
    defined!("cross-origin-embedder-policy-report-only", COEP_REPORT_ONLY),
    defined!("cross-origin-opener-policy", COOP),
    defined!("cross-origin-opener-policy-report-only", COOP_REPORT_ONLY),
];

/// A field that does not parse has a finding of its own, so it is not said to lack anything.
fn lacks(field: Value<'_>, defines: fn(&[u8], &[u8]) -> Option<bool>, name: &[u8]) -> bool {
    field == Absent || field.text().and_then(|value| defines(value, name)) == Some(false)
}

fn check_policy(values: &[Value<'_>], finding: &'static Finding, faults: &mut Faults) {
    let (&[Text(policy), groups, endpoints], Some(header)) =
        (values, Header::named(finding.header().as_bytes()))
    else {
        return;
    };
    if memchr::memmem::find(policy, b"report-to").is_none() {
        return;
    }
    // Each name costs a reading of both fields, and no real value has more than a few.
    let mut names_left = 8;
    header.parts([policy], |part| {
        if part.is(b"report-to") && !part.value.is_empty() && names_left > 0 {
            names_left -= 1;
            let is_undefined = lacks(endpoints, reporting_endpoints::defines, part.value)
                && lacks(groups, report_to::defines, part.value);
            faults.raise_if(is_undefined, finding, part.value);
        }
    });
}

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            ("nel: {\"report_to\":\"a\",\"max_age\":9}", &[NEL]),
            ("nel: {\"report_to\":\"a\",\"max_age\":0}", &[]),
            (
                "nel: {\"report_to\":\"a\",\"max_age\":9}\nreport-to: {\"group\":\"b\"}",
                &[NEL],
            ),
            (
                "nel: {\"report_to\":\"a\",\"max_age\":9}\nreport-to: {'group':'a'}",
                &[],
            ),
            (
                "nel: {\"report_to\":\"default\",\"max_age\":9}\nreport-to: {}",
                &[],
            ),
            ("content-security-policy: img-src *; report-to a", &[CSP]),
            (
                "content-security-policy: report-to a\nreporting-endpoints: a=\"/r\"",
                &[],
            ),
            (
                "content-security-policy: report-to a\nreport-to: {\"group\":\"a\"}",
                &[],
            ),
            (
                "content-security-policy-report-only: report-to a",
                &[CSP_REPORT_ONLY],
            ),
            (
                "cross-origin-embedder-policy: require-corp; report-to=\"a\"",
                &[COEP],
            ),
            (
                "cross-origin-embedder-policy-report-only: require-corp; report-to=\"a\"",
                &[COEP_REPORT_ONLY],
            ),
            (
                "cross-origin-opener-policy: same-origin; report-to=\"a\"",
                &[COOP],
            ),
            (
                "cross-origin-opener-policy-report-only: same-origin; report-to=\"a\"",
                &[COOP_REPORT_ONLY],
            ),
        ],
    );
}
