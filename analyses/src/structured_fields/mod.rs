//! How well the fields that servers send parse as Structured Fields (RFC 9651), and what they cost.

mod relaxations;
mod tables;
#[cfg(test)]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Part, Response, Syntax, Table, Tally};

use self::tables::WITH_FAILURE;
use crate::field_key;

/// The `structured-fields` report.
#[derive(Clone, Copy, Debug)]
pub struct StructuredFields;

impl Analyse for StructuredFields {
    fn interesting(&self) -> Fields {
        Fields::default()
    }

    fn analyse(&self, _: &Response, _: &mut Tally) {}

    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part::each_header(|_| Some(count_value))]
    }

    fn title(&self) -> String {
        "Structured Fields: what parses, and what would with a looser parser".into()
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
    let name = field.name();
    // A crawler that stores bodies decoded hides whether the server sent this field at all.
    if name == b"content-encoding" && field.is_truncated() && field.raw() == Some(b"") {
        return;
    }
    let on_the_wire = |value: &[u8]| (name.len() + ": ".len() + value.len() + "\r\n".len()) as u64;
    let bytes: u64 = field.lines().map(on_the_wire).sum();
    let syntax = field
        .structured_type()
        .map(|structured| (structured, field.syntax()));
    let is_valid = matches!(syntax, Some((_, Syntax::Valid)));
    tally.per_name(
        field,
        (bytes, is_valid),
        |name, (bytes, is_valid), tally| {
            tally.count(tables::FIELDS, name).sum(bytes);
            if is_valid {
                tally.count(tables::PRESENT, name);
                tally.count(tables::VALID, name);
            }
        },
    );
    let Some((structured, syntax)) = syntax else {
        return;
    };
    let outcome = match syntax {
        Syntax::Valid => return,
        Syntax::Invalid(_) => {
            let remedy = relaxations::remedy(field.raw().unwrap_or_default(), structured);
            tally.among(WITH_FAILURE);
            tally.count(tables::INVALID, name).sample(remedy);
            tally.count(tables::RELAXATIONS, remedy).sample(name);
            tally.count(
                tables::RELAXATIONS_BY_FIELD,
                field_key::about(field, remedy),
            );
            "invalid"
        }
        Syntax::Truncated => "truncated",
        Syntax::Empty | Syntax::Absent => "empty",
    };
    tally.count(tables::PRESENT, name).sample(outcome);
}
