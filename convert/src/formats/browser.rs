//! A response as a browser reports it, which includes things that no server sent.

use headcount_store::{
    Batch, CommonName, CookieEvidence, RecordBuilder, ValueHash, mime_essence, normal_version,
    skipped,
};

use super::scalar::integer;

/// Chrome adds this header to the redirects that it makes itself, as for HSTS.
pub(super) const INTERNAL_REDIRECT: &str = "non-authoritative-reason";

#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    pub name: &'a [u8],
    pub value: &'a [u8],
    /// What [`CommonName::of`] gives for the name, if the reader has looked it up.
    pub common: Option<CommonName>,
    /// What [`ValueHash::of`] gives for the value, if the reader has worked it out.
    pub hash: Option<ValueHash>,
}

impl<'a> Header<'a> {
    #[inline]
    pub fn new(name: &'a [u8], value: &'a [u8]) -> Self {
        Self {
            name,
            value,
            common: None,
            hash: None,
        }
    }

    /// Adds the header to a record, in the quickest way that what is known of it allows.
    #[inline(always)]
    pub fn add_to(self, record: &mut RecordBuilder<'_>) {
        match (self.common, self.hash) {
            (common, Some(hash)) => record.hashed_header(self.name, common, self.value, hash),
            (Some(common), None) => record.common_header(common, self.value, false),
            (None, None) => record.header(self.name, self.value),
        }
    }
}

pub(super) struct Reported<'a, H> {
    pub url: &'a [u8],
    pub status: Option<i64>,
    pub version: &'a [u8],
    pub headers: H,
}

/// A header line that the server may not have sent.
enum Artefact {
    InternalRedirect,
    /// `:status`, which Chrome reports without its colon and joined with any real `status`.
    Status,
    /// SPDY's `:version`, likewise.
    SpdyVersion,
    FirefoxSpdy,
    FirefoxHttp3,
    /// WebPageTest takes a status line that has a colon in it for a header.
    StatusLine,
    CookiePlaceholder,
}

impl Artefact {
    /// This runs for every line, so names are told apart by their length first. None is common.
    #[inline(always)]
    fn of(header: Header<'_>) -> Option<Self> {
        let Header { name, value, .. } = header;
        Some(match name.len() {
            _ if header.common.is_some() => return None,
            6 if is(name, "status") => Self::Status,
            7 if is(name, "version") && value.starts_with(b"HTTP/1.") => Self::SpdyVersion,
            10 if is(name, "set-cookie") && is_placeholder(value) => Self::CookiePlaceholder,
            14 if is(name, "x-firefox-spdy") => Self::FirefoxSpdy,
            15 if is(name, "x-firefox-http3") => Self::FirefoxHttp3,
            24 if is(name, INTERNAL_REDIRECT) => Self::InternalRedirect,
            6.. if name[4] == b'/' && is(&name[..4], "http") => Self::StatusLine,
            _ => return None,
        })
    }
}

