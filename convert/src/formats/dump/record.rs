//! From a row's cells to a record.

use headcount_store::{Batch, DUMP_HEADERS, Fact};

use super::cells::Cells;
use super::other_headers;

const PAGE: usize = 1;
const TIME: usize = 2;
const METHOD: usize = 4;
const URL: usize = 5;
const FIRST_HTML: usize = 9;
const STATUS: usize = 15;
const VERSION: usize = 16;
const BODY_SIZE: usize = 18;
const MIME_TYPE: usize = 22;
const OTHER_HEADERS: usize = 23;
const NAMED_HEADERS: usize = 34;
const CDN: usize = 55;
const CRAWL: usize = 57;
const TYPE: usize = 58;

const WIDTHS: [usize; 4] = [55, 56, 57, 61];
/// A named header's cell was cut at this length, so one of this length may have been longer.
const CUT_AT: usize = 255;

pub(super) fn has_cdn(cells: &Cells<'_>) -> bool {
    cells.len() > CDN
}

/// Names the dump that a first row comes from, if it is not the one that we read.
pub(super) fn other_layout(cells: &Cells<'_>) -> Option<&'static str> {
    let is_url = |column| cells.raw(column).starts_with(b"http");
    if number(cells.raw(TIME)).is_none() && !is_url(URL) && (4..12).any(is_url) {
        Some(
            "this is the HTTP Archive's pages dump, which has no headers; use the requests dump \
             of the same crawl",
        )
    } else if is_url(URL) && (45..WIDTHS[0]).contains(&cells.len()) {
        Some(
            "row 1 has fewer than 55 columns, as in dumps from before December 2012, which have \
             another layout; use a later dump",
        )
    } else {
        None
    }
}

pub(super) struct RowReader {
    other_headers: bool,
    buffer: Vec<u8>,
}

impl RowReader {
    pub fn new(other_headers: bool) -> Self {
        let buffer = Vec::new();
        Self {
            other_headers,
            buffer,
        }
    }

    pub fn add(&mut self, cells: &Cells<'_>, batch: &mut Batch) -> Result<(), String> {
        if !WIDTHS.contains(&cells.len()) {
            return Err(format!(
                "the row has {} columns, and a requests dump has 55, 56, 57 or 61",
                cells.len()
            ));
        }
        let buffer = &mut self.buffer;
        let raw = |column| cells.raw(column);
        let status = match raw(STATUS) {
            b"" => 0,
            text => number(text).ok_or("the status (column 15) is not a number")?,
        };
        let Some(mut record) =
            batch.start(cells.value(URL, buffer).unwrap_or_default(), Some(status))
        else {
            return Ok(());
        };
        for (fact, column) in [(Fact::Time, TIME), (Fact::Bytes, BODY_SIZE)] {
            if raw(column).iter().all(u8::is_ascii_digit) {
                record.fact(fact, raw(column));
            }
        }
        for (fact, column) in [(Fact::Method, METHOD), (Fact::Cdn, CDN), (Fact::Type, TYPE)] {
            record.fact(fact, cells.value(column, buffer).unwrap_or_default());
        }
        record.type_from_mime(raw(MIME_TYPE));
        record.version(cells.value(VERSION, buffer).unwrap_or_default());
        record.main(raw(FIRST_HTML) == b"1");
        record.fact(Fact::Page, page_key(raw(CRAWL), raw(PAGE), buffer));

        for index in 0..DUMP_HEADERS.len() {
            if let Some(value) = cells.value(NAMED_HEADERS + index, buffer) {
                record.dump_header(index, value, value.len() >= CUT_AT);
            }
        }
        if self.other_headers {
            other_headers::lines(cells.value(OTHER_HEADERS, buffer).unwrap_or_default())
                .for_each(|line| record.line(line));
        }
        record.finish().map_err(|error| error.to_string())
    }
}

fn page_key<'a>(crawl: &[u8], page: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if crawl.is_empty() {
        return page;
    }
    buffer.clear();
    buffer.extend_from_slice(crawl);
    buffer.push(b'/');
    buffer.extend_from_slice(page);
    buffer
}

fn number(cell: &[u8]) -> Option<i64> {
    str::from_utf8(cell).ok()?.parse().ok()
}
