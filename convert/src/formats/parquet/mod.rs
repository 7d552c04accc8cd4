//! Parquet, which is either a BigQuery export or one of headcount's own.

mod cells;
mod exported;
mod limits;
mod panics;
mod table;

use std::fs::File;

use headcount_store::Coverage;
use parquet::errors::ParquetError;

pub(super) use self::table::{Column, Table};
use super::{Format, bigquery};
use crate::Progress;
use crate::error::Stop;
use crate::export::{provenance, schema};
use crate::pipeline::Sink;
use crate::stream::Stream;

pub(super) const FORMAT: Format = Format {
    name: "Parquet",
    unit: "row",
    begins: |start| start.starts_with(schema::MAGIC),
    most: Coverage::everything,
    read,
};

fn read(stream: Stream, sink: &mut Sink) -> Result<(), Stop> {
    let (file, progress) = stream.into_file()?;
    let table = Table::open(file, progress)?;
    match table.has(schema::HEADERS) {
        true => exported::read(table, sink),
        false => bigquery::read_table(table, sink),
    }
}

/// Whether `headcount export` wrote this file.
pub(crate) fn is_export(file: File) -> bool {
    let table = Table::open(file, Progress::default());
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
