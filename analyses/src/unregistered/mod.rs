//! Field names that IANA's registry lacks or has retired (RFC 9110 §16.3.1).

mod tables;
#[cfg(test)]
mod tests;

use headcount_fields::any_field::name::Kind;
use headcount_fields::headers::server::Product;
use headcount_runner::{Analyse, Field, Fields, Response, Table, TableDef, Tally};

/// The `unregistered` report.
#[derive(Clone, Copy, Debug)]
pub struct Unregistered;

impl Analyse for Unregistered {
    fn interesting(&self) -> Fields {
        Fields::names_where(|name| Kind::of(name).is_some()).and(["server"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let server = response.field("server").cached(product);
        let mut last_table = "";
        for field in response.headers() {
            let Some(kind) = *field.cached(kind) else {
                continue;
            };
            let mut count = |table: &'static TableDef| {
                // Most names of a response are of one kind, and once in the summary is enough.
                if std::mem::replace(&mut last_table, table.id()) != table.id() {
                    tally.count(tables::SUMMARY, table.id());
                }
                tally.count(table, field.name()).sample(server);
            };
            count(tables::of_kind(kind));
            if let Kind::Misspelt(registered) | Kind::Scrambled(registered) = kind {
                count(tables::UNREGISTERED);
                tally
                    .count(tables::of_kind(kind), field.name())
                    .label("meant", registered);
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

fn product(field: Field<'_>) -> Option<Vec<u8>> {
    Some(Product::first(field.raw()?).name.into())
}
