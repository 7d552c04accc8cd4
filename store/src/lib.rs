//! The record, which is one HTTP response's head, and the header file that stores records by
//! column. It also holds the rules that all sources share: HTTP heads, origins and redaction.
//!
//! ```
//! use headcount_store::{Batch, Coverage, EncodedBlock, HeaderFile, Metadata, Writer};
//!
//! let mut batch = Batch::default();
//! if let Some(mut record) = batch.start(b"https://a.example/", Some(200)) {
//!     record.header(b"Cache-Control", b"max-age=60");
//!     record.finish()?;
//! }
//!
//! let mut writer = Writer::new(tempfile::tempfile()?)?;
//! writer.append(&EncodedBlock::new(&[batch]))?;
//! let written = writer.finish(Metadata::new(Coverage::everything()))?;
//!
//! let file = HeaderFile::new(written)?;
//! assert_eq!(file.records(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod caveat;
mod coverage;
mod dictionary;
mod error;
mod file;
pub mod gzip;
mod head;
mod huge_pages;
mod memo;
mod metadata;
mod output;
mod panics;
mod prefetch;
mod progress;
mod record;
pub mod skipped;
mod spool;
pub mod varint;

pub use caveat::Caveat;
pub use coverage::Coverage;
pub use dictionary::{Dictionary, ValueHash, is_same};
pub use error::{Damage, Error};
pub use file::{
    Block, BlockEncoder, Cell, Codes, EncodedBlock, Entity, EntityCodes, EntityColumn,
    FORMAT_VERSION, HeaderFile, Irregular, MAGIC, MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS, NameCursor,
    NameTable, Numbered, Numbering, Runs, SCHEME, Shapes, Values, Writer, digest,
};
pub use head::{FieldLine, StatusLine, field_lines, head_length, status_code, trim_blanks};
pub use huge_pages::prefer_huge_pages;
pub use memo::Memo;
pub use metadata::{
    FileList, Fingerprint, Fingerprinter, Metadata, OPENING_RECORDS, Overlap, Sample, Sampler,
    Source, SourceSet, Verdict, find_duplicates,
};
pub use output::{Output, OutputError, Replace, discard_unfinished_outputs};
pub use panics::{catch_panic, hide_caught_panics};
pub use prefetch::prefetch;
pub use progress::{NoProgress, Progress, Unit};
pub use record::{
    Batch, CommonName, CookieEvidence, DUMP_HEADERS, Fact, Line, MAX_RECORD_BYTES, Origin, Record,
    RecordBuilder, RecordTooLarge, is_token, kind_of_mime, mime_essence, normal_version,
};
pub use spool::{Chunk, Spool};
