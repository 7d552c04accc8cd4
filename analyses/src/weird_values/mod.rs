//! Field values that break their grammar, and the ways in which they do.

mod causes;
mod tables;
#[cfg(test)]
mod tests;
mod validators;

use headcount_runner::{Analyse, Field, Fields, Response, StructuredType, Syntax, Table, Tally};

use self::tables::WITH_ERROR;
use crate::field_key;
use headcount_fields::syntax::HttpDate;

/// The `weird-values` report.
#[derive(Clone, Copy, Debug)]
pub struct WeirdValues;

impl Analyse for WeirdValues {
    fn interesting(&self) -> Fields {
        Fields::all()
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        for field in response.headers() {
            tally.per_value(field, count_value);
        }
    }

    fn title(&self) -> String {
        "Weird values: parse errors, repeats, stray bytes, dates and entity tags".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn revision(&self) -> u32 {
        2
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }
}

fn count_value(field: Field<'_>, tally: &mut Tally) {
    let Some(value) = field.raw().filter(|_| !field.is_truncated()) else {
        return;
    };
    count_bytes(field, value, tally);
    count_lines(field, tally);
    count_parse_error(field, value, tally);
    validators::count(field.name(), value, tally);
}

fn count_bytes(field: Field<'_>, value: &[u8], tally: &mut Tally) {
    // Without an early exit, this is done many bytes at a time.
    let is_unusual = |found, byte: &u8| found | !(b' '..=b'~').contains(byte);
    if !value.iter().fold(false, is_unusual) {
        return;
    }
    let name = field.name();
    if !value.is_ascii() {
        let encoding = field.text().map_or("not UTF-8", |_| "UTF-8");
        tally.count(tables::NON_ASCII, name).sample(encoding);
    }
    let is_control = |byte: &&u8| byte.is_ascii_control() && **byte != b'\t';
    if let Some(first) = field.lines().flatten().find(is_control) {
        tally
            .count(tables::CONTROL, name)
            .sample(format!("0x{first:02X}"));
    }
}

fn count_lines(field: Field<'_>, tally: &mut Tally) {
    let mut lines = field.lines();
    let first = lines.next().unwrap_or_default();
    let (mut is_repeated, mut differs, mut has_empty) = (false, false, first.is_empty());
    for line in lines {
        is_repeated = true;
        differs |= line != first;
        has_empty |= line.is_empty();
    }
    if has_empty {
        tally.count(tables::EMPTY, field.name());
    }
    if is_repeated && is_singleton(field) {
        let kind = if differs { "different" } else { "identical" };
        tally.count(tables::REPEATED, field_key::about(field, kind));
    }
}

fn count_parse_error(field: Field<'_>, value: &[u8], tally: &mut Tally) {
    if let Some(structured) = field.structured_type()
        && let Syntax::Invalid(error) = field.syntax()
        && !(field.name() == b"retry-after" && HttpDate::parse(value).is_some())
    {
        let cause = causes::of(value, structured, &error);
        tally.among(WITH_ERROR);
        tally.count(tables::CAUSES, cause).sample(field.name());
        tally
            .count(tables::PARSE_ERRORS, field_key::about(field, cause))
            .sample(value);
    }
}

/// Whether the field's grammar is not a list, so that it may have only one line (RFC 9110 §5.3).
fn is_singleton(field: Field<'_>) -> bool {
    const NOT_ITEMS: &str = "content-disposition content-length content-location content-md5 \
        content-range date etag expires last-modified location memento-datetime mime-version \
        refresh sec-websocket-accept sec-websocket-protocol server strict-transport-security sunset";
    // A server may list the versions that it supports (RFC 6455 §4.4).
    let is_item = field.structured_type() == Some(StructuredType::Item);
    is_item && field.name() != b"sec-websocket-version"
        || NOT_ITEMS
            .split(' ')
            .any(|name| name.as_bytes() == field.name())
}
