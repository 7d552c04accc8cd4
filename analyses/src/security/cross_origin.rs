//! Who may read or embed any response: CORS and Cross-Origin-Resource-Policy (Fetch).

use headcount_fields::headers::{
    access_control_allow_credentials as allow_credentials,
    access_control_allow_origin as allow_origin, cross_origin_resource_policy as corp,
};
use headcount_fields::rules::cors::{
    CORS_CHECK, CREDENTIALS_WITH_STAR, CREDENTIALS_WITHOUT_ORIGIN, NULL_WITH_CREDENTIALS,
};
use headcount_fields::syntax::is_origin;
use headcount_runner::{Field, Response, RowDef, TableDef, Tally};

use super::shared::count_reading;
use crate::text::whole;

pub(super) const ALLOW_ORIGIN: &str = "access-control-allow-origin";
pub(super) const ALLOW_CREDENTIALS: &str = "access-control-allow-credentials";
pub(super) const RESOURCE_POLICY: &str = "cross-origin-resource-policy";
pub(super) const FIELDS: [&str; 3] = [ALLOW_ORIGIN, ALLOW_CREDENTIALS, RESOURCE_POLICY];

const WITH_CORS: &str = "responses with Access-Control-Allow-Origin or -Credentials";
const WITH_CORP: &str = "responses with Cross-Origin-Resource-Policy";

pub(super) const TABLES: &[&TableDef] = &[CROSS_ORIGIN, CORP, CORS];

const CROSS_ORIGIN: &TableDef =
    &TableDef::new("cross-origin", "Cross-origin headers on all responses").keys_name_fields();

const CORP: &TableDef = &TableDef::new("corp", "Cross-Origin-Resource-Policy")
    .of(WITH_CORP)
    .evidence(&[RESOURCE_POLICY])
    .rows(&[
        RowDef::info(
            "same-origin",
            "Other origins may not embed the response without CORS.",
            corp::DEFINITION,
        ),
        RowDef::info(
            "same-site",
            "Other sites may not embed the response without CORS.",
            corp::DEFINITION,
        ),
        RowDef::info(
            "cross-origin",
            "Any document may embed the response, even one with an embedder policy.",
            corp::DEFINITION,
        ),
        RowDef::finding(corp::REPEATED),
        RowDef::finding(corp::INVALID),
    ]);

const CORS: &TableDef = &TableDef::new("cors", "CORS")
    .of(WITH_CORS)
    .evidence(&[ALLOW_ORIGIN, ALLOW_CREDENTIALS])
    .top_origins()
    .meanings(&[
        ("wildcard", "any site may read it"),
        ("origin", "one named origin may read it"),
    ])
    .rows(&[
        RowDef::info(
            "wildcard",
            "Any origin may read the response to a request without credentials.",
            CORS_CHECK,
        ),
        RowDef::info("origin", "One origin may read the response.", CORS_CHECK),
        RowDef::info(
            "origin-with-credentials",
            "One origin may read the response to a request with credentials.",
            CORS_CHECK,
        ),
        RowDef::keyed("null", allow_origin::NULL),
        RowDef::keyed("empty", allow_origin::EMPTY),
        RowDef::keyed("several-origins", allow_origin::SEVERAL_VALUES),
        RowDef::keyed("not-an-origin", allow_origin::INVALID),
        RowDef::keyed("wildcard-with-credentials", CREDENTIALS_WITH_STAR),
        RowDef::keyed("null-with-credentials", NULL_WITH_CREDENTIALS),
        RowDef::keyed("credentials-without-origin", CREDENTIALS_WITHOUT_ORIGIN),
        RowDef::keyed("credentials-false", allow_credentials::FALSE),
        RowDef::keyed("credentials-invalid", allow_credentials::INVALID),
    ]);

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
    tally.count(CROSS_ORIGIN, RESOURCE_POLICY);
    if let Some(value) = whole(field) {
        tally.among(WITH_CORP);
        let _ = count_reading(CORP, corp::parse(value), tally);
    }
}

fn count_origin(field: Field<'_>, tally: &mut Tally) {
    tally.count(CROSS_ORIGIN, ALLOW_ORIGIN);
    if !field.is_truncated() {
        tally.among(WITH_CORS);
        tally.count(CORS, field.cached(allowed_origin));
    }
}

fn count_credentials(field: Field<'_>, origin: Field<'_>, tally: &mut Tally) {
    tally.count(CROSS_ORIGIN, ALLOW_CREDENTIALS);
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
    tally.count(CORS, key);
}

fn allowed_origin(field: Field<'_>) -> Option<&'static str> {
    Some(match field.raw()? {
        b"*" => "wildcard",
        b"null" => "null",
        b"" => "empty",
        value if value.iter().any(|byte| b", ".contains(byte)) => "several-origins",
        value if is_origin(value) => "origin",
        _ => "not-an-origin",
    })
}
