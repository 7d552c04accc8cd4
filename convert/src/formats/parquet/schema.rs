//! The columns of an export.

use std::fmt::Write;
use std::sync::Arc;

use headcount_store::Fact;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::TypePtr;

pub(crate) const MAGIC: &[u8] = b"PAR1";
pub(crate) const HEADERS: &str = "headers";
/// The positions in [`HEADERS`], from 1, of the values that the source cut short.
pub(crate) const TRUNCATED: &str = "truncated";
/// Parquet's strings must be UTF-8, so other bytes are replaced with U+FFFD. This lists the bytes
/// of each stored fact, name and value that shows a U+FFFD, in that order.
pub(crate) const ORIGINALS: &str = "originals";
/// Worked out from the origin, and so not read back.
pub(crate) const DERIVED: [&str; 3] = ["scheme", "host", "site"];

pub(crate) fn column_of(fact: Fact) -> &'static str {
    &fact.name()[1..]
}

/// The facts, the derived columns, and the lists.
pub(crate) fn schema() -> TypePtr {
    let mut text = String::from("message responses {");
    for fact in Fact::ALL {
        let (stored, meaning) = match fact {
            Fact::Status => ("int32", ""),
            Fact::Time => ("int64", "(TIMESTAMP(MILLIS,true))"),
            Fact::Main => ("boolean", ""),
            _ if fact.is_number() => ("int64", ""),
            _ => ("binary", "(STRING)"),
        };
        let _ = write!(text, "optional {stored} {} {meaning};", column_of(fact));
    }
    for name in DERIVED {
        let _ = write!(text, "optional binary {name} (STRING);");
    }
    let header = "group element { required binary name (STRING); required binary value (STRING); }";
    for (name, element) in [
        (HEADERS, header),
        (TRUNCATED, "int32 element;"),
        (ORIGINALS, "binary element;"),
    ] {
        let _ = write!(
            text,
            "required group {name} (LIST) {{ repeated group list {{ required {element} }} }}"
        );
    }
    text.push('}');
    Arc::new(parse_message_type(&text).expect("a valid schema"))
}
