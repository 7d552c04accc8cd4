//! Metadata as release 0.1.0 stored it, in header files and in exports.

use std::collections::BTreeMap;

use bincode::{Decode, Encode};

use crate::{Coverage, Fingerprint, Metadata, Source};

#[derive(Debug, Encode, Decode)]
pub(crate) struct MetadataV1 {
    coverage: Coverage,
    sources: Vec<SourceV1>,
    skipped: BTreeMap<String, u64>,
    losses: Vec<String>,
    first: Option<u64>,
}

#[derive(Debug, Encode, Decode)]
struct SourceV1 {
    name: String,
    format: String,
    records: u64,
    digest: [u8; 16],
}

impl From<MetadataV1> for Metadata {
    fn from(old: MetadataV1) -> Self {
        let mut metadata = Self {
            coverage: old.coverage,
            skipped: old.skipped,
            losses: old.losses,
            first: old.first,
            ..Self::default()
        };
        let sources = old.sources.into_iter();
        metadata.set_version_1_sources(
            sources.map(|source| (source.name, source.format, source.records, source.digest)),
        );
        metadata
    }
}

impl Metadata {
    /// Sets the sources from their names, formats, records and digests. Version 1 does not say
    /// which are whole, so that is inferred from `losses` and `first`, which must be set already.
    pub fn set_version_1_sources(
        &mut self,
        sources: impl ExactSizeIterator<Item = (String, String, u64, [u8; 16])>,
    ) {
        let salvaged = self.losses.iter().filter_map(|loss| loss.split_once(": "));
        let salvaged: foldhash::HashSet<_> = salvaged.map(|(name, _)| name).collect();
        let cut = self.first.map(|_| sources.len());
        let upgrade = |(number, (name, format, records, digest)): (_, (String, _, _, _))| {
            let is_whole = cut != Some(number) && !salvaged.contains(&*name);
            let fingerprint = Fingerprint {
                opening: Vec::new(),
                records,
                digest: is_whole.then_some(digest),
                is_version_1: true,
            };
            Source {
                name,
                format,
                records,
                is_whole,
                fingerprints: vec![fingerprint],
            }
        };
        self.sources = (1..).zip(sources).map(upgrade).collect();
    }
}
