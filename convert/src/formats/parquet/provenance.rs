//! A header file's metadata as JSON, which an export carries in its own.

use std::collections::BTreeMap;

use headcount_store::{Caveat, CookieEvidence, Coverage, Fact, Metadata, Source};
use serde::{Deserialize, Serialize};

pub(crate) const KEY: &str = "headcount";
const SET_COOKIE: &str = "set-cookie";

#[derive(Deserialize, Serialize)]
pub(crate) struct Provenance {
    facts: Vec<String>,
    /// Pooled facts, and `set-cookie` if it is pooled.
    #[serde(default)]
    pooled: Vec<String>,
    other_headers: bool,
    set_cookie: bool,
    repeats: bool,
    sources: Vec<Named>,
    skipped: BTreeMap<String, u64>,
    #[serde(default)]
    caveats: BTreeMap<String, u64>,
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
        let pooled = Fact::ALL.into_iter().filter(|fact| coverage.pools(*fact));
        let cookies = (coverage.cookies() != CookieEvidence::None).then_some(SET_COOKIE);
        let caveats = metadata.caveats.into_iter();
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
            pooled: pooled
                .map(Fact::name)
                .chain(cookies)
                .map(String::from)
                .collect(),
            other_headers: coverage.other_headers,
            set_cookie: coverage.set_cookie,
            repeats: coverage.repeats,
            sources: metadata.sources.into_iter().map(named).collect(),
            skipped: metadata.skipped,
            caveats: caveats
                .map(|(caveat, count)| (caveat.name().into(), count))
                .collect(),
            losses: metadata.losses,
            first: metadata.first,
        }
    }

    /// The metadata of a file with this many rows and these facts: some may have been removed.
    pub fn into_metadata(mut self, rows: i64, has_column: impl Fn(Fact) -> bool) -> Metadata {
        let facts = |names: &[String]| {
            let facts = names.iter().filter_map(|name| Fact::named(name.as_bytes()));
            Vec::from_iter(facts.filter(|fact| has_column(*fact)))
        };
        let mut coverage = Coverage::all_headers()
            .with(facts(&self.facts))
            .pooling(facts(&self.pooled));
        if self.pooled.iter().any(|name| name == SET_COOKIE) {
            // Whether they were shown or removed is in `set_cookie`.
            coverage = coverage.with_cookies(CookieEvidence::Shown);
        }
        let caveats = self.caveats.into_iter();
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
            caveats: caveats
                .filter_map(|(name, count)| Some((Caveat::named(&name)?, count)))
                .collect(),
            losses: self.losses,
            first: self.first,
        }
    }
}
