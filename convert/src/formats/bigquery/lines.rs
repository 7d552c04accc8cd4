//! An export as JSON Lines.

use headcount_store::Fact;
use memchr::memmem;
use serde::Deserialize;

use super::partition::Partition;
use super::row::{Row, RowReader};
use super::schema::{HEADERS, OPTIONAL, coverage, facts, missing_column};
use super::summary::{Summary, SummaryColumn};
use crate::error::Stop;
use crate::formats::format::Format;
use crate::formats::json::{self, Headers, LongStringsCut, Text};
use crate::formats::rows::RowFormat;
use crate::formats::scalar::Scalar;
use crate::formats::sink::{Captured, Parsed, Sink};
use crate::stream::{Stream, without_bom};

pub(in crate::formats) const FORMAT: Format = Format {
    name: "BigQuery JSON Lines",
    unit: "line",
    begins: |start| json::has_member(start, &TELLING_COLUMNS),
    most: || coverage([true; _]).with([Fact::Time]),
    read,
};

/// A huge column can hide all that follow it from recognition.
const TELLING_COLUMNS: [&str; 7] = [
    "url",
    HEADERS,
    "RESPONSE_HEADERS",
    "page",
    "summary",
    "payload",
    "response_body",
];
pub(super) const REQUIRED: [&str; 2] = ["url", HEADERS];

/// Announces what the file captured, and gives the reader for its rows. Nulls are left out, so a
/// column that this shard never shows may still be in the export.
pub(super) fn begin(sink: &mut dyn Sink) -> Result<RowReader, Stop> {
    let partition = Partition::of(sink.path(), |_| false);
    let known = coverage(OPTIONAL.map(|(column, _)| partition.has(column)));
    sink.captured(Captured::AtLeast(known.pooling(facts([true; _]))))?;
    Ok(RowReader::new(partition))
}

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    let reader = begin(sink)?;
    let start_has = REQUIRED.map(|column| names(stream.start(), column));
    sink.read_rows(LongStringsCut::new(stream), Lines { start_has, reader })
}

pub(super) fn names(json: &[u8], column: &str) -> bool {
    let quoted = format!("\"{column}\"");
    let has = |name: &str| memmem::find(json, name.as_bytes()).is_some();
    has(&quoted) || has(&quoted.to_ascii_uppercase())
}

#[derive(Clone)]
struct Lines {
    /// Which of the required columns the file's first rows have.
    start_has: [bool; 2],
    reader: RowReader,
}

impl RowFormat for Lines {
    const MAX_ROW: usize = json::MAX_ITEM_BYTES;

    fn whole_rows(bytes: &[u8]) -> Option<usize> {
        memchr::memrchr(b'\n', bytes).map(|newline| newline + 1)
    }

    fn parse(&self, chunk: &[u8], parsed: &mut Parsed) {
        // Nulls are left out, so a column is missing only if no row near or at the start has it.
        let mut required = REQUIRED.into_iter().zip(self.start_has);
        let missing = required.find(|&(column, seen)| !seen && !names(chunk, column));
        let mut reader = self.reader.clone();
        let mut has = [false; _];
        parsed.batch.reserve(chunk.len().min(1 << 20));
        let mut rest = chunk;
        while !rest.is_empty() {
            let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
            let text = without_bom(&rest[..length]).trim_ascii();
            rest = &rest[length..];
            if !text.is_empty() {
                let added = json::parse(text).and_then(|line: Line<'_>| match missing {
                    Some((column, _)) => Err(missing_column(column)),
                    None => {
                        line.note_columns(&mut has);
                        line.add(&mut reader, parsed)
                    }
                });
                added.unwrap_or_else(|cause| parsed.damaged(cause));
            }
            parsed.rows += 1;
        }
        parsed.observed = parsed.observed.or(coverage(has));
    }
}

/// Some tools write names in capitals. An optional column is also known with capital initials, since
/// nothing would show that it was missed.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a row, as one object")]
pub(super) struct Line<'a> {
    #[serde(borrow, alias = "URL")]
    url: Text<'a>,
    #[serde(borrow, alias = "RESPONSE_HEADERS")]
    response_headers: Headers<'a>,
    #[serde(borrow, alias = "SUMMARY", alias = "Summary")]
    summary: SummaryColumn<'a>,
    #[serde(borrow, alias = "STATUS", alias = "Status")]
    status: Scalar<'a>,
    #[serde(borrow, alias = "DATE", alias = "Date")]
    date: Text<'a>,
    #[serde(borrow, alias = "CLIENT", alias = "Client")]
    client: Text<'a>,
    #[serde(borrow, alias = "PAGE", alias = "Page")]
    page: Text<'a>,
    #[serde(borrow, alias = "RANK", alias = "Rank")]
    rank: Scalar<'a>,
    #[serde(borrow, alias = "IS_MAIN_DOCUMENT", alias = "Is_Main_Document")]
    is_main_document: Scalar<'a>,
    #[serde(borrow, rename = "type", alias = "TYPE", alias = "Type")]
    kind: Text<'a>,
}

impl Line<'_> {
    pub fn note_columns(&self, has: &mut [bool; OPTIONAL.len()]) {
        let own = [
            !matches!(self.summary, SummaryColumn::Absent),
            !self.status.is_null(),
            !self.page.0.is_empty(),
            !self.is_main_document.is_null(),
            !self.rank.is_null(),
            !self.client.0.is_empty(),
        ];
        *has = std::array::from_fn(|column| has[column] || own[column]);
    }

    pub fn add(&self, reader: &mut RowReader, parsed: &mut Parsed) -> Result<(), String> {
        let text;
        let summary = match &self.summary {
            SummaryColumn::Absent => &Summary::default(),
            SummaryColumn::Object(summary) => summary,
            SummaryColumn::Text(scalar) => {
                text = scalar.text();
                &Summary::parse(&text)?
            }
        };
        let row = Row {
            url: &self.url.0,
            headers: self.response_headers.iter(),
            summary,
            status: &self.status,
            date: &self.date.0,
            client: &self.client.0,
            page: &self.page.0,
            rank: &self.rank,
            is_main_document: &self.is_main_document,
            kind: &self.kind.0,
        };
        reader.add(row, parsed)
    }
}
