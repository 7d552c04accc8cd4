//! From an archived response, or a WAT's account of one, to a record.

use headcount_store::{Batch, Caveat, Fact, normal_version, skipped};

use super::crawler::{Crawler, StoredHead};
use super::fields::Fields;
use crate::formats::browser::INTERNAL_REDIRECT;
use crate::formats::facts::{page_key, unix_time};

pub(super) struct Response<'a> {
    /// From the status line.
    pub version: &'a [u8],
    pub status: i64,
    /// Of the stored body, if that is whole.
    pub size: Option<i64>,
    pub head: &'a Fields<'a>,
    pub is_ordered: bool,
    pub crawler: Crawler,
    /// What the caller knows the response to lack.
    pub caveat: Option<Caveat>,
}

impl Response<'_> {
    /// `warc` is the header of the record that holds the response.
    pub fn add(&self, warc: &Fields<'_>, batch: &mut Batch) -> Result<(), String> {
        let [url, date, id] = ["WARC-Target-URI", "WARC-Date", "WARC-Record-ID"]
            .map(|name| warc.get(name).unwrap_or_default());
        let url = match url {
            [b'<', inner @ .., b'>'] => inner,
            plain => plain,
        };
        if (300..400).contains(&self.status) && self.head.get(INTERNAL_REDIRECT).is_some() {
            batch.skip(skipped::INTERNAL_REDIRECT);
            return Ok(());
        }
        let Some(mut record) = batch.start(url, Some(self.status)) else {
            return Ok(());
        };
        let protocol = protocol(warc);
        let is_verbatim = self.crawler == Crawler::Other;
        record.version((protocol.or(is_verbatim.then_some(self.version))).unwrap_or_default());
        if let Some(time) = unix_time(date) {
            record.number(Fact::Time, time);
        }
        record.type_from_content_type(self.head.all("Content-Type"));
        record.fact(Fact::Page, &page_key(&[id, date, url]));
        record.main(true);
        record.party(true);
        let stored = StoredHead {
            fields: self.head,
            crawler: self.crawler,
            size: self.size,
            is_ordered: self.is_ordered,
            may_be_h2: protocol.is_some_and(|protocol| !protocol.starts_with(b"http/1.")),
        };
        let body = stored.restore(&mut record);
        if let Some(size) = body.size {
            record.number(Fact::Bytes, size);
        }
        record.finish().map_err(|error| error.to_string())?;
        let coding = body.is_coding_unknown.then_some(Caveat::CodingUnknown);
        for caveat in [self.caveat, coding].into_iter().flatten() {
            batch.caveat(caveat);
        }
        Ok(())
    }
}

/// The HTTP version in `WARC-Protocol`, if the record has that field. A crawler that writes it
/// stores HTTP/2 as HTTP/1.1, so where it lists only TLS the version is unknown, and this is empty.
fn protocol<'a>(warc: &'a Fields<'_>) -> Option<&'a [u8]> {
    let mut lists = warc.all("WARC-Protocol").peekable();
    lists.peek()?;
    let protocols = lists.flat_map(|list| list.split(|&byte| byte == b',' || byte == b'\n'));
    let http = protocols
        .map(normal_version)
        .find(|protocol| protocol.starts_with(b"h") || protocol.starts_with(b"spdy"));
    Some(http.unwrap_or_default())
}
