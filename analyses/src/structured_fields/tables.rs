//! The report's tables, and what each finding means.

use headcount_runner::{RowDef, Table, TableDef, findings, rfc};

pub(super) const WITH_FAILURE: &str = "responses with a field that fails to parse";

findings! {
    Info NOT_STRUCTURED = "field/not-structured", rfc(9651, "4.2"),
        "Header that does not parse as a Structured Field",
        "A recipient that parses this as a Structured Field ignores the whole field, or rejects the message.";
}

const REMEDIES: &[(&str, &str)] = &[
    ("keys-in-any-case", "parses if keys may have capitals"),
    ("space-before-semicolon", "parses if a space may precede ;"),
    ("empty-members", "parses if stray commas are skipped"),
    ("several-together", "needs more than one relaxation"),
    ("not-rescued", "fails with a looser parser too"),
];

pub(super) fn all() -> Vec<Table> {
    let tables = [
        PRESENT,
        VALID,
        INVALID,
        RELAXATIONS,
        RELAXATIONS_BY_FIELD,
        FIELDS,
    ];
    tables.map(TableDef::table).into()
}

pub(super) const PRESENT: &TableDef = &TableDef::new(
    "present",
    "Fields with a known Structured Field type",
)
.about(
    "Each row shows how many of its responses are invalid, empty or truncated. The rest are valid.",
)
.keys_name_fields();

pub(super) const VALID: &TableDef =
    &TableDef::new("valid", "Fields that parse strictly").keys_name_fields();

pub(super) const INVALID: &TableDef = &TableDef::new("invalid", "Fields that fail to parse")
    .about("Each row shows what would rescue its failures. Most of these fields are older than Structured Fields, so a value that fails may be valid HTTP.")
    .keys_name_fields()
    .top_origins()
    .meanings(REMEDIES)
    .every_row(NOT_STRUCTURED);

pub(super) const RELAXATIONS: &TableDef = &TableDef::new("relaxations", "Failures that a looser parser would rescue")
    .meanings(REMEDIES)
    .of(WITH_FAILURE)
    .about("Each failing value is in one row. Each row shows its commonest fields.")
    .rows(&[
        RowDef::info("keys-in-any-case", "The value parses if keys may have capitals, as HTTP's parameter names may.", rfc(9110, "5.6.6")),
        RowDef::info("space-before-semicolon", "The value parses if whitespace may come before a semicolon, as it may in HTTP's parameters.", rfc(9110, "5.6.6")),
        RowDef::info("empty-members", "The value parses if empty members are skipped, as they are in HTTP's lists.", rfc(9110, "5.6.1.2")),
        RowDef::info("several-together", "The value parses only with two or all three of the relaxations.", rfc(9651, "4.2")),
        RowDef::info("not-rescued", "The value fails even with all three relaxations.", rfc(9651, "4.2")),
    ]);

pub(super) const RELAXATIONS_BY_FIELD: &TableDef =
    &TableDef::new("relaxations-by-field", "Failures by field and relaxation")
        .meanings(REMEDIES)
        .of(WITH_FAILURE)
        .keys_name_fields();

pub(super) const FIELDS: &TableDef = &TableDef::new(
    "fields",
    "The commonest fields, and the bytes that they cost",
)
.about("Bytes are those of whole HTTP/1.1 field lines, before any header compression.")
.keys_name_fields()
.needs_other_headers()
.unit("bytes");
