use bincode::{Decode, Encode};

use super::fingerprint::Fingerprint;

/// One file or run that records came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Source {
    /// The file's name, without its folder.
    pub name: String,
    /// The format, such as `dump`.
    pub format: String,
    /// The number of records that were kept of it.
    pub records: u64,
    /// Whether those are all of its records. A preview, a salvaged file and a filtered export are
    /// not whole.
    pub is_whole: bool,
    /// The identity of the capture. A filtered export has one for each capture that it drew on.
    pub fingerprints: Vec<Fingerprint>,
}

impl Source {
    /// A source that holds `records` of the records of `originals`, and does not know which.
    pub fn part_of(originals: Vec<Self>, name: String, format: String, records: u64) -> Self {
        let fingerprints = originals.into_iter().flat_map(|source| source.fingerprints);
        Self {
            name,
            format,
            records,
            is_whole: false,
            fingerprints: fingerprints.collect(),
        }
    }
}