impl<'a, H: Iterator<Item = Header<'a>> + Clone> Reported<'_, H> {
    /// Begins the record with its version and headers, unless it is skipped.
    pub fn start<'b>(&self, batch: &'b mut Batch) -> Option<RecordBuilder<'b>> {
        // Chrome also wrote `spdy` for HTTP/2. Real SPDY always has a `version` header.
        let says_spdy = self.version == b"spdy";
        let mut version = if says_spdy {
            b"h2"
        } else {
            version(self.version)
        };
        let (mut has_headers, mut has_artefacts, mut is_spdy) = (false, false, false);
        for header in self.headers.clone() {
            has_headers = true;
            let Some(artefact) = Artefact::of(header) else {
                continue;
            };
            has_artefacts = true;
            match artefact {
                Artefact::InternalRedirect => {
                    batch.skip(skipped::INTERNAL_REDIRECT);
                    return None;
                }
                Artefact::CookiePlaceholder => batch.note_cookies(CookieEvidence::Removed),
                Artefact::SpdyVersion if says_spdy => (version, is_spdy) = (b"spdy", true),
                Artefact::SpdyVersion => is_spdy = true,
                // Firefox may give HTTP/1.1, or no version, beside these.
                Artefact::FirefoxHttp3 => version = b"h3",
                Artefact::FirefoxSpdy if header.value.starts_with(b"h2") => version = b"h2",
                Artefact::FirefoxSpdy => version = b"spdy",
                Artefact::Status | Artefact::StatusLine => {}
            }
        }
        if !has_headers {
            // An entry that failed has no headers either, and is counted for having failed.
            if batch.start(self.url, self.status).is_some() {
                batch.skip("no headers were captured");
            }
            return None;
        }
        let mut record = batch.start(self.url, self.status)?;
        record.version(version);
        let is_http_1 = version.starts_with(b"http/1.");
        for header in self.headers.clone() {
            let Header { name, value, .. } = header;
            match has_artefacts.then(|| Artefact::of(header)).flatten() {
                None => header.add_to(&mut record),
                Some(Artefact::Status | Artefact::SpdyVersion) if is_http_1 => {
                    record.header(name, value);
                }
                Some(Artefact::Status) => {
                    let lines = value.split(|&byte| byte == b'\n' || byte == 0);
                    let sent = lines.filter(|line| !self.repeats_status(line, is_spdy));
                    sent.for_each(|line| record.header(name, line));
                }
                Some(_) => {}
            }
        }
        Some(record)
    }

    /// The MIME type without parameters: the one that the browser gives, or else the server's.
    /// Tools differ on which of several Content-Type lines they give, so those are read here.
    pub fn mime<'b>(&self, given: &'b [u8]) -> &'b [u8]
    where
        'a: 'b,
    {
        let lines = || self.values("content-type").map(|line| line as &[u8]);
        let is_repeat = |(at, line)| at > 0 || memchr::memchr3(b',', b'\n', 0, line).is_some();
        match matches!(given, b"" | b"x-unknown") || lines().enumerate().any(is_repeat) {
            true => mime_essence(lines()),
            false => mime_essence([given].into_iter()),
        }
    }

    pub fn values(&self, wanted: &str) -> impl Iterator<Item = &'a [u8]> {
        let headers = self.headers.clone();
        headers.filter_map(move |header| is(header.name, wanted).then_some(header.value))
    }

    /// In SPDY a reason phrase follows the code. Elsewhere, a line with one came from the server.
    fn repeats_status(&self, line: &[u8], is_spdy: bool) -> bool {
        let code = line.get(..3).filter(|_| is_spdy).unwrap_or(line);
        self.status.is_some() && integer(code) == self.status
    }
}

/// The version that a tool's text stands for. It is empty if the text names no protocol.
pub(super) fn version(text: &[u8]) -> &[u8] {
    let names = |protocol: &str| text.windows(4).any(|word| is(word, protocol));
    match normal_version(text) {
        known @ (b"h2" | b"h3" | b"http/1.1") => known,
        // WebPageTest takes three bytes of the status line, which in `HTTP/2 200` are `2 2`.
        [b'2', b' ', _] => b"h2",
        [b'3', b' ', _] => b"h3",
        quic if is(quic, "quic") => b"h3",
        other if other.starts_with(b"http/") || ["http", "spdy", "quic"].into_iter().any(names) => {
            other
        }
        _ => b"",
    }
}

/// Whether a sanitiser put this in the place of a whole cookie header, as in `[REMOVED]`.
pub(super) fn is_placeholder(value: &[u8]) -> bool {
    const WORDS: [&str; 9] = [
        "redacted",
        "removed",
        "sanitized",
        "sanitised",
        "filtered",
        "hidden",
        "masked",
        "obfuscated",
        "scrubbed",
    ];
    let is_decoration = |byte: &u8| b"*_-# ".contains(byte);
    let is_marker = |word: &[u8]| word.is_empty() || WORDS.iter().any(|known| is(word, known));
    match value {
        [] => false,
        [b'[', .., b']'] | [b'<', .., b'>'] => !value.contains(&b'='),
        _ => value.split(is_decoration).all(is_marker),
    }
}

#[inline]
pub(super) fn is(text: &[u8], wanted: &str) -> bool {
    text.eq_ignore_ascii_case(wanted.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_artefact_has_a_common_name() {
        for (name, value) in [
            ("status", ""),
            ("version", "HTTP/1.1"),
            ("set-cookie", "[removed]"),
            ("x-firefox-spdy", ""),
            ("x-firefox-http3", ""),
            (INTERNAL_REDIRECT, ""),
        ] {
            assert!(Artefact::of(Header::new(name.as_bytes(), value.as_bytes())).is_some());
            assert_eq!(CommonName::of(name.as_bytes()), None);
        }
    }
}
