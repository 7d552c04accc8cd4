//! From a row, in either format, to a record.

use headcount_store::{Fact, Origin};

use super::summary::Summary;
use crate::formats::browser::{Header, Reported};
use crate::formats::facts::{Site, unix_time};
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

#[derive(Clone, Default)]
pub(super) struct RowReader {
    /// The date, client and page of the row before, and what was worked out from them.
    page: [Vec<u8>; 3],
    page_key: Vec<u8>,
    site: Option<Site>,
}

impl RowReader {
    pub fn add<'a>(
        &mut self,
        row: Row<'a, impl Iterator<Item = Header<'a>> + Clone>,
        parsed: &mut Parsed,
    ) -> Result<(), String> {
        let summary = row.summary;
        let status = [&summary.status, row.status]
            .into_iter()
            .find(|status| !status.is_null());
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
        record.fact(Fact::Client, row.client);
        match row.kind {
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
            (Fact::Rank, row.rank.integer()),
        ];
        for (fact, number) in numbers {
            if let Some(number) = number {
                record.number(fact, number);
            }
        }
        if let Some(main) = row.is_main_document.boolean() {
            record.main(main);
        }
        if !row.page.is_empty() {
            self.turn_to([row.date, row.client, row.page]);
            record.fact(Fact::Page, self.page_key.trim_ascii_start());
            if let Some(site) = &self.site {
                record.party(site.holds(row.url));
            }
        }
        record.finish().map_err(|error| error.to_string())
    }

    fn turn_to(&mut self, parts @ [date, client, page]: [&[u8]; 3]) {
        if self.page == parts {
            return;
        }
        for (part, kept) in parts.into_iter().zip(&mut self.page) {
            part.clone_into(kept);
        }
        let [scheme, rest] = Origin::of(page).map_or([&[], page], Origin::url_parts);
        self.page_key.clear();
        for part in [date, b" ", client, b" ", scheme, rest] {
            self.page_key.extend_from_slice(part);
        }
        self.site = Site::of(page);
    }
}
