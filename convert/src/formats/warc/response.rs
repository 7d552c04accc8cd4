//! From an archived response, or a WAT's account of one, to a record.

use headcount_store::{Batch, Fact, normal_version};

use super::fields::Fields;
use crate::formats::scalar::integer;
use crate::formats::source::{page_key, unix_time};

/// Common Crawl stores bodies decoded, and puts this before the headers that no longer fit them.
const CRAWLER: &[u8] = b"X-Crawler-";
const RENAMED: [&[u8]; 3] = [b"Content-Length", b"Content-Encoding", b"Transfer-Encoding"];

pub(super) struct Response<'a> {
    pub version: &'a [u8],
    pub status: i64,
    /// Of the stored body, if that is whole.
    pub size: Option<i64>,
    pub head: &'a Fields<'a>,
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
        let Some(mut record) = batch.start(url, Some(self.status)) else {
            return Ok(());
        };
        record.version(protocol(warc).unwrap_or(self.version));
        if let Some(time) = unix_time(date) {
            record.number(Fact::Time, time);
        }
        record.type_from_mime(self.head.get("Content-Type").unwrap_or_default());
        record.fact(Fact::Page, &page_key(&[id, date, url]));
        record.main(true);
        record.party(true);

        let mut replaced = [false; RENAMED.len()];
        for renamed in self.head.iter().filter_map(|(name, _)| renamed(name)) {
            // Having changed the body, the crawler gives it a length even if the server gave none.
            (replaced[0], replaced[renamed]) = (true, true);
        }
        for (name, value) in self.head.iter() {
            match renamed(name) {
                Some(original) => record.header(RENAMED[original], value),
                None if position(name).is_some_and(|own| replaced[own]) => {}
                None => record.header(name, value),
            }
        }
        let sent = self.head.get("X-Crawler-Content-Length").and_then(integer);
        let stored = self.size.filter(|_| !replaced[1]);
        if let Some(size @ 0..) = sent.or(stored) {
            record.number(Fact::Bytes, size);
        }
        record.finish().map_err(|error| error.to_string())
    }
}

/// The head of an HTTP/2 response is stored as HTTP/1.1. The field lists TLS versions too.
fn protocol<'a>(warc: &'a Fields<'_>) -> Option<&'a [u8]> {
    let lists = warc.all("WARC-Protocol");
    let protocols = lists.flat_map(|list| list.split(|&byte| byte == b',' || byte == b'\n'));
    protocols
        .map(normal_version)
        .find(|protocol| protocol.starts_with(b"h") || protocol.starts_with(b"spdy"))
}

/// Which of [`RENAMED`] this is the original of.
fn renamed(name: &[u8]) -> Option<usize> {
    let (prefix, original) = name.split_at_checked(CRAWLER.len())?;
    position(original).filter(|_| prefix.eq_ignore_ascii_case(CRAWLER))
}

fn position(name: &[u8]) -> Option<usize> {
    RENAMED
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name))
}
