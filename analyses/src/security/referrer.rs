//! Referrer-Policy.

use headcount_fields::headers::referrer_policy::*;
use headcount_runner::{Field, Response, RowDef, TableDef, Tally};

use super::shared::*;

pub(super) const FIELD: &str = "referrer-policy";
const WITH_FIELD: &str = documents_with!("Referrer-Policy");

pub(super) const TABLE: &TableDef = &table(
    FIELD,
    "Referrer-Policy: the policy that applies",
    WITH_FIELD,
    &[FIELD],
)
.rows(&[
    RowDef::info("no-referrer", "No referrer is sent.", DEFINITION),
    RowDef::info("same-origin", "Other origins get no referrer.", DEFINITION),
    RowDef::info("origin", "Only the origin is sent.", DEFINITION),
    RowDef::info(
        "strict-origin",
        "Only the origin is sent, and never from HTTPS to HTTP.",
        DEFINITION,
    ),
    RowDef::info(
        "origin-when-cross-origin",
        "Other origins get only the origin.",
        DEFINITION,
    ),
    RowDef::info(
        "strict-origin-when-cross-origin",
        "Other origins get only the origin, and never from HTTPS to HTTP, as by default.",
        DEFINITION,
    ),
    RowDef::finding(WHEN_DOWNGRADE),
    RowDef::finding(UNSAFE_URL),
    RowDef::finding(UNKNOWN),
    RowDef::finding(MALFORMED),
    RowDef::finding(EMPTY),
]);

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    let policy = field.cached(|field| parse(field.raw().unwrap_or_default()));
    count_reading(TABLE, *policy, tally)
}
