//! Who may read or embed any response: CORS and Cross-Origin-Resource-Policy (Fetch).

use headcount_runner::{Field, Response, Spec, Table, Tally};

pub(super) const ALLOW_ORIGIN: &str = "access-control-allow-origin";
pub(super) const ALLOW_CREDENTIALS: &str = "access-control-allow-credentials";
pub(super) const RESOURCE_POLICY: &str = "cross-origin-resource-policy";
pub(super) const FIELDS: [&str; 3] = [ALLOW_ORIGIN, ALLOW_CREDENTIALS, RESOURCE_POLICY];

const WITH_CORS: &str = "responses with Access-Control-Allow-Origin or -Credentials";
const WITH_CORP: &str = "responses with Cross-Origin-Resource-Policy";

pub(super) fn count(response: &Response, tally: &mut Tally) {
    let [origin, credentials, policy] = FIELDS.map(|name| response.field(name));
    if policy.is_present() {
        tally.per_value(policy, count_resource_policy);
    }
    if origin.is_present() {
        tally.per_value(origin, count_origin);
    }
    if credentials.is_present() {
        count_credentials(credentials, origin, tally);
    }
}

fn count_resource_policy(field: Field<'_>, tally: &mut Tally) {
    tally.count("cross-origin", RESOURCE_POLICY);
    let key = match field.text() {
        _ if field.is_truncated() => return,
        Some(policy @ ("same-origin" | "same-site" | "cross-origin")) => policy,
        _ if field.members().nth(1).is_some() => "repeated",
        _ => "invalid",
    };
    tally.among(WITH_CORP);
    tally.count("corp", key);
}

fn count_origin(field: Field<'_>, tally: &mut Tally) {
    tally.count("cross-origin", ALLOW_ORIGIN);
    if !field.is_truncated() {
        tally.among(WITH_CORS);
        tally.count("cors", field.cached(allowed_origin));
    }
}

fn count_credentials(field: Field<'_>, origin: Field<'_>, tally: &mut Tally) {
    tally.count("cross-origin", ALLOW_CREDENTIALS);
    if field.is_truncated() || origin.is_truncated() {
        return;
    }
    tally.among(WITH_CORS);
    let key = match (field.text(), *origin.cached(allowed_origin)) {
        (Some("true"), None) => "credentials-without-origin",
        (Some("true"), Some("wildcard")) => "wildcard-with-credentials",
        (Some("true"), Some("null")) => "null-with-credentials",
        (Some("true"), Some("origin")) => "origin-with-credentials",
        (Some("true"), _) => return,
        (Some("false"), _) => "credentials-false",
        _ => "credentials-invalid",
    };
    tally.count("cors", key);
}

fn allowed_origin(field: Field<'_>) -> Option<&'static str> {
    Some(match field.raw()? {
        b"*" => "wildcard",
        b"null" => "null",
        b"" => "empty",
        value if value.iter().any(|byte| b", ".contains(byte)) => "several-origins",
        _ if field.text().is_some_and(is_serialized_origin) => "origin",
        _ => "not-an-origin",
    })
}

/// Whether a browser could send this as `Origin`, with which it is compared byte for byte.
fn is_serialized_origin(value: &str) -> bool {
    let Some((scheme, authority)) = value.split_once("://") else {
        return false;
    };
    let is_made_of = |text: &str, marks: &str| {
        let fits = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c);
        !text.is_empty() && text.chars().all(fits)
    };
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => (host, Some(port)),
        _ => (authority, None),
    };
    let is_port = |port: &str| {
        !matches!((scheme, port), ("http", "80") | ("https", "443"))
            && !port.starts_with(['0', '+'])
            && port.parse::<u16>().is_ok()
    };
    let is_host = match host
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(address) => is_made_of(address, ":"),
        None => is_made_of(host, "-._"),
    };
    is_made_of(scheme, "+-.") && is_host && port.is_none_or(is_port)
}

#[rustfmt::skip]
pub(super) fn tables() -> Vec<Table> {
    let cors = || Spec::new("Fetch, CORS check", "https://fetch.spec.whatwg.org/#cors-check");
    let corp = || Spec::new("Fetch, Cross-Origin-Resource-Policy", "https://fetch.spec.whatwg.org/#cross-origin-resource-policy-header");
    vec![
        Table::new("cross-origin", "Cross-origin headers on all responses"),
        Table::new("corp", "Cross-Origin-Resource-Policy")
            .of(WITH_CORP)
            .info("same-origin", "Other origins may not embed the response without CORS.", corp())
            .info("same-site", "Other sites may not embed the response without CORS.", corp())
            .info("cross-origin", "Any document may embed the response, even one with an embedder policy.", corp())
            .mistake("repeated", "Several values match no policy even if they agree, so a browser ignores the field.", corp())
            .mistake("invalid", "The value is not a known policy in lower case, so a browser ignores the field.", corp()),
        Table::new("cors", "CORS")
            .of(WITH_CORS)
            .top_origins()
            .info("wildcard", "Any origin may read the response to a request without credentials.", cors())
            .info("origin", "One origin may read the response.", cors())
            .warning("null", "Any site can read the response, from a sandboxed frame.", cors())
            .warning("empty", "An empty value matches no origin, so none may read the response.", cors())
            .mistake("several-origins", "A list matches no origin even if its values agree, so none may read the response.", cors())
            .mistake("not-an-origin", "A path, a pattern, a capital, a default port or a missing scheme matches no origin, so none may read the response.", cors())
            .info("origin-with-credentials", "One origin may read the response to a request with credentials.", cors())
            .mistake("wildcard-with-credentials", "* does not cover requests with credentials, so those fail.", cors())
            .mistake("null-with-credentials", "Any site can read the response to a request with credentials, from a sandboxed frame.", cors())
            .warning("credentials-without-origin", "No origin is allowed, so allowing credentials does nothing.", cors())
            .warning("credentials-false", "false is the same as no field.", cors())
            .mistake("credentials-invalid", "Only a single true in lower case allows credentials, so requests with them fail.", cors()),
    ]
}
