//! An export as Parquet.

use super::partition::{PLAIN_COLUMNS, Partition};
use super::row::{Row, RowReader};
use super::schema::{HEADERS, OPTIONAL, coverage, missing_column};
use super::summary::Summary;
use crate::error::Stop;
use crate::formats::parquet::{Column, Table};
use crate::formats::sink::{Captured, Sink};

pub(in crate::formats) fn read(mut table: Table, sink: &mut dyn Sink) -> Result<(), Stop> {
    let missing = |column| Stop::Damaged(missing_column(column));
    let url = table
        .select(&["url"])
        .present()
        .ok_or_else(|| missing("url"))?;
    let headers = table
        .select_headers(HEADERS)
        .ok_or_else(|| match table.has(HEADERS) {
            true => Stop::Refused(format!("`{HEADERS}` must be a list of `name` and `value`")),
            false => missing(HEADERS),
        })?;
    let [status, date, client, page, rank, main, kind] =
        PLAIN_COLUMNS.map(|name| table.select(&[name]));
    let summary = table.select_parsed("summary");
    // Tools that convert JSON Lines to Parquet make a structure of it.
    let members = Summary::MEMBERS.map(|member| table.select(&["summary", member]));
    let partition = Partition::of(sink.path(), |column| table.has(column));
    let has = OPTIONAL.map(|(column, _)| table.has(column) || partition.has(column));
    sink.captured(Captured::AtLeast(coverage(has)))?;

    let mut reader = RowReader::new(partition);
    table.read(sink, move |cells, parsed| {
        let text = |column: Column| cells.get(column).into_text();
        let parse = |text: &[u8]| Summary::parse(text).map(Summary::into_owned);
        let (own_text, own);
        let summary = match cells.parsed(summary, parse) {
            Some(known) => known.as_ref()?,
            None => {
                own_text = text(summary);
                own = match &*own_text {
                    b"" => Summary::from_members(members.map(|member| cells.get(member))),
                    text => Summary::parse(text)?,
                };
                &own
            }
        };
        let row = Row {
            url: &text(url),
            headers: cells.headers(headers),
            summary,
            status: &cells.get(status),
            date: &text(date),
            client: &text(client),
            page: &text(page),
            rank: &cells.get(rank),
            is_main_document: &cells.get(main),
            kind: &text(kind),
        };
        reader.add(row, parsed)
    })
}
