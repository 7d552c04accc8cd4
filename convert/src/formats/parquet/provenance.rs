//! A header file's metadata as JSON, which an export carries in its own.

use std::collections::BTreeMap;

use headcount_store::{Coverage, Fact, Metadata, Source};
use serde::{Deserialize, Serialize};

pub(crate) const KEY: &str = "headcount";

#[derive(Deserialize, Serialize)]
pub(crate) struct Provenance {
    facts: Vec<String>,
    other_headers: bool,
    set_cookie: bool,
    repeats: bool,
    sources: Vec<Named>,
    skipped: BTreeMap<String, u64>,
    losses: Vec<String>,
    first: Option<u64>,
}

#[derive(Deserialize, Serialize)]
struct Named {
    name: String,
    format: String,
    records: u64,
    digest: [u8; 16],
}

impl Provenance {
    pub(crate) fn of(metadata: Metadata) -> Self {
        let coverage = metadata.coverage;
        let facts = Fact::ALL.into_iter().filter(|fact| coverage.has(*fact));
        let named = |Source {
                         name,
                         format,
                         records,
                         digest,
                     }| Named {
            name,
            format,
            records,
            digest,
        };
        Self {
            facts: facts.map(|fact| fact.name().into()).collect(),
            other_headers: coverage.other_headers,
            set_cookie: coverage.set_cookie,
            repeats: coverage.repeats,
            sources: metadata.sources.into_iter().map(named).collect(),
            skipped: metadata.skipped,
            losses: metadata.losses,
            first: metadata.first,
        }
    }

    /// The metadata of a file with this many rows and these facts: some may have been removed.
    pub fn into_metadata(mut self, rows: i64, has_column: impl Fn(Fact) -> bool) -> Metadata {
        let facts = self
            .facts
            .iter()
            .filter_map(|name| Fact::named(name.as_bytes()));
        let mut coverage = Coverage::default().with(facts.filter(|fact| has_column(*fact)));
        coverage.other_headers = self.other_headers;
        coverage.set_cookie = self.set_cookie;
        coverage.repeats = self.repeats;
        let records = self.sources.iter().map(|source| i128::from(source.records));
        if records.sum::<i128>() != rows.into() {
            self.sources.clear();
        }
        let source = |Named {
                          name,
                          format,
                          records,
                          digest,
                      }| Source {
            name,
            format,
            records,
            digest,
        };
        Metadata {
            coverage,
            sources: self.sources.into_iter().map(source).collect(),
            skipped: self.skipped,
            losses: self.losses,
            first: self.first,
        }
    }
}
