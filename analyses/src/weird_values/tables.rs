//! The report's tables, and what each finding means.

use headcount_fields::headers::etag;
use headcount_runner::{Finding, RowDef, Table, TableDef, findings, rfc};

pub(super) const WITH_ERROR: &str = "responses with a parse error";
pub(super) const WITH_ETAG: &str = "responses with ETag";

findings! {
    Info PARSE_ERROR = "field/parse-error", rfc(9651, "4.2"),
        "Header that a strict parser fails on",
        "A strict parser fails on the value, though the field's own grammar may allow it.";
    Mistake REPEATED_FIELD = "field/repeated", rfc(9110, "5.3"),
        "Header that may appear once but is repeated",
        "The field is not a list, so a recipient may use the first line, the last, or neither.";
    Warning NON_ASCII_BYTE = "field/non-ascii", rfc(9110, "5.5"),
        "Header with bytes outside ASCII",
        "HTTP gives these bytes no encoding, so recipients may read different text.";
    Mistake CONTROL_CHARACTER = "field/control-character", rfc(9110, "5.5"),
        "Header with a control character",
        "A control character makes the value invalid, so a recipient may alter it or reject the response.";
    Info EMPTY_LINE = "field/empty", rfc(9110, "5.5"),
        "Header with an empty value",
        "An empty value is allowed, but for most fields it says nothing.";
    Mistake SEVERAL_TAGS = "etag/several-values", rfc(9110, "5.3"),
        "ETag with several values",
        "The field holds one value, so a recipient may use the first, the last, or neither.";
}

pub(super) fn all() -> Vec<Table> {
    let tables = [CAUSES, PARSE_ERRORS, REPEATED, NON_ASCII, CONTROL, EMPTY].into_iter();
    let tables = tables
        .chain(DATES.iter().map(|(table, _)| table))
        .chain([ETAG]);
    tables.map(TableDef::table).collect()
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
    REPEATED_FIELD,
)
.needs_repeats()
.top_origins();
pub(super) const NON_ASCII: &TableDef = &by_field(
    "non-ascii",
    "Fields with bytes outside ASCII",
    NON_ASCII_BYTE,
)
.top_origins();
pub(super) const CONTROL: &TableDef = &by_field(
    "control",
    "Fields with control characters",
    CONTROL_CHARACTER,
)
.top_origins();
pub(super) const EMPTY: &TableDef = &by_field("empty", "Fields with an empty line", EMPTY_LINE);

const fn by_field(id: &'static str, title: &'static str, finding: &'static Finding) -> TableDef {
    TableDef::new(id, title)
        .keys_name_fields()
        .every_row(finding)
}

/// The table of one field's faulty dates, and its denominator. `$so` ends the sentence of each
/// finding that makes the date invalid, and `$number` is the severity of a bare number.
macro_rules! dates {
    ($id:literal, $name:literal, $so:literal, $number:ident) => {{
        findings! {
            Warning OBSOLETE_FORMAT = concat!($id, "/obsolete-format"), rfc(9110, "5.6.7"),
                concat!($name, " in an obsolete format"),
                "A recipient must accept this format, but a sender must not write it.";
            Warning WRONG_WEEKDAY = concat!($id, "/wrong-weekday"), rfc(9110, "5.6.7"),
                concat!($name, " with the wrong weekday"),
                "The weekday is not that of the date, which strict recipients refuse.";
            Warning WRONG_CASE = concat!($id, "/wrong-case"), rfc(9110, "5.6.7"),
                concat!($name, " in the wrong case"),
                "Dates are case-sensitive, so only lenient recipients, such as caches, read this one.";
            Mistake SEVERAL_VALUES = concat!($id, "/several-values"), rfc(9110, "5.3"),
                concat!($name, " with several values"),
                "The field holds one date, so recipients may disagree on which to use.";
            Mistake NO_VALUE = concat!($id, "/empty"), rfc(9110, "5.6.7"),
                concat!("Empty ", $name),
                concat!("The value is empty, ", $so);
            $number NUMBER = concat!($id, "/number"), rfc(9110, "5.6.7"),
                concat!($name, " with a number for a date"),
                concat!("A number is not a date, ", $so);
            Mistake WRONG_ZONE = concat!($id, "/wrong-zone"), rfc(9110, "5.6.7"),
                concat!($name, " in a zone other than GMT"),
                concat!("The date does not end in GMT, ", $so);
            Mistake INVALID = concat!($id, "/invalid"), rfc(9110, "5.6.7"),
                concat!($name, " that is not a date"),
                concat!("The value is in none of HTTP's date formats, ", $so);
        }
        const ROWS: &[RowDef] = &[
            RowDef::finding(OBSOLETE_FORMAT),
            RowDef::finding(WRONG_WEEKDAY),
            RowDef::finding(WRONG_CASE),
            RowDef::finding(SEVERAL_VALUES),
            RowDef::finding(NO_VALUE),
            RowDef::finding(NUMBER),
            RowDef::finding(WRONG_ZONE),
            RowDef::finding(INVALID),
        ];
        let population = concat!("responses with ", $name);
        let table = TableDef::new($id, concat!("Faulty dates in ", $name));
        let table = table.of(population).needs(&[$id]).top_origins().rows(ROWS);
        (table, population)
    }};
}

/// Each table's id is the name of its field.
pub(super) static DATES: [(TableDef, &str); 4] = [
    dates!(
        "date",
        "Date",
        "so a recipient may ignore the field.",
        Mistake
    ),
    // Senders write `Expires: 0` to get just this effect.
    dates!(
        "expires",
        "Expires",
        "so a cache must take the response as already expired.",
        Warning
    ),
    dates!(
        "last-modified",
        "Last-Modified",
        "so a recipient may ignore the field.",
        Mistake
    ),
    dates!(
        "retry-after",
        "Retry-After",
        "so a recipient may ignore the field.",
        Mistake
    ),
];

pub(super) const ETAG: &TableDef = &TableDef::new("etag", "Invalid entity tags")
    .of(WITH_ETAG)
    .needs(&["etag"])
    .top_origins()
    .rows(&[
        RowDef::finding(etag::UNQUOTED),
        RowDef::finding(etag::MISPLACED_QUOTE),
        RowDef::finding(etag::FORBIDDEN_CHARACTER),
        RowDef::finding(etag::LOWER_CASE_WEAK),
        RowDef::finding(SEVERAL_TAGS),
        RowDef::finding(etag::EMPTY),
    ]);
