//! Records as CSV, with or without a header row.

use headcount_report::defuse;
use url::Url;

use super::config::{Config, Format};
use super::record::{HeadRows, Record, name_taken};
use crate::engine::{Response, URL_LIMIT, parse_url, url_fault};
use crate::error::Error;
use crate::input::{Cells, Lines, SEPARATORS, Splitter, quoted};

/// How many rows of titles may stand above the header row.
const TITLE_ROWS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct CsvWriter {
    delimiter: u8,
    with_status: bool,
    raw: bool,
}

impl CsvWriter {
    pub fn new(config: &Config) -> Self {
        Self {
            delimiter: config.delimiter,
            with_status: config.status_field.is_some(),
            raw: config.raw,
        }
    }

    /// Ends a row with the body, and tells whether that had to be guarded against formulas.
    pub fn finish(self, out: &mut Vec<u8>, response: &Response) -> bool {
        let (mut body, mut is_guarded) = (&response.body[..], false);
        let mut defused = String::new();
        if !self.raw {
            let text = response.text();
            defuse(&text, &mut defused);
            (body, is_guarded) = (defused.as_bytes(), defused.len() > text.len());
        }
        let mut digits = itoa::Buffer::new();
        let status = self
            .with_status
            .then(|| digits.format(response.head.status).as_bytes());
        self.cells(out, [body].into_iter().chain(status));
        end_row(out);
        is_guarded
    }

    /// Appends cells, each with a delimiter after it.
    fn cells<'a>(self, out: &mut Vec<u8>, cells: impl Iterator<Item = &'a [u8]>) {
        for cell in cells {
            if memchr::memchr3(self.delimiter, b'"', b'\n', cell).is_none()
                && !cell.contains(&b'\r')
            {
                out.extend_from_slice(cell);
            } else {
                out.push(b'"');
                // Each quote ends one piece and begins the next, which doubles it.
                let mut start = 0;
                for quote in memchr::memchr_iter(b'"', cell) {
                    out.extend_from_slice(&cell[start..=quote]);
                    start = quote;
                }
                out.extend_from_slice(&cell[start..]);
                out.push(b'"');
            }
            out.push(self.delimiter);
        }
    }

    /// A row of `width` cells as a line of input, and as the start of an output row.
    fn copy(self, cells: &Cells, width: usize, left_out: Option<usize>) -> (Vec<u8>, Vec<u8>) {
        let write = |left_out: Option<usize>| {
            let mut out = Vec::with_capacity(128);
            self.cells(
                &mut out,
                (0..width)
                    .filter(|&index| Some(index) != left_out)
                    .map(|index| cells.get(index)),
            );
            out
        };
        let mut original = write(None);
        let start = if left_out.is_some() {
            write(left_out)
        } else {
            original.clone()
        };
        end_row(&mut original);
        (original, start)
    }
}

/// Turns the last delimiter into the line's end.
fn end_row(row: &mut Vec<u8>) {
    row.pop();
    // A row of one empty cell must not read as a blank line.
    if row.is_empty() {
        row.extend_from_slice(b"\"\"");
    }
    row.push(b'\n');
}

pub(super) struct CsvReader {
    splitter: Splitter,
    writer: CsvWriter,
    /// The URL's column. A negative one counts from the end of each row.
    column: isize,
    /// The number of columns, if a header row sets it.
    width: Option<usize>,
    repeat_request: bool,
}

impl CsvReader {
    pub fn new(lines: &mut Lines, config: &Config) -> Result<(Self, HeadRows), Error> {
        let mut reader = Self {
            splitter: Splitter::new(config.delimiter),
            writer: CsvWriter::new(config),
            column: -1,
            width: None,
            repeat_request: config.repeat_request,
        };
        let mut head = HeadRows::default();
        if config.format == Format::CsvHeader {
            head = reader.read_header(lines, config)?;
        } else if config.request_field != "request" {
            reader.column = config.request_field.parse().map_err(|_| {
                Error::Usage(
                    "with -f csv, -r is a column's number from 0; for a name, use -f csv-header"
                        .into(),
                )
            })?;
        }
        Ok((reader, head))
    }

