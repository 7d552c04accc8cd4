//! The binary file that header-explorer's `convert.py` makes from a dump.

use headcount_store::{Batch, Coverage, DUMP_HEADERS, Line, MAX_RECORD_BYTES};

use super::format::Format;
use super::rows::RowFormat;
use super::sink::{Captured, Parsed, Sink};
use crate::error::Stop;
use crate::stream::Stream;

pub(super) const FORMAT: Format = Format {
    name: "header-explorer",
    unit: "record",
    begins: |start| matches!(field(start), Some((b":origin" | b":url", _, _))),
    most,
    read,
};

/// The dump cut a named header at this length.
const CUT_AT: usize = 255;

fn most() -> Coverage {
    let mut coverage = Coverage::default();
    coverage.other_headers = true;
    coverage
}

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    // The file does not say whether it was made with `-o`.
    sink.captured(Captured::AtLeast(Coverage::default()))?;
    sink.read_rows(stream, Records)
}

#[derive(Clone)]
struct Records;

impl RowFormat for Records {
    const MAX_ROW: usize = MAX_RECORD_BYTES;

    fn whole_rows(bytes: &[u8]) -> Option<usize> {
        let rests = std::iter::successors(after_record(bytes), |rest| after_record(rest));
        rests.last().map(|rest| bytes.len() - rest.len())
    }

    fn parse(&self, mut chunk: &[u8], parsed: &mut Parsed) {
        parsed.batch.reserve(chunk.len() * 5 / 4);
        while !chunk.is_empty() {
            let Some(rest) = after_record(chunk) else {
                return parsed.damaged("the file is cut short".into());
            };
            if let Err(cause) = add(chunk, &mut parsed.batch) {
                parsed.damaged(cause);
            }
            parsed.rows += 1;
            chunk = rest;
        }
    }
}

fn add(mut bytes: &[u8], batch: &mut Batch) -> Result<(), String> {
    let mut fields = std::iter::from_fn(|| {
        let (name, value, rest) = field(bytes)?;
        bytes = rest;
        (!name.is_empty()).then_some((name, value))
    });
    let first = fields.find(|(name, _)| *name != b":origin");
    let Some((b":url", url)) = first else {
        return Err("it does not begin with `:origin` and `:url`".into());
    };
    let Some(mut record) = batch.start(url, None) else {
        return Ok(());
    };
    for (name, value) in fields {
        let is_named = || DUMP_HEADERS.iter().any(|named| named.as_bytes() == name);
        record.line(Line {
            name,
            value,
            truncated: value.len() >= CUT_AT && is_named(),
        });
    }
    record.finish().map_err(|error| error.to_string())
}

/// What follows the first record, which ends with an empty name.
fn after_record(mut bytes: &[u8]) -> Option<&[u8]> {
    loop {
        match field(bytes)? {
            (b"", _, rest) => return Some(rest),
            (_, _, rest) => bytes = rest,
        }
    }
}

/// The first field's name and value, and what follows them.
#[inline]
fn field(bytes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (&[n0, n1, v0, v1], body) = bytes.split_first_chunk()?;
    let (name, body) = body.split_at_checked(u16::from_be_bytes([n0, n1]).into())?;
    let (value, rest) = body.split_at_checked(u16::from_be_bytes([v0, v1]).into())?;
    Some((name, value, rest))
}
