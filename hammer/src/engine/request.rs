//! One GET request, apart from its encoding.

use base64::Engine as _;
use http::header::{COOKIE, HOST};
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::config::Header;

const USER_AGENT: &str = concat!("headcount/", env!("CARGO_PKG_VERSION"));
pub(crate) const URL_LIMIT: usize = 64 << 10;

/// The Accept value of a request for anything.
pub(crate) const ACCEPT_ANY: &str = "*/*";
/// What browsers accept for a page (Fetch Standard, "document Accept header value").
pub(crate) const ACCEPT_PAGE: &str =
    "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";

pub(super) struct Request<'a> {
    pub url: &'a Url,
    pub accept: &'static str,
    /// The user's headers. Empty once a redirect has left the first origin.
    pub headers: &'a [Header],
    /// The Authorization value that the URL's user name and password make.
    pub login: Option<&'a str>,
    /// The Cookie value, which includes the user's own. Empty if there is none.
    pub cookie: Vec<u8>,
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
        // Browsers offer the newer codings only over TLS, where no middlebox can mangle them.
        let encodings = match self.url.scheme() {
            "https" => "gzip, deflate, br, zstd",
            _ => "gzip, deflate",
        };
        let defaults = [
            ("User-Agent", USER_AGENT),
            ("Accept", self.accept),
            ("Accept-Encoding", encodings),
            ("Accept-Language", "en-US,en;q=0.9"),
        ];
        let user = self
            .headers
            .iter()
            .filter(|header| header.name != HOST && header.name != COOKIE);
        let cookie = (!self.cookie.is_empty()).then_some(("Cookie", &self.cookie[..]));
        defaults
            .into_iter()
            .chain(self.login.map(|login| ("Authorization", login)))
            .filter(|(name, _)| self.user_value(name).is_none())
            .map(|(name, value)| (name, value.as_bytes()))
            .chain(user.map(|header| (header.name.as_str(), header.value.as_bytes())))
            .chain(cookie)
    }
}

/// The host, with the port unless that is the scheme's own.
pub(super) fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

pub(super) fn port(url: &Url) -> u16 {
    url.port_or_known_default().unwrap_or(80)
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
    (can_request(&url) && !text.bytes().any(|byte| byte.is_ascii_control())).then_some(url)
}

/// What to say after text that [`parse_url`] refuses.
pub(crate) fn url_fault(text: &[u8]) -> &'static str {
    match text.len() > URL_LIMIT {
        true => "is longer than the limit of 64 KiB for a URL",
        false => "is not an http or https URL",
    }
}

pub(super) fn can_request(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.as_str().len() <= URL_LIMIT
}

#[test]
fn a_url_past_the_limit_is_refused_for_its_length() {
    let mut longest = String::from("https://a.example/");
    longest += &"a".repeat(URL_LIMIT - longest.len());
    assert!(parse_url(&longest).is_some());
    let longer = longest + "a";
    assert!(parse_url(&longer).is_none());
    assert!(url_fault(longer.as_bytes()).contains("64 KiB"));
}
