//! Writes records as Parquet, for any question that SQL can ask.

mod column;
mod row_group;
mod texts;

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnPath, SchemaDescriptor};

use self::column::Encoded;
use crate::chosen::skip_others;
use crate::formats::parquet::provenance::{self, Provenance};
use crate::formats::parquet::schema;
use crate::pipeline::{Feed, Group, read_groups};
use crate::summary::Summary;
use crate::{Choose, Column, Error, Inputs, Options};

/// Writes the chosen records to `out` as one Parquet file, which reads back as an input without
/// loss. The others are counted as skipped. `derived` gives the names and types of the columns that
/// `choose` adds.
pub fn export<W: Write + Send>(
    inputs: &Inputs,
    options: &Options,
    out: W,
    derived: &[Column],
    choose: Choose<'_>,
) -> Result<Summary, Error> {
    let failed = |error| Error::Output(io_error(error));
    let (schema, properties) = (schema::schema(derived), properties());
    let columns = SchemaDescriptor::new(Arc::clone(&schema));
    let mut writer =
        SerializedFileWriter::new(out, schema, Arc::clone(&properties)).map_err(failed)?;
    let encode = |feed: &mut Feed<'_>| {
        let batches = feed.all();
        let chosen = choose(batches)?;
        row_group::encode(
            chosen.records(batches),
            &chosen.columns,
            columns.columns(),
            &properties,
        )
        .map_err(io_error)
    };
    let mut rows = 0;
    let mut summary = read_groups(
        inputs,
        options,
        Group::HalfBlock,
        encode,
        |encoded: io::Result<_>| {
            rows += append(&mut writer, encoded?).map_err(io_error)?;
            Ok(())
        },
    )?;
    skip_others(&mut summary, rows);
    let provenance = Provenance::of(summary.metadata.clone()).into_json();
    writer.append_key_value_metadata(KeyValue::new(provenance::KEY.into(), provenance));
    writer.finish().map_err(failed)?;
    Ok(summary)
}

/// Gives the number of rows.
fn append<W: Write + Send>(
    writer: &mut SerializedFileWriter<W>,
    columns: Vec<Encoded>,
) -> Result<u64, ParquetError> {
    let rows = columns[0].1.rows_written;
    if rows > 0 {
        let mut group = writer.next_row_group()?;
        for (bytes, summary) in columns {
            group.append_column(&bytes, summary)?;
        }
        group.close()?;
    }
    Ok(rows)
}

/// Statistics only where a query can skip row groups by them, and no page index, which would be
/// held in memory until the end.
fn properties() -> WriterPropertiesPtr {
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    for column in ["status", "time", "rank"] {
        builder = builder
            .set_column_statistics_enabled(ColumnPath::from(column), EnabledStatistics::Chunk);
    }
    Arc::new(builder.build())
}

fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause
            .downcast()
            .map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}
