//! Field names that IANA's registry lacks or has retired (RFC 9110 §16.3.1).

mod lookalikes;
mod registry;
mod tables;
#[cfg(test)]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Response, Table, TableDef, Tally, is_token};

use crate::delivery::server;

/// The `unregistered` report.
#[derive(Clone, Copy, Debug)]
pub struct Unregistered;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Permanent,
    Provisional,
    Deprecated,
    Obsoleted,
}

/// What is remarkable about a name.
enum Kind {
    Deprecated,
    Obsoleted,
    Invalid,
    Unregistered,
    Misspelt(&'static str),
    Scrambled(&'static str),
}

impl Analyse for Unregistered {
    fn interesting(&self) -> Fields {
        Fields::all_names().and(["server"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let server = response.field("server").cached(product);
        for field in response.headers() {
            let Some(kind) = field.cached(Kind::of) else {
                continue;
            };
            tally.per_value(field, count_kind);
            let row = tally.count(kind.table(), field.name()).sample(server);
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
        2
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }
}

impl Kind {
    fn of(field: Field<'_>) -> Option<Self> {
        let name = field.name();
        let found = registry::FIELDS.binary_search_by_key(&name, |(known, _)| known.as_bytes());
        match found.map(|index| registry::FIELDS[index].1) {
            Ok(Status::Permanent | Status::Provisional) => None,
            Ok(Status::Deprecated) => Some(Self::Deprecated),
            Ok(Status::Obsoleted) => Some(Self::Obsoleted),
            Err(_) if !is_token(name) => Some(Self::Invalid),
            Err(_) => (lookalikes::scrambled(name).map(Self::Scrambled))
                .or_else(|| lookalikes::misspelt(name).map(Self::Misspelt))
                .or(Some(Self::Unregistered)),
        }
    }

    fn table(&self) -> &'static TableDef {
        match self {
            Self::Deprecated => tables::DEPRECATED,
            Self::Obsoleted => tables::OBSOLETED,
            Self::Invalid => tables::INVALID,
            Self::Unregistered => tables::UNREGISTERED,
            Self::Misspelt(_) => tables::MISSPELT,
            Self::Scrambled(_) => tables::SCRAMBLED,
        }
    }
}

fn count_kind(field: Field<'_>, tally: &mut Tally) {
    if let Some(kind) = field.cached(Kind::of) {
        tally.count(tables::SUMMARY, kind.table().id());
        if let Kind::Misspelt(_) | Kind::Scrambled(_) = kind {
            tally.count(tables::SUMMARY, Kind::Unregistered.table().id());
        }
    }
}

fn product(field: Field<'_>) -> Option<Vec<u8>> {
    let (name, _) = server::product(field.raw()?);
    Some(name)
}
