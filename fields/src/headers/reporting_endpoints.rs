//! Reporting-Endpoints (Reporting API §3.2).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("reporting-endpoints")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

pub(crate) const SPEC: Reference = spec(
    "Reporting API §3.2",
    "https://www.w3.org/TR/reporting-1/#header",
);

findings! {
    Mistake INVALID = "reporting-endpoints/invalid", SPEC,
        "Reporting-Endpoints that is not a list of name=\"URL\"",
        "A browser does not learn the endpoint, and has nowhere to send its reports.";
    Mistake BAD_URL = "reporting-endpoints/bad-url", SPEC,
        "Reporting-Endpoints with a URL that is invalid or not https",
        "A browser skips the endpoint.";
}

/// Whether the field has an endpoint of this name, or `None` if it does not parse.
pub fn defines(value: &[u8], name: &[u8]) -> Option<bool> {
    let endpoints = sfv::Parser::new(value).parse::<sfv::Dictionary>().ok()?;
    Some(endpoints.keys().any(|key| key.as_str().as_bytes() == name))
}

fn check(value: &[u8], faults: &mut Faults) {
    let endpoints = parse_or_raise::<sfv::Dictionary>(value, INVALID, faults);
    for (_, endpoint) in endpoints.iter().flatten() {
        match bare(endpoint)
            .and_then(|url| url.as_string())
            .map(|url| url.as_str().as_bytes())
        {
            Some(url) => faults.raise_if(!is_url(url) || is_insecure(url), BAD_URL, value),
            None => faults.raise(INVALID, value),
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"default="/r", csp="https://a.example/r""#, &[]),
            ("default=https://a.example/r", &[INVALID]),
            ("default='/r'", &[INVALID]),
            (r#"default="http://a.example/r""#, &[BAD_URL]),
        ],
    );
}
