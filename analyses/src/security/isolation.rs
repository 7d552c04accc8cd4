//! Cross-Origin-Opener-Policy and Cross-Origin-Embedder-Policy.

use headcount_fields::headers::{
    cross_origin_embedder_policy as embedder, cross_origin_opener_policy as opener,
};
use headcount_fields::rules::security::{EMBEDDER_OVER_HTTP, OPENER_OVER_HTTP};
use headcount_runner::{Field, Response, RowDef, TableDef, Tally};

use super::shared::*;
use crate::text::whole;

pub(super) const OPENER: &str = "cross-origin-opener-policy";
pub(super) const EMBEDDER: &str = "cross-origin-embedder-policy";
const WITH_OPENER: &str = documents_with!("Cross-Origin-Opener-Policy");
const WITH_EMBEDDER: &str = documents_with!("Cross-Origin-Embedder-Policy");

pub(super) const TABLES: &[&TableDef] = &[COOP, COEP];

const COOP: &TableDef =
    &table("coop", "Cross-Origin-Opener-Policy", WITH_OPENER, &[OPENER]).rows(&[
        RowDef::info(
            "same-origin",
            "Windows of other origins get no reference to this one.",
            opener::DEFINITION,
        ),
        RowDef::info(
            "same-origin-allow-popups",
            "Of other origins' windows, only this one's popups keep a reference to it.",
            opener::DEFINITION,
        ),
        RowDef::info(
            "noopener-allow-popups",
            "The window is cut off from its opener, even one of the same origin.",
            opener::DEFINITION,
        ),
        RowDef::info(
            "cross-origin-isolated",
            "With its embedder policy, the document may use SharedArrayBuffer and precise timers.",
            opener::DEFINITION,
        ),
        RowDef::finding(opener::UNSAFE_NONE),
        RowDef::finding(opener::UNKNOWN),
        RowDef::finding(opener::REPEATED),
        RowDef::finding(opener::INVALID),
        RowDef::finding(OPENER_OVER_HTTP),
    ]);

const COEP: &TableDef = &table(
    "coep",
    "Cross-Origin-Embedder-Policy",
    WITH_EMBEDDER,
    &[EMBEDDER],
)
.rows(&[
    RowDef::info(
        "require-corp",
        "Resources of other origins load only if they agree, by CORS or CORP.",
        embedder::DEFINITION,
    ),
    RowDef::info(
        "credentialless",
        "Resources of other origins are requested without credentials, unless CORS is used.",
        embedder::DEFINITION,
    ),
    RowDef::finding(embedder::UNSAFE_NONE),
    RowDef::finding(embedder::UNKNOWN),
    RowDef::finding(embedder::REPEATED),
    RowDef::finding(embedder::INVALID),
    RowDef::finding(EMBEDDER_OVER_HTTP),
]);

pub(super) fn count_opener(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_OPENER);
    let reading = match is_trustworthy(response) {
        true => *field.cached(|field| opener::parse(field.raw().unwrap_or_default())),
        false => Err(OPENER_OVER_HTTP),
    };
    let has_embedder_policy =
        || whole(response.field(EMBEDDER)).is_some_and(|value| embedder::parse(value).is_ok());
    if reading == Ok("same-origin") && has_embedder_policy() {
        tally.count(COOP, "cross-origin-isolated");
    }
    count_reading(COOP, reading, tally)
}

pub(super) fn count_embedder(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_EMBEDDER);
    let reading = match is_trustworthy(response) {
        true => *field.cached(|field| embedder::parse(field.raw().unwrap_or_default())),
        false => Err(EMBEDDER_OVER_HTTP),
    };
    count_reading(COEP, reading, tally)
}
