//! A response as a browser reports it, which includes things that no server sent.

use headcount_store::{Batch, RecordBuilder, normal_version};

use super::scalar::integer;

/// A name and a value.
pub(super) type Header<'a> = (&'a [u8], &'a [u8]);

pub(super) struct Reported<'a, H> {
    pub url: &'a [u8],
    pub status: Option<i64>,
    pub version: &'a [u8],
    pub headers: H,
}

impl<'a, H: Iterator<Item = Header<'a>> + Clone> Reported<'_, H> {
    /// Begins the record with its version and headers, unless it is skipped.
    pub fn start<'b>(&self, batch: &'b mut Batch) -> Option<RecordBuilder<'b>> {
        if self.header("non-authoritative-reason").is_some() {
            batch.skip("redirect made by the browser");
            return None;
        }
        let mut record = batch.start(self.url, self.status)?;
        record.version(self.version);
        for (name, value) in self.headers.clone() {
            if is(name, "status") && !normal_version(self.version).starts_with(b"http/1.") {
                // Chrome reports `:status` without its colon, joined with any real `status`.
                let lines = value.split(|&byte| byte == b'\n' || byte == 0);
                let sent =
                    lines.filter(|line| self.status.is_none() || integer(line) != self.status);
                sent.for_each(|line| record.header(name, line));
            } else if !is(name, "x-firefox-spdy") && !is(name, "x-firefox-http3") {
                record.header(name, value);
            }
        }
        Some(record)
    }

    /// The MIME type that the browser gives, or else the one that the server sent.
    pub fn mime<'b>(&self, given: &'b [u8]) -> &'b [u8]
    where
        'a: 'b,
    {
        match given {
            b"" => self.header("content-type").unwrap_or_default(),
            given => given,
        }
    }

    fn header(&self, wanted: &str) -> Option<&'a [u8]> {
        let mut headers = self.headers.clone();
        headers.find_map(|(name, value)| is(name, wanted).then_some(value))
    }
}

#[inline]
fn is(name: &[u8], wanted: &str) -> bool {
    name.eq_ignore_ascii_case(wanted.as_bytes())
}
