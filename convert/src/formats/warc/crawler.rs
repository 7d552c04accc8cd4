//! Undoes what crawlers do to a head when they store its body decoded.

use headcount_store::{Line, RecordBuilder};

use super::fields::Fields;
use crate::formats::browser::is;
use crate::formats::scalar::integer;

const LENGTH: &str = "Content-Length";
const CODING: &str = "Content-Encoding";
const TRANSFER_CODING: &str = "Transfer-Encoding";

/// Common Crawl and Browsertrix put these before the headers that no longer fit the body.
const NUTCH_PREFIX: &str = "X-Crawler-";
const BROWSERTRIX_PREFIX: &str = "x-orig-";
/// ArchiveWeb.page adds headers for its own replay, one of which holds the request's cookies.
const REPLAY_PREFIX: &str = "x-wabac-";

/// The codings that crawlers decode, which changes the body's length.
const COMPRESSING: [&str; 5] = ["gzip", "x-gzip", "deflate", "br", "zstd"];
/// Servers and old crawlers add a line end or two to a body, which is no sign of decoding.
const STRAY_BYTES: i64 = 4;

/// The program that wrote a file, where its `warcinfo` record names one that matters.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Crawler {
    /// It drives a browser, and writes HTTP/1.1 whatever the protocol was.
    Browsertrix,
    /// Likewise, and it drops Content-Encoding and rewrites Content-Length without a trace.
    ArchiveWebPage,
    #[default]
    Other,
}

impl Crawler {
    pub fn of(warcinfo: &[u8]) -> Self {
        let warcinfo = warcinfo.to_ascii_lowercase();
        let mut lines = warcinfo.split(|&byte| byte == b'\n');
        let software = lines.find(|line| line.starts_with(b"software:"));
        let names = |name| software.is_some_and(|line| memchr::memmem::find(line, name).is_some());
        if names(b"archiveweb.page") {
            Self::ArchiveWebPage
        } else if names(b"browsertrix") {
            Self::Browsertrix
        } else {
            Self::Other
        }
    }
}

/// A response's head as a crawler stored it.
pub(super) struct StoredHead<'a> {
    pub fields: &'a Fields<'a>,
    pub crawler: Crawler,
    /// The size of the stored body, if that is whole.
    pub size: Option<i64>,
    /// A WAT need not keep the order of lines.
    pub is_ordered: bool,
    /// Whether the crawler may have written an HTTP/2 response as HTTP/1.1.
    pub may_be_h2: bool,
}

/// What the stored Content-Length is.
#[derive(Clone, Copy, PartialEq)]
enum Length {
    Sent,
    /// The crawler's own, beside the server's renamed one or where the server sent none.
    Added,
    /// The server sent one, and the crawler overwrote its value.
    Overwritten,
}

/// What the head turned out to say of the body.
pub(super) struct Body {
    /// As it was transferred.
    pub size: Option<i64>,
    pub is_coding_unknown: bool,
}

