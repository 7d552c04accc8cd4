//! One GET request, apart from its encoding.

use base64::Engine as _;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::config::Header;

const USER_AGENT: &str = concat!("headcount/", env!("CARGO_PKG_VERSION"));
const URL_LIMIT: usize = 64 << 10;

/// What a user of the engine asks servers for, unless the user's headers say otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Accept {
    pub types: &'static str,
    pub encodings: &'static str,
}

impl Accept {
    /// Anything, in the codings that the engine can undo.
    pub const ANY: Self = Self {
        types: "*/*",
        encodings: "gzip, deflate, br",
    };

    /// What browsers send for a page (Fetch Standard, "document Accept header value").
    pub const PAGE: Self = Self {
        types: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        encodings: "gzip, deflate, br, zstd",
    };
}

pub(super) struct Request<'a> {
    pub url: &'a Url,
    pub accept: Accept,
    /// The user's headers. Empty once a redirect has left the first origin.
    pub headers: &'a [Header],
    /// The Authorization value that the URL's user name and password make.
    pub login: Option<&'a str>,
}

impl Request<'_> {
    fn user_value(&self, name: &str) -> Option<&[u8]> {
        let header = self
            .headers
            .iter()
            .find(|header| header.name.as_str().eq_ignore_ascii_case(name))?;
        Some(header.value.as_bytes())
    }

    pub fn authority(&self) -> &[u8] {
        self.user_value("host")
            .unwrap_or(authority(self.url).as_bytes())
    }

    pub fn path(&self) -> &str {
        &self.url[Position::BeforePath..Position::AfterQuery]
    }

    /// Every header but Host.
    pub fn lines(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let defaults = [
            ("User-Agent", USER_AGENT),
            ("Accept", self.accept.types),
            ("Accept-Encoding", self.accept.encodings),
        ];
        let user = self
            .headers
            .iter()
            .filter(|header| header.name != http::header::HOST);
        defaults
            .into_iter()
            .chain(self.login.map(|login| ("Authorization", login)))
            .filter(|(name, _)| self.user_value(name).is_none())
            .map(|(name, value)| (name, value.as_bytes()))
            .chain(user.map(|header| (header.name.as_str(), header.value.as_bytes())))
    }
}

/// The host, with the port unless that is the scheme's own.
pub(super) fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

pub(crate) fn same_origin(one: &Url, other: &Url) -> bool {
    one.scheme() == other.scheme() && authority(one) == authority(other)
}

/// The URL for a message: without the user name, password and query, where keys travel.
pub(crate) fn shown(url: &Url) -> String {
    format!("{}://{}{}", url.scheme(), authority(url), url.path())
}

/// Basic credentials (RFC 7617) from the URL's user name and password.
pub(super) fn login(url: &Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let pair: Vec<u8> = percent_decode_str(&pair).collect();
    Some(format!(
        "Basic {}",
        base64::engine::general_purpose::STANDARD.encode(pair)
    ))
}

/// Parses an absolute `http` or `https` URL. The parser would drop a tab or a line break inside
/// it, and so join two cells into a wrong URL.
pub(crate) fn parse_url(text: &str) -> Option<Url> {
    let text = text.trim();
    let url = Url::parse(text).ok()?;
    (is_http(&url)
        && url.as_str().len() <= URL_LIMIT
        && !text.bytes().any(|byte| byte.is_ascii_control()))
    .then_some(url)
}

pub(super) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
