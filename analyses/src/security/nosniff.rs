//! X-Content-Type-Options.

use headcount_fields::headers::x_content_type_options::{DEFINITION, INVALID, REPEATED, parse};
use headcount_runner::{Field, Response, RowDef, TableDef, Tally};

use super::shared::*;

pub(super) const FIELD: &str = "x-content-type-options";
const WITH_FIELD: &str = documents_with!("X-Content-Type-Options");

pub(super) const TABLE: &TableDef = &table(FIELD, "X-Content-Type-Options", WITH_FIELD, &[FIELD])
    .rows(&[
        RowDef::info(
            "nosniff",
            "A browser trusts Content-Type instead of guessing the type.",
            DEFINITION,
        ),
        RowDef::finding(INVALID),
        RowDef::finding(REPEATED),
    ]);

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    let (is_nosniff, faults) = with_faults(|faults| parse(field.raw().unwrap_or_default(), faults));
    count_listed(TABLE, faults.findings(), tally);
    count_reading(TABLE, is_nosniff.then_some("nosniff").ok_or(INVALID), tally)
}
