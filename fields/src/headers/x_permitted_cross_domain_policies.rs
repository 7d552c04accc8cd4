//! X-Permitted-Cross-Domain-Policies (Adobe's Cross-domain Policy File Specification).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-permitted-cross-domain-policies")
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

const MDN: Reference = spec(
    "MDN, X-Permitted-Cross-Domain-Policies",
    "https://developer.mozilla.org/docs/Web/HTTP/Headers/X-Permitted-Cross-Domain-Policies",
);

findings! {
    Warning UNKNOWN = "x-permitted-cross-domain-policies/unknown", MDN,
        "X-Permitted-Cross-Domain-Policies with an unknown policy",
        "A client such as Acrobat cannot tell which policy files to trust.";
}

const POLICIES: [&str; 6] = [
    "none",
    "master-only",
    "by-content-type",
    "by-ftp-filename",
    "all",
    "none-this-response",
];

fn check(value: &[u8], faults: &mut Faults) {
    check_members(
        value,
        |policy| is_one_of(policy, &POLICIES),
        UNKNOWN,
        faults,
    );
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("master-only", &[]), (r#""none""#, &[UNKNOWN])]);
}