    fn read_header(&mut self, lines: &mut Lines, config: &Config) -> Result<HeadRows, Error> {
        let field = &config.request_field;
        let mut not_found = None;
        for _ in 0..=TITLE_ROWS {
            if !lines.advance()? {
                break;
            }
            let line = lines.number();
            let advice = other_separator(lines.line(), config.delimiter, |cells| {
                cells.position(field).is_some()
            });
            let problem = format!(
                "no column {field:?} in the header row {}; name it with -r",
                quoted(lines.line())
            );
            not_found.get_or_insert(lines.error(problem));
            let cells = self.splitter.row(lines)?;
            let Some(column) = cells.position(field) else {
                not_found = advice
                    .map(|advice| lines.error_at(line, advice))
                    .or(not_found);
                continue;
            };
            (self.column, self.width) = (column as isize, Some(cells.len()));
            let left_out = (!self.repeat_request).then_some(column);
            let added = || {
                [&config.response_field]
                    .into_iter()
                    .chain(&config.status_field)
            };
            let is_kept = |name: &&String| {
                cells
                    .iter()
                    .enumerate()
                    .any(|(index, cell)| cell == name.as_bytes() && Some(index) != left_out)
            };
            if let Some(name) = added().find(is_kept) {
                return Err(lines.error_at(line, name_taken(name)));
            }
            let (original, mut output) = self.writer.copy(cells, cells.len(), left_out);
            self.writer
                .cells(&mut output, added().map(String::as_bytes));
            end_row(&mut output);
            return Ok(HeadRows { output, original });
        }
        not_found.map_or(Ok(HeadRows::default()), Err)
    }

    /// The record that begins on the current line, unless all its cells are empty.
    pub fn read(&mut self, lines: &mut Lines) -> Result<Option<Record>, Error> {
        let line = lines.number();
        let cells = self.splitter.row(lines)?;
        if cells.is_blank_from(0) {
            return Ok(None);
        }
        let width = self.width.unwrap_or(cells.len());
        if !cells.is_blank_from(width) {
            let problem =
                "the row has more cells than the header; quote cells that hold the delimiter";
            return Err(lines.error_at(line, problem));
        }
        let origin = if self.column < 0 { width } else { 0 };
        let column = origin.checked_add_signed(self.column).unwrap_or(width);
        let url = url_in(cells.get(column)).ok_or_else(|| {
            let advice = match self.width {
                _ if str::from_utf8(cells.get(column)).is_err() => "save the file as UTF-8".into(),
                _ if cells.get(column).len() > URL_LIMIT => "leave the row out".into(),
                Some(_) => "write it in full".into(),
                None => where_the_url_is(cells, column, self.writer.delimiter),
            };
            format!(
                "{} {}; {advice}",
                quoted(cells.get(column)),
                url_fault(cells.get(column))
            )
        });
        let (original, start) =
            self.writer
                .copy(cells, width, (!self.repeat_request).then_some(column));
        Ok(Some(Record {
            line,
            url,
            start,
            original,
        }))
    }
}

fn url_in(cell: &[u8]) -> Option<Url> {
    parse_url(str::from_utf8(cell).ok()?)
}

/// Advice for a row with no header above it, whose `column` holds no URL.
fn where_the_url_is(cells: &Cells, column: usize, delimiter: u8) -> String {
    let url_column = |cells: &Cells| cells.iter().position(|cell| url_in(cell).is_some());
    if let Some(other) = url_column(cells) {
        return format!("column {other} holds one, which -r {other} chooses");
    }
    if cells.get(0).starts_with(b"{") {
        return "for JSON Lines, use -f json".into();
    }
    other_separator(cells.get(column), delimiter, |cells| {
        url_column(cells).is_some()
    })
    .unwrap_or_else(|| "if this is a title or a header row, use -f csv-header".into())
}

/// Advice, if `line` has the `wanted` cells when it is split at another separator.
fn other_separator(line: &[u8], delimiter: u8, wanted: impl Fn(&Cells) -> bool) -> Option<String> {
    let others = SEPARATORS.into_iter().chain([b'|']);
    let mut present = others.filter(|other| *other != delimiter && line.contains(other));
    let separator = char::from(present.find(|&other| wanted(Splitter::new(other).line(line)))?);
    Some(format!(
        "the cells are separated by {separator:?}; use -d {separator:?}"
    ))
}
