//! Rows as one JSON array, which is what `bq query --format=json` and BigQuery's console give.

use super::lines::{self, Line, REQUIRED, names};
use super::schema::{coverage, missing_column};
use crate::error::Stop;
use crate::formats::format::Format;
use crate::formats::json::{self, Window};
use crate::formats::sink::Sink;
use crate::stream::{Stream, without_bom};

pub(in crate::formats) const FORMAT: Format = Format {
    name: "BigQuery JSON",
    unit: "row",
    begins: |start| {
        let rows = without_bom(start).trim_ascii_start().strip_prefix(b"[");
        rows.is_some_and(|rows| rows.trim_ascii() == b"]" || (lines::FORMAT.begins)(rows))
    },
    most: lines::FORMAT.most,
    read,
};

fn read(stream: Stream<'_>, sink: &mut dyn Sink) -> Result<(), Stop> {
    let mut reader = lines::begin(sink)?;
    let mut has_required = REQUIRED.map(|column| names(stream.start(), column));
    let mut window = Window::new(stream);
    while window.next_document()? {
        let read = window.array(|window| {
            let part = sink.part()?;
            let added = window.value(|bytes| {
                let (line, length) = json::parse_first::<Line<'_>>(bytes)?;
                for (has, column) in has_required.iter_mut().zip(REQUIRED) {
                    *has = *has || names(&bytes[..length], column);
                }
                if let Some(missing) = has_required.iter().position(|has| !has) {
                    return Ok((Err(missing_column(REQUIRED[missing])), length));
                }
                let mut has = [false; _];
                line.note_columns(&mut has);
                part.observed = part.observed.or(coverage(has));
                Ok((line.add(&mut reader, part), length))
            })?;
            added.or_else(|cause| sink.damaged(cause))?;
            sink.part()?.rows += 1;
            Ok(())
        });
        read.map_err(Stop::at_next_row)?;
    }
    Ok(())
}
