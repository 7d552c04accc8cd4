//! A Parquet file, which is either a BigQuery export or one of headcount's own.

use headcount_store::Coverage;

use super::bigquery;
use super::format::Format;
use super::parquet::{Table, exported, schema};
use super::sink::Sink;
use crate::error::Stop;
use crate::stream::Stream;

pub(super) const FORMAT: Format = Format {
    name: "Parquet",
    unit: "row",
    begins: |start| start.starts_with(schema::MAGIC),
    most: Coverage::everything,
    read,
};

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    let (file, progress) = stream.into_file()?;
    let table = Table::open(file, progress)?;
    match table.has(schema::HEADERS) && !table.has(bigquery::HEADERS) {
        true => exported::read(table, sink),
        false => bigquery::read_table(table, sink),
    }
}
