//! The report's tables, and what each finding means.

use headcount_fields::any_field::bytes;
use headcount_fields::any_field::repeats;
use headcount_fields::{Form, Header, headers};
use headcount_runner::{Finding, RowDef, Table, TableDef, findings, rfc};

pub(super) const WITH_ERROR: &str = "responses with a parse error";

/// The fields that have a table of their own: its id, which is the field's name, its title and its
/// denominator.
pub(super) const VALIDATED: [[&str; 3]; 5] = [
    ["date", "Faulty dates in Date", "responses with Date"],
    [
        "expires",
        "Faulty dates in Expires",
        "responses with Expires",
    ],
    [
        "last-modified",
        "Faulty dates in Last-Modified",
        "responses with Last-Modified",
    ],
    [
        "retry-after",
        "Faulty dates in Retry-After",
        "responses with Retry-After",
    ],
    ["etag", "Invalid entity tags", "responses with ETag"],
];

findings! {
    Info PARSE_ERROR = "field/parse-error", rfc(9651, "4.2"),
        "Header that a strict parser fails on",
        "A strict parser fails on the value, though the field's own grammar may allow it.";
}

pub(super) fn all() -> Vec<Table> {
    let mut tables = vec![CAUSES.table(), PARSE_ERRORS.table(), repeated()];
    tables.extend([NON_ASCII, CONTROL, EMPTY].map(TableDef::table));
    tables.extend(VALIDATED.map(validated));
    tables
}

/// A known header has findings of its own for being repeated.
fn repeated() -> Table {
    let mut table = REPEATED.table();
    for header in headers::ALL {
        let own = |fault| header.findings().find(|finding| finding.fault() == fault);
        let (identical, different) = match header.form {
            Form::Singleton {
                repeated,
                several_values,
            } => (Some(repeated), Some(several_values)),
            Form::List | Form::Lines => (own("repeated"), own("conflicting").or(own("repeated"))),
        };
        for (kind, finding) in [("identical", identical), ("different", different)] {
            if let Some(finding) = finding {
                table = table.with_finding(&format!("{}: {kind}", header.name), finding);
            }
        }
    }
    table
}

fn validated([name, title, population]: [&str; 3]) -> Table {
    let table = Table::new(name, title)
        .of(population)
        .needs([name])
        .top_origins();
    // Repeated lines are in a table of their own.
    let findings = Header::named(name.as_bytes())
        .into_iter()
        .flat_map(Header::findings);
    let of_values = findings.filter(|finding| finding.fault() != "repeated");
    of_values.fold(table, |table, finding| {
        table.with_finding(finding.fault(), finding)
    })
}

/// Its rows are no faults in themselves, since a field's own grammar may allow the value.
pub(super) const CAUSES: &TableDef = &TableDef::new(
    "causes",
    "Why values fail to parse as Structured Fields",
)
.of(WITH_ERROR)
.about("A value counts under its first error. Each row shows its commonest fields.")
.rows(&[
    RowDef::info(
        "several-values",
        "The field holds one value, so recipients may disagree on which to use.",
        rfc(9651, "4.2"),
    ),
    RowDef::info(
        "space-separator",
        "Only a comma separates values, so a strict parser fails at the word after the space.",
        rfc(9651, "4.2"),
    ),
    RowDef::info(
        "space-around-equals",
        "No space is allowed around =, so a strict parser fails.",
        rfc(9651, "4.2.2"),
    ),
    RowDef::info(
        "empty-argument",
        "Nothing follows =, so a strict parser fails.",
        rfc(9651, "4.2.3.1"),
    ),
    RowDef::info(
        "empty-member",
        "HTTP's lists skip an empty member, but a strict parser fails.",
        rfc(9651, "4.2.1"),
    ),
    RowDef::info(
        "bad-number",
        "What starts like a number is not one or has too many digits, so a strict parser fails.",
        rfc(9651, "4.2.4"),
    ),
    RowDef::info(
        "bad-string",
        "A string is not closed, or has a character or escape that a strict parser refuses.",
        rfc(9651, "4.2.5"),
    ),
    RowDef::info(
        "forbidden-byte",
        "A byte is not printable ASCII, so a strict parser fails.",
        rfc(9651, "4.2"),
    ),
    RowDef::info(
        "unexpected-character",
        "A character is out of place, so a strict parser fails.",
        rfc(9651, "4.2"),
    ),
    RowDef::info(
        "upper-case-key",
        "HTTP allows capitals in a key, but a strict parser fails.",
        rfc(9651, "4.2.3.3"),
    ),
    RowDef::info(
        "space-before-semicolon",
        "HTTP allows whitespace before a parameter, but a strict parser fails.",
        rfc(9651, "4.2.3.2"),
    ),
    RowDef::info(
        "empty-parameter",
        "HTTP allows a semicolon with nothing after it, but a strict parser fails.",
        rfc(9651, "4.2.3.2"),
    ),
]);

pub(super) const PARSE_ERRORS: &TableDef = &by_field(
    "parse-errors",
    "Parse errors by field and cause",
    PARSE_ERROR,
)
.of(WITH_ERROR)
.about("Each row shows its commonest values. … stands for text that might identify someone.")
.top_origins();
pub(super) const REPEATED: &TableDef = &by_field(
    "repeated",
    "Fields that may appear once but are repeated",
    repeats::REPEATED,
)
.needs_repeats()
.top_origins();
pub(super) const NON_ASCII: &TableDef = &by_field(
    "non-ascii",
    "Fields with bytes outside ASCII",
    bytes::NON_ASCII,
)
.top_origins();
pub(super) const CONTROL: &TableDef = &by_field(
    "control",
    "Fields with control characters",
    bytes::CONTROL_CHARACTER,
)
.top_origins();
pub(super) const EMPTY: &TableDef = &by_field("empty", "Fields with an empty line", bytes::EMPTY);

const fn by_field(id: &'static str, title: &'static str, finding: &'static Finding) -> TableDef {
    TableDef::new(id, title)
        .keys_name_fields()
        .every_row(finding)
}
