//! The input formats, and telling them apart by their content.

mod bigquery;
mod browser;
mod curl;
mod dump;
mod explorer;
mod facts;
mod format;
mod har;
mod header_file;
mod json;
pub(crate) mod openings;
pub(crate) mod parquet;
mod parquet_file;
mod partition;
mod rows;
mod scalar;
pub(crate) mod sink;

mod warc;

use std::path::Path;

use headcount_store::{HeaderFile, Metadata};

pub(crate) use self::format::Format;

/// In the order in which they are tried.
const FORMATS: [&Format; 9] = [
    &header_file::FORMAT,
    &parquet_file::FORMAT,
    &warc::FORMAT,
    &explorer::FORMAT,
    &har::FORMAT,
    &bigquery::JSON_LINES,
    &bigquery::JSON_ARRAY,
    &curl::FORMAT,
    &dump::FORMAT,
];

pub(crate) fn is_dump(format: &Format) -> bool {
    format.name == dump::FORMAT.name
}

pub(crate) fn is_json(format: &Format) -> bool {
    [
        har::FORMAT.name,
        bigquery::JSON_LINES.name,
        bigquery::JSON_ARRAY.name,
    ]
    .contains(&format.name)
}

/// The format that a file with these first bytes seems to have.
pub(crate) fn identify(start: &[u8]) -> Option<&'static Format> {
    FORMATS.into_iter().find(|format| (format.begins)(start))
}

/// The metadata of the header file or export at `path`, if it is a sound one.
pub(crate) fn stored_metadata(path: &Path) -> Option<Metadata> {
    let header_file = HeaderFile::open(path).map(|file| file.metadata().clone());
    header_file.ok().or_else(|| parquet::export_metadata(path))
}
