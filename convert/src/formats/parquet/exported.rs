//! Reads back what `headcount export` wrote, even after another tool has filtered it.

use std::borrow::Cow;
use std::iter::Peekable;

use headcount_store::{Coverage, Fact, Line, Metadata};

use super::provenance::{self, Provenance};
use super::schema::{self, HEADERS, ORIGINALS, TRUNCATED};
use super::table::Table;
use crate::Secrets;
use crate::error::Stop;
use crate::formats::json;
use crate::formats::partition::folder_value;
use crate::formats::scalar::Scalar;
use crate::formats::sink::{Captured, Sink};

pub(in crate::formats) fn read(mut table: Table, sink: &mut dyn Sink) -> Result<(), Stop> {
    let facts = Fact::ALL.map(|fact| {
        let name = schema::column_of(fact);
        let in_folder = folder_value(sink.path(), name).filter(|_| !table.has(name));
        (fact, table.select(&[name]), in_folder)
    });
    let [(_, url, _), _, (_, status, folders_status), others @ ..] = facts;
    let (Some(url), Some(headers)) = (url.present(), table.select_headers(HEADERS)) else {
        return Err(Stop::Damaged(format!(
            "the export needs a `url` column, and `{HEADERS}` as a list of `name` and `value`"
        )));
    };
    let (truncated, originals) = (table.select_list(TRUNCATED), table.select_list(ORIGINALS));
    let captured = match metadata(&table, sink.path())? {
        Some(metadata) => Captured::Stored(Box::new(metadata)),
        None => Captured::AtLeast(Coverage::default()),
    };
    sink.captured(captured)?;
    if sink.options().secrets == Secrets::KeepStored {
        sink.keep_secrets();
    }

    table.read(sink, move |row, parsed| {
        let mut originals = Originals(row.list(originals).peekable());
        let url = originals.restore(row.get(url).into_text());
        let status = folders_status.clone().unwrap_or_else(|| row.get(status));
        let Some(mut record) = parsed.batch.start(&url, status.integer()) else {
            return Ok(());
        };
        for &(fact, column, ref in_folder) in &others {
            match in_folder.clone().unwrap_or_else(|| row.get(column)) {
                value
                    if fact == Fact::Main
                        && let Some(main) = value.boolean() =>
                {
                    record.main(main)
                }
                Scalar::Integer(number) => record.number(fact, number),
                other => record.fact(fact, &originals.restore(other.into_text())),
            }
        }
        let mut truncated = row.list(truncated).peekable();
        for (position, header) in (1..).zip(row.headers(headers)) {
            let truncated = truncated.next_if_eq(&Scalar::Integer(position)).is_some();
            match truncated || originals.0.peek().is_some() {
                true => record.line(Line {
                    name: &originals.restore(header.name.into()),
                    value: &originals.restore(header.value.into()),
                    truncated,
                }),
                false => header.add_to(&mut record),
            }
        }
        record.finish().map_err(|error| error.to_string())
    })
}

/// What the export says of its records, unless another tool has dropped that.
pub(super) fn metadata(table: &Table, path: &str) -> Result<Option<Metadata>, Stop> {
    let Some(text) = table.metadata(provenance::KEY) else {
        return Ok(None);
    };
    let stored: Provenance = json::parse(text.as_bytes())
        .map_err(|cause| Stop::Damaged(format!("the export's metadata: {cause}")))?;
    let has = |column| table.has(column) || folder_value(path, column).is_some();
    let has_fact = |fact| has(schema::column_of(fact));
    Ok(Some(stored.into_metadata(table.rows(), has_fact)))
}

/// The bytes of the row's texts that were not UTF-8, in order.
struct Originals<I: Iterator>(Peekable<I>);

impl<'a, I: Iterator<Item = Scalar<'a>>> Originals<I> {
    #[inline]
    fn restore(&mut self, text: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        let is_its =
            |original: &Scalar<'_>| String::from_utf8_lossy(&original.text()).as_bytes() == &*text;
        match self.0.next_if(is_its) {
            Some(original) => original.into_text(),
            None => text,
        }
    }
}
