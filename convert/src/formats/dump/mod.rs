//! The HTTP Archive's requests dump, as `mysqldump -T` wrote it from 2013 on.

mod cells;
mod other_headers;
mod record;
mod syntax;
#[cfg(test)]
mod tests;

use headcount_store::{Coverage, Fact};

use self::cells::Cells;
use self::record::RowReader;
use self::syntax::Dialect;
use super::format::Format;
use super::rows::RowFormat;
use super::sink::{Captured, Parsed, Sink};
use crate::error::Stop;
use crate::stream::{Stream, without_bom};

pub(super) const FORMAT: Format = Format {
    name: "dump",
    unit: "row",
    begins: |start| Dialect::of(first_row_onward(start)).is_some(),
    most,
    read,
};

fn most() -> Coverage {
    coverage(true).with([Fact::Cdn])
}

fn coverage(other_headers: bool) -> Coverage {
    use Fact::{Bytes, Main, Method, Page, Status, Time, Type, Version};
    let mut coverage = Coverage::default();
    coverage.other_headers = other_headers;
    coverage.with([Status, Method, Time, Bytes, Version, Type, Page, Main])
}

fn first_row_onward(start: &[u8]) -> &[u8] {
    without_bom(start).trim_ascii_start()
}

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    let start = first_row_onward(stream.start());
    let dialect = Dialect::of(start).expect("the format was recognised");
    let first_row = syntax::rows(start).next().unwrap_or_default();
    let mut cells = Cells::new(dialect);
    // The first row can be longer than the start, and then says nothing about the layout.
    let is_whole = first_row.terminated && cells.split(first_row.text).is_ok();
    if is_whole && let Some(other) = record::other_layout(&cells) {
        return Err(Stop::Damaged(other.into()));
    }
    let first_width = is_whole.then_some(cells.len());
    let other_headers = sink.options().other_headers;
    sink.captured(Captured::Known(coverage(other_headers).with([Fact::Cdn])))?;
    sink.read_rows(
        stream,
        Dump {
            dialect,
            other_headers,
            first_width,
        },
    )
}

#[derive(Clone, Copy)]
struct Dump {
    dialect: Dialect,
    other_headers: bool,
    /// The number of columns in the first row.
    first_width: Option<usize>,
}

impl RowFormat for Dump {
    const MAX_ROW: usize = 4 << 20;

    fn whole_rows(bytes: &[u8]) -> Option<usize> {
        syntax::last_row_end(bytes)
    }

    fn parse(&self, chunk: &[u8], parsed: &mut Parsed) {
        let mut reader = RowReader::new(self.other_headers);
        let mut cells = Cells::new(self.dialect);
        parsed
            .batch
            .reserve(chunk.len() / if self.other_headers { 1 } else { 2 });
        for row in syntax::rows(chunk) {
            let text = without_bom(row.text);
            if !text.trim_ascii().is_empty() {
                let added = cells.split(text).and_then(|()| {
                    // A cut after column 55 would otherwise pass for an older layout.
                    if !row.terminated && self.first_width.is_some_and(|all| cells.len() < all) {
                        return Err(syntax::CUT_SHORT.into());
                    }
                    reader.add(&cells, &mut parsed.batch)
                });
                match added {
                    Ok(()) if !record::has_cdn(&cells) => parsed.at_most = coverage(true),
                    Ok(()) => {}
                    Err(cause) => parsed.damaged(cause),
                }
            }
            parsed.rows += 1;
        }
    }
}
