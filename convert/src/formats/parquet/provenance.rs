//! A header file's metadata as JSON, which an export carries in its own.

use std::collections::{BTreeMap, BTreeSet};

use headcount_store::{
    Caveat, CookieEvidence, Coverage, Fact, FileList, Fingerprint, Metadata, Sample, Source,
};
use serde::{Deserialize, Serialize};

pub(crate) const KEY: &str = "headcount";
const MOST_WITH_HASHES: usize = 50_000;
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
    sources: Vec<StoredSource>,
    skipped: BTreeMap<String, u64>,
    #[serde(default)]
    caveats: BTreeMap<String, u64>,
    losses: Vec<String>,
    first: Option<u64>,
    #[serde(default, with = "FileListMembers")]
    not_captures: FileList,
    #[serde(default, with = "FileListMembers")]
    duplicates: FileList,
    #[serde(default, with = "SampleMembers")]
    sample: Sample,
}

#[derive(Deserialize, Serialize)]
struct StoredSource {
    name: String,
    format: String,
    records: u64,
    /// Only release 0.1.0 wrote it, in place of the members that follow.
    #[serde(default, skip_serializing)]
    digest: Option<[u8; 16]>,
    #[serde(default)]
    is_whole: bool,
    #[serde(default)]
    fingerprints: Vec<StoredFingerprint>,
}

#[derive(Deserialize, Serialize)]
struct StoredFingerprint(#[serde(with = "FingerprintMembers")] Fingerprint);

#[derive(Deserialize, Serialize)]
#[serde(remote = "Fingerprint")]
struct FingerprintMembers {
    opening: Vec<u64>,
    records: u64,
    digest: Option<[u8; 16]>,
    is_version_1: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "FileList")]
struct FileListMembers {
    count: u64,
    names: BTreeSet<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Sample")]
struct SampleMembers {
    lowest: Vec<u64>,
    edges: Vec<u64>,
}

impl Provenance {
    pub(crate) fn of(metadata: Metadata) -> Self {
        let coverage = metadata.coverage;
        let facts = Fact::ALL.into_iter().filter(|fact| coverage.has(*fact));
        let pooled = Fact::ALL.into_iter().filter(|fact| coverage.pools(*fact));
        let cookies = (coverage.cookies() != CookieEvidence::None).then_some(SET_COOKIE);
        let caveats = metadata.caveats.into_iter();
        let stored = |source: Source| StoredSource {
            name: source.name,
            format: source.format,
            records: source.records,
            digest: None,
            is_whole: source.is_whole,
            fingerprints: source
                .fingerprints
                .into_iter()
                .map(StoredFingerprint)
                .collect(),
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
            sources: metadata.sources.into_iter().map(stored).collect(),
            skipped: metadata.skipped,
            caveats: caveats
                .map(|(caveat, count)| (caveat.name().into(), count))
                .collect(),
            losses: metadata.losses,
            first: metadata.first,
            not_captures: metadata.not_captures,
            duplicates: metadata.duplicates,
            sample: metadata.sample,
        }
    }

    /// The hashes of very many sources would make a footer that is too long to read back. Without
    /// them, the sample of single responses still tells a copy.
    pub(crate) fn into_json(mut self) -> String {
        if self.sources.len() > MOST_WITH_HASHES {
            self.sample.edges.clear();
            self.sources
                .iter_mut()
                .for_each(|source| source.fingerprints.clear());
        }
        serde_json::to_string(&self).expect("its keys are strings")
    }

    /// The metadata of a file with this many rows and these facts: some may have been removed.
    pub fn into_metadata(self, rows: i64, has_column: impl Fn(Fact) -> bool) -> Metadata {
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
        let mut metadata = Metadata {
            coverage,
            sources: Vec::new(),
            skipped: self.skipped,
            caveats: caveats
                .filter_map(|(name, count)| Some((Caveat::named(&name)?, count)))
                .collect(),
            losses: self.losses,
            first: self.first,
            not_captures: self.not_captures,
            duplicates: self.duplicates,
            sample: self.sample,
        };
        let mut version_1 = Vec::new();
        for source in self.sources {
            match source.digest {
                Some(digest) => {
                    version_1.push((source.name, source.format, source.records, digest))
                }
                None => metadata.sources.push(Source {
                    name: source.name,
                    format: source.format,
                    records: source.records,
                    is_whole: source.is_whole,
                    fingerprints: source
                        .fingerprints
                        .into_iter()
                        .map(|stored| stored.0)
                        .collect(),
                }),
            }
        }
        if !version_1.is_empty() {
            metadata.set_version_1_sources(version_1.into_iter());
        }
        // The sources are listed as they were read, so a filter shows in the number of rows.
        let records = metadata
            .sources
            .iter()
            .map(|source| i128::from(source.records));
        if records.sum::<i128>() != rows.into() {
            for source in &mut metadata.sources {
                source.is_whole = false;
            }
        }
        metadata
    }
}

#[cfg(test)]
mod tests {
    use headcount_store::Fingerprinter;

    use super::*;

    #[test]
    fn very_many_sources_keep_their_names_and_lose_their_hashes() {
        for (sources, hashes) in [(MOST_WITH_HASHES, 1), (MOST_WITH_HASHES + 1, 0)] {
            let source = Source {
                name: "a.har".into(),
                records: 1,
                fingerprints: vec![Fingerprinter::default().finish(true)],
                ..Source::default()
            };
            let metadata = Metadata {
                sources: vec![source; sources],
                sample: Sample {
                    lowest: vec![1],
                    edges: vec![2],
                },
                ..Metadata::default()
            };
            let json = Provenance::of(metadata).into_json();
            let back: Provenance = serde_json::from_str(&json).unwrap();
            let back = back.into_metadata(sources as i64, |_| true);
            assert_eq!(back.sources.len(), sources);
            let last = &back.sources[sources - 1];
            assert_eq!((&*last.name, last.fingerprints.len()), ("a.har", hashes));
            assert_eq!(
                (back.sample.lowest, back.sample.edges.len()),
                (vec![1], hashes)
            );
        }
    }
}
