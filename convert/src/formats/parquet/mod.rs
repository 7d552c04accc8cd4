//! Reading Parquet tables, and the layout of headcount's own.

mod cells;
pub(super) mod exported;
mod limits;
mod panics;
pub(crate) mod provenance;
pub(crate) mod schema;
mod table;

use std::fs::File;

use parquet::errors::ParquetError;

pub(super) use self::table::{Column, Table};
use crate::Options;
use crate::error::Stop;

/// Whether `headcount export` wrote this file.
pub(crate) fn is_export(file: File) -> bool {
    let table = Table::open(file, Options::default().progress);
    table.is_ok_and(|table| table.metadata(provenance::KEY).is_some())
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
