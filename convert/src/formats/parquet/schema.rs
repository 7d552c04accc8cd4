//! The columns of an export.

use std::fmt::Write;
use std::sync::Arc;

use headcount_store::Fact;
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{Type, TypePtr};

use crate::{Column, ColumnValues};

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

/// The facts, the columns that are derived from the origin, the lists, and the `selected` columns.
pub(crate) fn schema(selected: &[Column]) -> TypePtr {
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
    let schema = parse_message_type(&text).and_then(|own| {
        let mut fields = own.get_fields().to_vec();
        for column in selected {
            fields.push(field_of(column)?);
        }
        Type::group_type_builder(own.name())
            .with_fields(fields)
            .build()
    });
    Arc::new(schema.expect("a valid schema"))
}

/// A column's name can be any text, so its field is built and not parsed.
fn field_of(column: &Column) -> Result<TypePtr, ParquetError> {
    let (stored, meaning) = match column.values {
        ColumnValues::Texts(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        ColumnValues::Integers(_) => (Physical::INT64, None),
        ColumnValues::Reals(_) => (Physical::DOUBLE, None),
        ColumnValues::Truths(_) => (Physical::BOOLEAN, None),
    };
    let leaf = |name, repetition| {
        let builder = Type::primitive_type_builder(name, stored).with_repetition(repetition);
        builder
            .with_logical_type(meaning.clone())
            .build()
            .map(Arc::new)
    };
    if !column.is_list {
        return leaf(&column.name, Repetition::OPTIONAL);
    }
    let group = |name, repetition, field| {
        Type::group_type_builder(name)
            .with_repetition(repetition)
            .with_fields(vec![field])
    };
    let list = group(
        "list",
        Repetition::REPEATED,
        leaf("element", Repetition::REQUIRED)?,
    )
    .build()?;
    let outer = group(&column.name, Repetition::REQUIRED, Arc::new(list));
    outer
        .with_logical_type(Some(LogicalType::List))
        .build()
        .map(Arc::new)
}
