//! Content-Encoding (RFC 9110 §8.4).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("content-encoding")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Warning UNKNOWN = "content-encoding/unknown", rfc(9110, "8.4.1"),
        "Content-Encoding that is not a registered coding",
        "A browser does not decode the content, and a strict client fails.";
    Warning IDENTITY = "content-encoding/identity", rfc(9110, "8.4"),
        "Content-Encoding: identity",
        "The name is reserved for Accept-Encoding, and a recipient acts as if the field were absent.";
    Warning ALIAS = "content-encoding/alias", rfc(9110, "8.4.1"),
        "Content-Encoding with the old name x-gzip or x-compress",
        "A recipient should read the name without x-, but not all do.";
    Warning SEVERAL_CODINGS = "content-encoding/several-codings", rfc(9110, "8.4"),
        "Content-Encoding with several codings",
        "A client must undo each coding in turn, and fails if one was applied only in name.";
    Warning TWICE = "content-encoding/twice", rfc(9110, "8.4"),
        "Content-Encoding with the same coding twice",
        "A recipient decodes the content twice, and fails if it was encoded only once.";
}

/// The codings in IANA's registry that compress, and SDCH, which browsers once decoded.
pub const COMPRESSING: [&str; 12] = [
    "gzip",
    "br",
    "zstd",
    "deflate",
    "compress",
    "dcb",
    "dcz",
    "x-gzip",
    "x-compress",
    "exi",
    "pack200-gzip",
    "sdch",
];

/// The name in lower case, if the coding is a known one.
pub fn known(coding: &[u8]) -> Option<&'static str> {
    let mut known = COMPRESSING.into_iter().chain(["identity", "aes128gcm"]);
    known.find(|name| coding.eq_ignore_ascii_case(name.as_bytes()))
}

/// Whether any of the field's codings compresses.
pub fn is_compressed(value: &[u8]) -> bool {
    let mut names = members(value).filter_map(|coding| known(coding.text()));
    names.any(|name| COMPRESSING.contains(&name))
}

fn check(value: &[u8], faults: &mut Faults) {
    for coding in members(value).map(Member::text) {
        match known(coding) {
            Some("identity") => faults.raise(IDENTITY, coding),
            Some("x-gzip" | "x-compress") => faults.raise(ALIAS, coding),
            Some(_) => {}
            None => faults.raise(UNKNOWN, coding),
        }
    }
    faults.raise_if(members(value).nth(1).is_some(), SEVERAL_CODINGS, value);
    if let Some(coding) = first_repeat(members(value).map(Member::text)) {
        faults.raise(TWICE, coding);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("GZIP", &[]),
            ("", &[]),
            ("text/html", &[UNKNOWN]),
            ("UTF-8", &[UNKNOWN]),
            ("none", &[UNKNOWN]),
            ("identity", &[IDENTITY]),
            ("x-gzip", &[ALIAS]),
            ("gzip\ngzip", &[SEVERAL_CODINGS, TWICE]),
            ("gzip, br", &[SEVERAL_CODINGS]),
        ],
    );
}
