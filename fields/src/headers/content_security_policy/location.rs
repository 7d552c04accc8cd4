//! Sources that are schemes or hosts (CSP 3 §2.3.1).

use crate::prelude::*;

/// Whether the word is a scheme such as `https:`, or a host with any scheme, port and path. The
/// path is not judged, since browsers accept any.
#[inline]
pub(super) fn is_location(word: &[u8]) -> bool {
    let rest = word.strip_prefix(b"https://").unwrap_or(word);
    is_host(rest) || is_any_location(word)
}

fn is_any_location(word: &[u8]) -> bool {
    let rest = match scheme(word).map(|scheme| &word[scheme.len() + 1..]) {
        Some([]) => return true,
        Some([b'/', b'/', rest @ ..]) => rest,
        _ => word,
    };
    let authority = split_once(rest, b'/').map_or(rest, |(authority, _)| authority);
    let (host, port) = split_once(authority, b':').unwrap_or((authority, b"*"));
    (host == b"*" || is_host(host)) && (port == b"*" || digits(port).is_some())
}

/// Whether the text is labels between dots, of which the first may be `*`.
#[inline]
fn is_host(text: &[u8]) -> bool {
    let name = text.strip_prefix(b"*.").unwrap_or(text);
    let [first, rest @ ..] = name else {
        return false;
    };
    let pairs = name.iter().zip(rest);
    *first != b'.'
        && every(name, |byte| {
            is_letter_digit_or_hyphen(byte) | (byte == b'.')
        })
        && !pairs.fold(false, |has, (&a, &b)| has | (a == b'.') & (b == b'.'))
}

/// Labels and the names of directives are made of these.
#[inline]
pub(super) fn is_letter_digit_or_hyphen(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'-')
}

/// Whether the source names no host. A port or a path narrows nothing, since an attacker's own
/// server can have any.
#[inline]
pub(super) fn is_any_host(source: &[u8]) -> bool {
    let is_wildcard = |host: &[u8]| matches!(host, [b'*'] | [b'*', b':' | b'/', ..]);
    match source {
        [_, _, _, _, b':', rest @ ..] | [_, _, _, _, _, b':', rest @ ..] if source[0] != b'*' => {
            (rest.is_empty() || rest.strip_prefix(b"//").is_some_and(is_wildcard))
                && ["https:", "http:"]
                    .iter()
                    .any(|it| after_prefix(source, it).is_some())
        }
        _ => is_wildcard(source),
    }
}

#[test]
fn grammar() {
    let valid = "* *:* *:*/ a a.example. *.a.example 127.0.0.1:80 a.example:443/a.js?b blob: \
        web+app: HTTPS://A.example wss://*.a.example:* chrome-extension://abc https://*/a/";
    for source in valid.split(' ') {
        assert!(is_location(source.as_bytes()), "{source}");
    }
    let invalid = "*a.example a.*.example a.* *. *.*.example .a.example a..example a_b.example \
        https:// https:/a.example https:a.example //a.example *://a.example http://[::1] \
        a.example:http a.example?b data:image/png about:blank \"a.example\" user@a.example :80";
    for source in invalid.split(' ') {
        assert!(!is_location(source.as_bytes()), "{source}");
    }
}
