//! URLs, by RFC 3986's grammar and as browsers read them.

use std::sync::LazyLock;

use url::Url;

use super::{digits, every, is_one_of, split_once};
use crate::origin::is_local;
use crate::{Faults, Finding};

/// The first character that a URI reference may hold only when it is percent-encoded.
pub fn unescaped(url: &[u8]) -> Option<&[u8]> {
    let is_plain = |byte| matches!(byte, b'!' | b'$' | b'&'..=b';' | b'=' | b'?'..=b'Z' | b'_' | b'a'..=b'z' | b'~');
    if every(url, is_plain) {
        return None;
    }
    let authority = authority(url).map(|authority| authority.as_ptr_range());
    let fragment = memchr::memchr(b'#', url);
    let is_allowed = |&at: &usize| match url[at] {
        byte if is_plain(byte) => true,
        b'%' => is_percent_encoded(&url[at..]),
        b'#' => fragment == Some(at),
        // They enclose an IPv6 address.
        b'[' | b']' => authority
            .as_ref()
            .is_some_and(|range| range.contains(&url[at..].as_ptr())),
        _ => false,
    };
    let at = (0..url.len()).find(|at| !is_allowed(at))?;
    let length = match url[at..].iter().position(u8::is_ascii) {
        Some(length) => length.max(1),
        None => url.len() - at,
    };
    Some(&url[at..at + length])
}

/// Raises `invalid` if a browser cannot resolve the URL, or else `needs_encoding` at its first
/// [`unescaped`] character.
pub fn check_url(
    url: &[u8],
    invalid: &'static Finding,
    needs_encoding: &'static Finding,
    faults: &mut Faults,
) {
    if !is_url(url) {
        faults.raise(invalid, url);
    } else if let Some(character) = unescaped(url) {
        faults.raise(needs_encoding, character);
    }
}

/// Whether the text starts with `%` and two hexadecimal digits.
pub fn is_percent_encoded(text: &[u8]) -> bool {
    matches!(text, [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit())
}

/// The scheme, if the URL is absolute.
pub fn scheme(url: &[u8]) -> Option<&[u8]> {
    let is_in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let (scheme, rest) = url.split_at(url.iter().position(|byte| !is_in_scheme(byte))?);
    (scheme.first()?.is_ascii_alphabetic() && rest[0] == b':').then_some(scheme)
}

fn authority(url: &[u8]) -> Option<&[u8]> {
    let rest = url[scheme(url).map_or(0, |scheme| scheme.len() + 1)..].strip_prefix(b"//")?;
    rest.split(|byte| b"/?#".contains(byte)).next()
}

/// Whether the authority is a name in lower case with nothing for a URL parser to judge.
fn is_ordinary(authority: &[u8]) -> bool {
    let last_label = authority.rsplit(|&byte| byte == b'.').next();
    every(
        authority,
        |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'),
    ) && last_label.is_some_and(|label| label.first().is_some_and(u8::is_ascii_lowercase))
        && !authority.windows(2).any(|pair| pair == b"--")
}

fn parse(url: &[u8]) -> Option<Url> {
    static BASE: LazyLock<Option<Url>> = LazyLock::new(|| Url::parse("https://base.invalid/").ok());
    BASE.as_ref()?.join(&String::from_utf8_lossy(url)).ok()
}

/// Whether a browser can resolve the URL against that of a page.
pub fn is_url(url: &[u8]) -> bool {
    matches!(url, [b'/', b'a'..=b'z', ..])
        || authority(url).is_some_and(is_ordinary)
        || parse(url).is_some()
}

/// Whether the URL is absolute, and neither uses TLS nor is on the loopback interface. Browsers
/// withhold many features there (Secure Contexts §3.1).
pub fn is_insecure(url: &[u8]) -> bool {
    if scheme(url).is_none_or(|scheme| is_one_of(scheme, &["https", "wss"])) {
        return false;
    }
    !parse(url).is_some_and(|url| url.host_str().is_some_and(|host| is_local(host.as_bytes())))
}

/// Whether the text is an origin just as a browser writes it in `Origin`: a scheme, a host and any
/// port but the default. Other spellings never match, since origins are compared as bytes.
pub fn is_origin(text: &[u8]) -> bool {
    let Some((scheme, [b'/', b'/', rest @ ..])) = split_once(text, b':') else {
        return false;
    };
    match scheme {
        b"http" | b"https" => {
            let is_as_written = |url: Url| url.origin().ascii_serialization().as_bytes() == text;
            // The URL Standard lets `*` into a host, but no page can be served from one.
            is_ordinary(rest) || !rest.contains(&b'*') && parse(text).is_some_and(is_as_written)
        }
        // Extensions and apps have origins of their own schemes.
        _ => {
            let port = split_once(rest, b':').map(|(_, port)| digits(port));
            self::scheme(text).is_some()
                && !scheme.iter().any(u8::is_ascii_uppercase)
                && authority(text) == Some(rest)
                && unescaped(rest).is_none()
                && !rest.contains(&b',')
                && port != Some(None)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters() {
        for (url, expected) in [
            ("http://[::1]:80/a%2Fb?c=d&e;f,g+h'(i)*#j/?", None),
            ("/a b", Some(" ")),
            ("/a?b[]=1", Some("[")),
            ("/100%", Some("%")),
            ("/a#b#c", Some("#")),
            ("/café", Some("é")),
        ] {
            assert_eq!(
                unescaped(url.as_bytes()),
                expected.map(str::as_bytes),
                "{url}"
            );
        }
    }

    #[test]
    fn security() {
        for url in [
            "https://a.example",
            "/r",
            "http://localhost:81",
            "http://[::1]:80",
        ] {
            assert!(!is_insecure(url.as_bytes()), "{url}");
        }
        assert!(is_insecure(b"http://notlocalhost:80"));
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn the_shortcut_agrees_with_the_parser(url in "(https?:|a:)?/{0,3}(xn--|[a1.:/x0-]){0,8}") {
            assert_eq!(is_url(url.as_bytes()), parse(url.as_bytes()).is_some());
        }
    }
}