impl StoredHead<'_> {
    /// Adds the lines that the server sent. One whose value is lost is added as cut short to
    /// nothing, so that no analysis judges it.
    pub fn restore(&self, record: &mut RecordBuilder<'_>) -> Body {
        let (mut sent_length, mut coding, mut is_chunked) = (None, None, false);
        let mut is_from_browser = self.crawler == Crawler::ArchiveWebPage;
        let (mut stated, mut names_coding, mut is_stored_chunked) = (None, false, false);
        let mut has_crawlers_names = false;
        for (name, value) in self.fields.iter() {
            match name {
                _ if is(name, LENGTH) => stated = stated.or_else(|| integer(value)),
                _ if is(name, CODING) => names_coding = true,
                _ => is_stored_chunked |= is(name, TRANSFER_CODING),
            }
            has_crawlers_names |= strip_prefix(name, REPLAY_PREFIX).is_some();
            let Some(original) = original_name(name) else {
                continue;
            };
            has_crawlers_names = true;
            is_from_browser |= strip_prefix(name, BROWSERTRIX_PREFIX).is_some();
            match original {
                LENGTH => sent_length = Some(value),
                CODING => (coding, names_coding) = (Some(value), true),
                _ => is_chunked = true,
            }
        }
        let has_grown = !is_stored_chunked
            && (stated.zip(self.size))
                .is_some_and(|(stated, size)| stated > 0 && size - STRAY_BYTES > stated);
        let drops_coding = self.crawler == Crawler::ArchiveWebPage && self.size != Some(0);
        let is_coding_unknown = !names_coding && (has_grown || drops_coding);
        let is_decoded = is_coding_unknown || coding.is_some_and(is_compressing);
        let length = match sent_length {
            Some(_) => Length::Added,
            None if is_from_browser && is_decoded && stated == self.size => Length::Overwritten,
            None if is_from_browser || has_grown => Length::Sent,
            None if self.has_added_length(is_decoded || is_chunked) => Length::Added,
            None => Length::Sent,
        };

        for (name, value) in self.fields.iter() {
            match has_crawlers_names.then(|| original_name(name)).flatten() {
                Some(original) => record.header(original.as_bytes(), value),
                None if length != Length::Sent && is(name, LENGTH) => {}
                None if !has_crawlers_names => record.header(name, value),
                None if coding.is_some() && is(name, CODING) => {}
                None if is_chunked && is(name, TRANSFER_CODING) => {}
                None if strip_prefix(name, REPLAY_PREFIX).is_some() => {}
                None => record.header(name, value),
            }
        }
        let has_lost_length = length == Length::Overwritten && stated.is_some();
        for (name, is_lost) in [(LENGTH, has_lost_length), (CODING, is_coding_unknown)] {
            if is_lost {
                record.line(Line {
                    name: name.as_bytes(),
                    value: b"",
                    truncated: true,
                });
            }
        }
        let size = match sent_length.and_then(integer) {
            None if is_decoded || has_grown => stated.filter(|_| length == Length::Sent),
            None => self.size,
            sent => sent,
        };
        Body {
            size: size.filter(|&size| size >= 0),
            is_coding_unknown,
        }
    }

    /// Common Crawl ends a head that has no Content-Length with its own, in this spelling
    /// (`WarcRecordWriter.fixHttpHeaders` in commoncrawl/nutch). A server's may come last too, so
    /// there must be a further sign: the body was changed, or the line has capitals in HTTP/2.
    fn has_added_length(&self, is_body_changed: bool) -> bool {
        let is_own = |name: &[u8]| name == LENGTH.as_bytes();
        let names = self.fields.iter().map(|(name, _)| name);
        let is_in_place = match self.is_ordered {
            true => self.fields.0.last().is_some_and(|(name, _)| is_own(name)),
            false => names.clone().any(is_own),
        };
        let others_are_lower_case = || {
            let others = names.filter(|name| !is_own(name));
            let mut others = others.map(|name| strip_prefix(name, NUTCH_PREFIX).unwrap_or(name));
            self.fields.0.len() > 1 && others.all(|name| !name.iter().any(u8::is_ascii_uppercase))
        };
        is_in_place && (is_body_changed || self.may_be_h2 && others_are_lower_case())
    }
}

fn is_compressing(codings: &[u8]) -> bool {
    let mut codings = codings.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    codings.any(|coding| COMPRESSING.iter().any(|known| is(coding, known)))
}

/// The name that a renamed header had.
#[inline(always)]
fn original_name(name: &[u8]) -> Option<&'static str> {
    let original =
        strip_prefix(name, NUTCH_PREFIX).or_else(|| strip_prefix(name, BROWSERTRIX_PREFIX))?;
    let mut renamed = [LENGTH, CODING, TRANSFER_CODING].into_iter();
    renamed.find(|known| is(original, known))
}

#[inline(always)]
fn strip_prefix<'a>(name: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = name.split_at_checked(prefix.len())?;
    (start[1] == b'-' && is(start, prefix)).then_some(rest)
}
