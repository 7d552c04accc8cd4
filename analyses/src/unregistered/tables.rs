//! The report's tables, and what each finding means.

use headcount_fields::any_field::REGISTRY_DATE;
use headcount_fields::any_field::name::{self, Kind};
use headcount_fields::headers;
use headcount_runner::{Finding, RowDef, Table, TableDef};

pub(super) fn all() -> Vec<Table> {
    let about = format!(
        "By IANA's registry of {REGISTRY_DATE}. Misspelt and scrambled names are also unregistered."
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
    tables.extend(names.map(with_own_findings));
    tables
}

/// A retired header that is still common has a finding of its own, in place of the table's.
fn with_own_findings(def: &TableDef) -> Table {
    let mut table = def.table();
    for header in headers::ALL {
        let kind = Kind::of(header.name.as_bytes());
        if let (Some(kind), Some(finding)) = (kind, header.retired)
            && of_kind(kind).id() == def.id()
        {
            table = table.with_finding(header.name, finding);
        }
    }
    table
}

pub(super) fn of_kind(kind: Kind) -> &'static TableDef {
    match kind {
        Kind::Deprecated => DEPRECATED,
        Kind::Obsoleted => OBSOLETED,
        Kind::Invalid => INVALID,
        Kind::Unregistered => UNREGISTERED,
        Kind::Misspelt(_) => MISSPELT,
        Kind::Scrambled(_) => SCRAMBLED,
    }
}

/// Its rows are not findings, since those of the tables that it sums up are.
pub(super) const SUMMARY: &TableDef = &TableDef::new("summary", "Responses with such a name")
    .meanings(&[
        ("unregistered", "not in IANA's registry"),
        ("scrambled", "letters shuffled by a proxy"),
        ("obsoleted", "withdrawn"),
        ("deprecated", "discouraged"),
        ("invalid", "not a legal name"),
    ])
    .needs_other_headers()
    .evidence(&["server"])
    .rows(&[
        described("unregistered", name::UNREGISTERED),
        described("misspelt", name::MISSPELT),
        described("scrambled", name::SCRAMBLED),
        described("invalid", name::INVALID),
        described("deprecated", name::DEPRECATED),
        described("obsoleted", name::OBSOLETED),
    ]);

pub(super) const UNREGISTERED: &TableDef = &names(
    "unregistered",
    "Names that are not in the registry",
    name::UNREGISTERED,
);
pub(super) const MISSPELT: &TableDef = &names(
    "misspelt",
    "Likely misspellings of registered names",
    name::MISSPELT,
)
.top_origins();
pub(super) const SCRAMBLED: &TableDef =
    &names("scrambled", "Names scrambled on purpose", name::SCRAMBLED).top_origins();
pub(super) const INVALID: &TableDef =
    &names("invalid", "Invalid names", name::INVALID).top_origins();
pub(super) const DEPRECATED: &TableDef =
    &names("deprecated", "Deprecated fields", name::DEPRECATED);
pub(super) const OBSOLETED: &TableDef = &names("obsoleted", "Obsoleted fields", name::OBSOLETED);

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
