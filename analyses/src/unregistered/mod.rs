//! Field names that IANA's registry lacks or has retired (RFC 9110 §16.3.1).

mod tables;
#[cfg(test)]
mod tests;

use headcount_fields::any_field::name::Kind;
use headcount_fields::headers::server::Product;
use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

/// The `unregistered` report.
#[derive(Clone, Copy, Debug)]
pub struct Unregistered;

impl Analyse for Unregistered {
    fn interesting(&self) -> Fields {
        Fields::all_names().and(["server"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let server = response.field("server").cached(product);
        for field in response.headers() {
            let Some(kind) = *field.cached(kind) else {
                continue;
            };
            tally.per_value(field, count_kind);
            let row = tally
                .count(tables::of_kind(kind), field.name())
                .sample(server);
            if let Kind::Misspelt(registered) | Kind::Scrambled(registered) = kind {
                row.label("meant", registered);
                tally
                    .count(tables::UNREGISTERED, field.name())
                    .sample(server);
            }
        }
    }

    fn title(&self) -> String {
        "Field names: unregistered, retired and misspelt".into()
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

fn kind(field: Field<'_>) -> Option<Kind> {
    Kind::of(field.name())
}

fn count_kind(field: Field<'_>, tally: &mut Tally) {
    if let Some(kind) = *field.cached(kind) {
        tally.count(tables::SUMMARY, tables::of_kind(kind).id());
        if let Kind::Misspelt(_) | Kind::Scrambled(_) = kind {
            tally.count(tables::SUMMARY, tables::UNREGISTERED.id());
        }
    }
}

fn product(field: Field<'_>) -> Option<Vec<u8>> {
    Some(Product::first(field.raw()?).name.into())
}
