//! From a row, in either format, to a record.

use headcount_store::Fact;

use super::page_load::PageLoad;
use super::partition::{PLAIN_COLUMNS, Partition};
use super::summary::Summary;
use crate::formats::browser::{Header, Reported};
use crate::formats::facts::unix_time;
use crate::formats::scalar::Scalar;
use crate::formats::sink::Parsed;

pub(super) struct Row<'a, H> {
    pub url: &'a [u8],
    pub headers: H,
    pub summary: &'a Summary<'a>,
    /// For those who select it out of `summary`.
    pub status: &'a Scalar<'a>,
    pub date: &'a [u8],
    pub client: &'a [u8],
    pub page: &'a [u8],
    pub rank: &'a Scalar<'a>,
    pub is_main_document: &'a Scalar<'a>,
    pub kind: &'a [u8],
}

#[derive(Clone)]
pub(super) struct RowReader {
    defaults: [Scalar<'static>; PLAIN_COLUMNS.len()],
    load: PageLoad,
}

impl RowReader {
    pub fn new(partition: Partition) -> Self {
        Self {
            defaults: partition.into_values(),
            load: PageLoad::default(),
        }
    }

    pub fn add<'a>(
        &mut self,
        row: Row<'a, impl Iterator<Item = Header<'a>> + Clone>,
        parsed: &mut Parsed,
    ) -> Result<(), String> {
        let [status, date, client, page, rank, main, kind] = &self.defaults;
        let (date, client, page) = (
            or(row.date, date),
            or(row.client, client),
            or(row.page, page),
        );
        let rank = typed(
            row.rank.or(rank),
            Scalar::integer,
            "`rank` is not a whole number",
        )?;
        let main = row.is_main_document.or(main);
        let main = typed(
            main,
            Scalar::boolean,
            "`is_main_document` is not true or false",
        )?;
        let summary = row.summary;
        let status = Some(summary.status.or(row.status).or(status)).filter(|it| !it.is_null());
        let (version, mime) = (summary.version.text(), summary.mime.text());
        let reported = Reported {
            url: row.url,
            status: status.map(|status| status.integer().unwrap_or(0)),
            version: &version,
            headers: row.headers,
        };
        let Some(mut record) = reported.start(&mut parsed.batch) else {
            return Ok(());
        };
        record.fact(Fact::Method, &summary.method.text());
        record.fact(Fact::Cdn, &summary.cdn.text());
        record.fact(Fact::Client, client);
        match or(row.kind, kind) {
            b"" => record.type_from_mime(reported.mime(&mime)),
            kind => record.fact(Fact::Type, kind),
        }
        let time = match &summary.started {
            Scalar::Text(text) => summary.started.integer().or_else(|| unix_time(text)),
            other => other.integer(),
        };
        parsed.observed = parsed.observed.with(time.map(|_| Fact::Time));
        let numbers = [
            (Fact::Time, time),
            (
                Fact::Bytes,
                summary.size.size().or(summary.size_or_zero.size()),
            ),
            (Fact::Rank, rank),
        ];
        for (fact, number) in numbers {
            if let Some(number) = number {
                record.number(fact, number);
            }
        }
        if let Some(main) = main {
            record.main(main);
        }
        if !page.is_empty() {
            self.load.turn_to([date, client, page]);
            record.fact(Fact::Page, self.load.key.trim_ascii_start());
            if let Some(site) = &self.load.site {
                record.party(site.holds(row.url));
            }
        }
        record.finish().map_err(|error| error.to_string())
    }
}

#[inline(always)]
fn or<'a>(text: &'a [u8], default: &'a Scalar<'_>) -> &'a [u8] {
    match (text, default) {
        (b"", Scalar::Text(default)) => default,
        _ => text,
    }
}

/// A value of another type is refused, since it would pass for a null and be left out of counts.
#[inline(always)]
fn typed<'a, T>(
    value: &Scalar<'a>,
    read: impl FnOnce(&Scalar<'a>) -> Option<T>,
    cause: &str,
) -> Result<Option<T>, String> {
    match read(value) {
        None if !value.text().is_empty() => Err(cause.into()),
        read => Ok(read),
    }
}
