//! The report's tables, and what each finding means.

use headcount_runner::{Finding, RowDef, Table, TableDef, findings, rfc};

use super::registry::UPDATED;

findings! {
    Info UNREGISTERED_NAME = "field/unregistered-name", rfc(9110, "5.1"),
        "Header name that is not registered",
        "A recipient that does not know the name ignores the field, and another sender may mean something else by it.";
    Mistake MISSPELT_NAME = "field/misspelt-name", rfc(9110, "5.1"),
        "Misspelt header name",
        "A recipient ignores a field that it does not know, so the one meant has no effect.";
    Info SCRAMBLED_NAME = "field/scrambled-name", rfc(9110, "5.1"),
        "Header name scrambled by an intermediary",
        "An intermediary seems to have overwritten the name, so that recipients ignore the field.";
    Mistake INVALID_NAME = "field/invalid-name", rfc(9110, "5.1"),
        "Invalid header name",
        "The name is not a token, so a recipient may drop the field or reject the response.";
    Warning DEPRECATED_NAME = "field/deprecated-name", rfc(9110, "16.3.1"),
        "Deprecated header",
        "The registry discourages this field, so recipients may not act on it.";
    Warning OBSOLETED_NAME = "field/obsoleted-name", rfc(9110, "16.3.1"),
        "Obsolete header",
        "The field is no longer part of any current specification, so recipients are likely to ignore it.";
}

pub(super) fn all() -> Vec<Table> {
    let about = format!(
        "By IANA's registry of {UPDATED}. Misspelt and scrambled names are also unregistered."
    );
    let names = [
        UNREGISTERED,
        MISSPELT,
        SCRAMBLED,
        INVALID,
        DEPRECATED,
        OBSOLETED,
    ];
    let mut tables = vec![SUMMARY.table().about(&about)];
    tables.extend(names.map(TableDef::table));
    tables
}

/// Its rows are not findings, since those of the tables that it sums up are.
pub(super) const SUMMARY: &TableDef = &TableDef::new("summary", "Responses with such a name")
    .needs_other_headers()
    .evidence(&["server"])
    .rows(&[
        described("unregistered", UNREGISTERED_NAME),
        described("misspelt", MISSPELT_NAME),
        described("scrambled", SCRAMBLED_NAME),
        described("invalid", INVALID_NAME),
        described("deprecated", DEPRECATED_NAME),
        described("obsoleted", OBSOLETED_NAME),
    ]);

pub(super) const UNREGISTERED: &TableDef = &names(
    "unregistered",
    "Names that are not in the registry",
    UNREGISTERED_NAME,
);
pub(super) const MISSPELT: &TableDef = &names(
    "misspelt",
    "Likely misspellings of registered names",
    MISSPELT_NAME,
)
.top_origins();
pub(super) const SCRAMBLED: &TableDef =
    &names("scrambled", "Names scrambled on purpose", SCRAMBLED_NAME).top_origins();
pub(super) const INVALID: &TableDef =
    &names("invalid", "Invalid names", INVALID_NAME).top_origins();
pub(super) const DEPRECATED: &TableDef = &names("deprecated", "Deprecated fields", DEPRECATED_NAME);
pub(super) const OBSOLETED: &TableDef = &names("obsoleted", "Obsoleted fields", OBSOLETED_NAME);

const fn described(key: &'static str, finding: &Finding) -> RowDef {
    RowDef::info(key, finding.sentence, finding.reference)
}

const fn names(id: &'static str, title: &'static str, finding: &'static Finding) -> TableDef {
    TableDef::new(id, title)
        .about("Each row shows the commonest products in Server.")
        .needs_other_headers()
        .keys_name_fields()
        .evidence(&["server"])
        .every_row(finding)
}
