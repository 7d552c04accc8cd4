//! An export as Parquet.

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
        .ok_or_else(|| missing(HEADERS))?;
    let [status, date, client, page, rank, main, kind, summary] = [
        "status",
        "date",
        "client",
        "page",
        "rank",
        "is_main_document",
        "type",
        "summary",
    ]
    .map(|name| table.select(&[name]));
    // Tools that convert JSON Lines to Parquet make a structure of it.
    let members = Summary::MEMBERS.map(|member| table.select(&["summary", member]));
    sink.captured(Captured::AtLeast(coverage(
        OPTIONAL.map(|(column, _)| table.has(column)),
    )))?;

    let mut reader = RowReader::default();
    table.read(sink, move |cells, parsed| {
        let text = |column: Column| cells.get(column).into_text();
        let summary = text(summary);
        let summary = match &*summary {
            b"" => Summary::from_members(members.map(|member| cells.get(member))),
            text => Summary::parse(text)?,
        };
        let row = Row {
            url: &text(url),
            headers: cells.headers(headers),
            summary: &summary,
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
