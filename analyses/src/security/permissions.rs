//! Permissions-Policy.

use headcount_fields::Faults;
use headcount_fields::headers::permissions_policy::*;
use headcount_fields::origin::Audience;
use headcount_runner::{Field, Response, RowDef, TableDef, Tally};

use super::shared::*;

pub(super) const FIELD: &str = "permissions-policy";
const WITH_FIELD: &str = documents_with!("Permissions-Policy");

pub(super) const TABLES: &[&TableDef] = &[POLICY, FEATURES];

const POLICY: &TableDef = &table(FIELD, "Permissions-Policy", WITH_FIELD, &[FIELD]).rows(&[
    RowDef::info(
        "valid",
        "A browser applies the allowlist of each feature that it knows.",
        DEFINITION,
    ),
    RowDef::finding(FEATURE_POLICY_SYNTAX),
    RowDef::finding(INVALID),
    RowDef::finding(EMPTY),
    RowDef::finding(UNQUOTED_ORIGIN),
    RowDef::finding(QUOTED_KEYWORD),
    RowDef::finding(QUOTED_WILDCARD),
    RowDef::finding(IGNORED_ITEM),
]);

const FEATURES: &TableDef = &table(
    "permissions-policy-features",
    "Permissions-Policy: features",
    WITH_FIELD,
    &[FIELD],
)
.about("Each row shows its commonest kinds of allowlist.");

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    tally.per_value(field, count_features);
    let reading = field.cached(|field| {
        parse(
            field.raw().unwrap_or_default(),
            &mut Faults::default(),
            |_, _| {},
        )
    });
    count_reading(POLICY, reading.and(Ok("valid")), tally)
}

fn count_features(field: Field<'_>, tally: &mut Tally) {
    let count = |feature: &str, widest| {
        let allowlist = match widest {
            Audience::Nobody => "()",
            Audience::SameOrigin => "self",
            Audience::Listed => "listed origins",
            Audience::Any => "*",
        };
        tally.count(FEATURES, feature).sample(allowlist);
    };
    let (_, faults) = with_faults(|faults| parse(field.raw().unwrap_or_default(), faults, count));
    count_listed(POLICY, faults.findings(), tally);
}
