//! Field names (RFC 9110 §5.1 and §16.3.1).

use std::cell::RefCell;

use headcount_store::Memo;

use super::{Status, lookalikes, registry};
use crate::prelude::*;

findings! {
    Info UNREGISTERED = "field/unregistered-name", rfc(9110, "5.1"),
        "Header name that is not registered",
        "A recipient that does not know the name ignores the field, and another sender may mean something else by it.";
    Warning MISSPELT = "field/misspelt-name", rfc(9110, "5.1"),
        "Misspelt header name",
        "A recipient ignores a field that it does not know, so the one meant has no effect.";
    Info SCRAMBLED = "field/scrambled-name", rfc(9110, "5.1"),
        "Header name scrambled by an intermediary",
        "An intermediary seems to have overwritten the name, so that recipients ignore the field.";
    Mistake INVALID = "field/invalid-name", rfc(9110, "5.1"),
        "Invalid header name",
        "The name is not a token, so a recipient may drop the field or reject the response.";
    Warning DEPRECATED = "field/deprecated-name", rfc(9110, "16.3.1"),
        "Deprecated header",
        "The registry discourages this field, so recipients may not act on it.";
    Warning OBSOLETED = "field/obsoleted-name", rfc(9110, "16.3.1"),
        "Obsolete header",
        "The field is no longer part of any current specification, so recipients are likely to ignore it.";
    Warning REQUEST_ONLY = "field/request-only", rfc(9110, "10.1"),
        "Request header in a response",
        "A recipient ignores it, and it may give away what the server was sent.";
}

/// Accept and Accept-Encoding are not here, because a response may use them to say what the server
/// takes. Sorted by name.
const OF_REQUESTS: [&str; 33] = [
    "accept-charset",
    "accept-language",
    "access-control-request-headers",
    "access-control-request-method",
    "alt-used",
    "authorization",
    "available-dictionary",
    "cookie",
    "dictionary-id",
    "dnt",
    "early-data",
    "expect",
    "from",
    "host",
    "if-match",
    "if-modified-since",
    "if-none-match",
    "if-range",
    "if-unmodified-since",
    "max-forwards",
    "origin",
    "proxy-authorization",
    "range",
    "referer",
    "sec-fetch-dest",
    "sec-fetch-mode",
    "sec-fetch-site",
    "sec-fetch-user",
    "sec-websocket-key",
    "soapaction",
    "te",
    "upgrade-insecure-requests",
    "user-agent",
];

/// How a name falls short of being a current one in IANA's registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The registry discourages it.
    Deprecated,
    /// The registry says that it is out of use.
    Obsoleted,
    /// It is not a token.
    Invalid,
    /// It is not in the registry, and is like no name that is.
    Unregistered,
    /// It is probably a slip for this name.
    Misspelt(&'static str),
    /// An intermediary seems to have made it from this name.
    Scrambled(&'static str),
}

/// Whether a lower-case name is a capture's error, and no header's. Some tools record a status line as
/// a name, or a cookie up to the colon in its date.
pub fn is_misread(name: &[u8]) -> bool {
    name.starts_with(b"http/") || name.contains(&b'=')
}

impl Kind {
    /// The kind of a lower-case name, unless it is registered and current, or a capture's error.
    pub fn of(name: &[u8]) -> Option<Self> {
        thread_local! {
            static KINDS: RefCell<Memo<Option<Kind>>> = Memo::new(512 << 10).into();
        }
        KINDS.with_borrow_mut(|kinds| *kinds.get(name, Self::search))
    }

    fn search(name: &[u8]) -> Option<Self> {
        let found = registry::FIELDS.binary_search_by_key(&name, |(known, _)| known.as_bytes());
        match found.map(|index| registry::FIELDS[index].1) {
            Ok(Status::Permanent | Status::Provisional) => None,
            Ok(Status::Deprecated) => Some(Self::Deprecated),
            Ok(Status::Obsoleted) => Some(Self::Obsoleted),
            Err(_) if is_misread(name) => None,
            Err(_) if !is_token(name) => Some(Self::Invalid),
            Err(_) => (lookalikes::scrambled(name).map(Self::Scrambled))
                .or_else(|| lookalikes::misspelt(name).map(Self::Misspelt))
                .or(Some(Self::Unregistered)),
        }
    }

    fn finding(self) -> &'static Finding {
        match self {
            Self::Deprecated => DEPRECATED,
            Self::Obsoleted => OBSOLETED,
            Self::Invalid => INVALID,
            Self::Unregistered => UNREGISTERED,
            Self::Misspelt(_) => MISSPELT,
            Self::Scrambled(_) => SCRAMBLED,
        }
    }
}

/// The findings of a lower-case name. A retired header has one of its own.
pub fn check(name: &[u8]) -> impl Iterator<Item = &'static Finding> + use<> {
    let retired = Header::named(name).and_then(|header| header.retired);
    let standing = retired.or_else(|| Kind::of(name).map(Kind::finding));
    let of_requests = OF_REQUESTS.binary_search_by_key(&name, |known| known.as_bytes());
    standing
        .into_iter()
        .chain(of_requests.ok().map(|_| REQUEST_ONLY))
}

#[test]
fn cases() {
    assert!(OF_REQUESTS.is_sorted());
    let cases: [(&str, &[&Finding]); 11] = [
        ("etag", &[]),
        ("accept-encoding", &[]),
        ("x-own", &[UNREGISTERED]),
        ("exires", &[MISSPELT]),
        ("cneonction", &[SCRAMBLED]),
        ("e tag", &[INVALID]),
        ("id=1; expires=sun, 21-jan-2018 11", &[]),
        ("http/1.1 200 ok", &[]),
        ("set-cookie2", &[OBSOLETED]),
        ("p3p", &[headers::p3p::OBSOLETE]),
        ("accept-charset", &[DEPRECATED, REQUEST_ONLY]),
    ];
    for (name, expected) in cases {
        assert_eq!(Vec::from_iter(check(name.as_bytes())), expected, "{name}");
    }
}

#[test]
fn a_name_that_may_be_meant_as_it_is_is_not_misspelt() {
    let is_misspelt = |name: &str| matches!(Kind::of(name.as_bytes()), Some(Kind::Misspelt(_)));
    for name in [
        "served",
        "serve",
        "servers",
        "subset",
        "trainer",
        "locations",
        "content-age",
    ] {
        assert!(!is_misspelt(name), "{name}");
    }
    for name in [
        "expire",
        "expries",
        "loction",
        "serrver",
        "content-typ",
        "strict-transport-secuirt",
    ] {
        assert!(is_misspelt(name), "{name}");
    }
}
