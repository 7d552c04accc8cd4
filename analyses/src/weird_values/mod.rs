//! Field values that break their grammar, and the ways in which they do.

mod causes;
mod tables;
#[cfg(test)]
mod tests;

use headcount_fields::any_field::bytes;
use headcount_fields::any_field::repeats::is_singleton;
use headcount_fields::{Header, Place};
use headcount_runner::{Analyse, Field, Fields, Part, Response, Syntax, Table, Tally};

use self::tables::{VALIDATED, WITH_ERROR};
use crate::field_key;

/// The `weird-values` report.
#[derive(Clone, Copy, Debug)]
pub struct WeirdValues;

impl Analyse for WeirdValues {
    fn interesting(&self) -> Fields {
        Fields::default()
    }

    fn analyse(&self, _: &Response, _: &mut Tally) {}

    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part::each_header(|name| Some(counter_of(name))).and_each_name(count_name)]
    }

    fn title(&self) -> String {
        "Weird values: parse errors, repeats, stray bytes, dates and entity tags".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn revision(&self) -> u32 {
        3
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }
}

/// What to count for each value of the header with this name.
fn counter_of(name: &[u8]) -> impl Fn(Field<'_>, &mut Tally) + use<> {
    let validated = validated(name).zip(Header::named(name));
    move |field, tally| {
        let Some(value) = field.raw().filter(|_| !field.is_truncated()) else {
            return;
        };
        // Nearly every value is one ordinary line, which is then all of it.
        if !bytes::is_ordinary(value) || field.lines().next().map(<[u8]>::len) != Some(value.len())
        {
            count_bytes(field, tally);
            count_lines(field, tally);
        }
        count_parse_error(field, value, tally);
        if let Some(([table, ..], header)) = validated {
            for fault in header.check([value]) {
                tally.count(table, fault.finding.fault()).sample(value);
            }
        }
    }
}

fn count_name(name: &[u8], tally: &mut Tally) {
    if let Some([_, _, population]) = validated(name) {
        tally.among(population);
    }
}

fn validated(name: &[u8]) -> Option<[&'static str; 3]> {
    VALIDATED
        .into_iter()
        .find(|[own, ..]| own.as_bytes() == name)
}

fn count_bytes(field: Field<'_>, tally: &mut Tally) {
    let name = field.name();
    for fault in bytes::check(field.lines()) {
        if fault.finding == bytes::NON_ASCII {
            let encoding = field.text().map_or("not UTF-8", |_| "UTF-8");
            tally.count(tables::NON_ASCII, name).sample(encoding);
        } else if fault.finding == bytes::EMPTY {
            tally.count(tables::EMPTY, name);
        } else if fault.finding == bytes::CONTROL_CHARACTER {
            let byte = |place: Place| field.lines().nth(place.line)?.get(place.bytes.start);
            let first = fault.place(field.lines()).and_then(byte);
            tally
                .count(tables::CONTROL, name)
                .sample(first.map(|first| format!("0x{first:02X}")));
        }
    }
}

fn count_lines(field: Field<'_>, tally: &mut Tally) {
    let mut lines = field.lines().peekable();
    let first = lines.next();
    if lines.peek().is_some() && is_singleton(field.name()) {
        let differs = lines.any(|line| Some(line) != first);
        let kind = if differs { "different" } else { "identical" };
        tally.count(tables::REPEATED, field_key::about(field, kind));
    }
}

fn count_parse_error(field: Field<'_>, value: &[u8], tally: &mut Tally) {
    let Some(structured) = field.structured_type() else {
        return;
    };
    let Syntax::Invalid(error) = field.syntax() else {
        return;
    };
    let cause = causes::of(value, structured, &error);
    if !is_beyond_structured_fields(field, cause) {
        tally.among(WITH_ERROR);
        tally.count(tables::CAUSES, cause).sample(field.name());
        tally
            .count(tables::PARSE_ERRORS, field_key::about(field, cause))
            .sample(value);
    }
}

/// Whether the value is legal by its own grammar, and no tidying would make it a Structured Field
/// of the same meaning. A date in Retry-After is such a value, and so is `h3-Q050` in Alt-Svc, whose
/// protocol names are case-sensitive.
fn is_beyond_structured_fields(field: Field<'_>, cause: &str) -> bool {
    let is_untidy = match cause {
        "upper-case-key" => field.name() != b"alt-svc",
        "space-before-semicolon" | "empty-parameter" | "empty-member" => true,
        _ => false,
    };
    let is_legal =
        |header: &Header| header.retired.is_none() && header.check(field.lines()).is_empty();
    !is_untidy && Header::named(field.name()).is_some_and(is_legal)
}
