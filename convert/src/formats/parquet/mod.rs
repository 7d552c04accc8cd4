//! Reading Parquet tables, and the layout of headcount's own.

mod cells;
mod compression;
mod decoder;
mod dictionary;
pub(super) mod exported;
mod limits;
mod page;
mod panics;
mod prefetch;
pub(crate) mod provenance;
mod row;
mod runs;
pub(crate) mod schema;
mod table;
mod values;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use headcount_store::Metadata;
use parquet::errors::ParquetError;

pub(super) use self::row::Column;
pub(super) use self::table::Table;
use crate::Options;
use crate::error::Stop;

/// The metadata of the file at `path`, if `headcount export` wrote it.
pub(crate) fn export_metadata(path: &Path) -> Option<Metadata> {
    let (mut file, mut magic) = (File::open(path).ok()?, [0; schema::MAGIC.len()]);
    file.read_exact(&mut magic)
        .ok()
        .filter(|()| magic == schema::MAGIC)?;
    let table = Table::open(file, Options::default().progress).ok()?;
    exported::metadata(&table, &path.to_string_lossy()).ok()?
}

impl From<ParquetError> for Stop {
    fn from(error: ParquetError) -> Self {
        let cause = match error {
            ParquetError::External(cause) => match cause.downcast::<std::io::Error>() {
                Ok(error) => return (*error).into(),
                Err(other) => other.to_string(),
            },
            ParquetError::General(cause) if cause.starts_with("Disabled feature") => {
                return Self::Refused(
                    "the Parquet file's compression is not supported; write it with snappy, gzip \
                     or zstd"
                        .into(),
                );
            }
            ParquetError::General(cause) | ParquetError::EOF(cause) => cause,
            other => other.to_string(),
        };
        Self::Damaged(format!("the Parquet data cannot be read ({cause})"))
    }
}
