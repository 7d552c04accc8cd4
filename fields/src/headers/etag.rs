//! ETag (RFC 9110 §8.8.3).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("etag", "ETag").checked_by(check, FINDINGS);

const GRAMMAR: Reference = rfc(9110, "8.8.3");

findings! {
    Mistake UNQUOTED = "etag/unquoted", GRAMMAR,
        "ETag without quotes",
        "An entity tag must be in quotes, so a cache may drop it or fail to match it.";
    Mistake MISPLACED_QUOTE = "etag/misplaced-quote", GRAMMAR,
        "ETag with a misplaced quote",
        "The quotes are not around the whole tag, so a cache may fail to match it.";
    Mistake FORBIDDEN_CHARACTER = "etag/forbidden-character", GRAMMAR,
        "ETag with a space or control character",
        "A tag cannot hold a space or control character, so a cache may fail to match it.";
    Mistake LOWER_CASE_WEAK = "etag/lower-case-weak", GRAMMAR,
        "ETag that starts with a lower-case w/",
        "Only W/ in capitals marks a weak tag, so a cache may fail to match it.";
    Mistake EMPTY = "etag/empty", GRAMMAR,
        "Empty ETag",
        "There is no tag, so a cache cannot validate with it.";
}

/// The kind of an entity tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityTag {
    /// It changes whenever the bytes do.
    Strong,
    /// It starts with `W/`.
    Weak,
}

impl EntityTag {
    /// The kind of a value that follows the grammar exactly.
    pub fn parse(value: &[u8]) -> Option<Self> {
        let (kind, quoted) = match value.strip_prefix(b"W/") {
            Some(quoted) => (Self::Weak, quoted),
            None => (Self::Strong, value),
        };
        let opaque = quoted.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let is_etagc = |byte| matches!(byte, b'!' | b'#'..=b'~' | 0x80..);
        every(opaque, is_etagc).then_some(kind)
    }
}

fn check(value: &[u8], faults: &mut Faults) {
    if EntityTag::parse(value).is_some() {
        return;
    }
    let tag = value.strip_prefix(b"W/").unwrap_or(value);
    let quotes = tag.iter().filter(|&&byte| byte == b'"').count();
    match tag {
        _ if value.is_empty() => faults.raise(EMPTY, value),
        _ if quotes == 0 => faults.raise(UNQUOTED, tag),
        [b'w', b'/', rest @ ..] if EntityTag::parse(rest).is_some() => {
            faults.raise(LOWER_CASE_WEAK, &tag[..2]);
        }
        [b'"', .., b'"'] if quotes == 2 => faults.raise(FORBIDDEN_CHARACTER, tag),
        _ => faults.raise(MISPLACED_QUOTE, tag),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#""xyzzy""#, &[]),
            (r#"W/"xyzzy""#, &[]),
            (r#""""#, &[]),
            (r#""é,\""#, &[]),
            ("xyzzy", &[UNQUOTED]),
            ("", &[EMPTY]),
            (r#"""#, &[MISPLACED_QUOTE]),
            (r#"w/"xyzzy""#, &[LOWER_CASE_WEAK]),
            (r#""a b""#, &[FORBIDDEN_CHARACTER]),
            (r#""a"-gzip"#, &[MISPLACED_QUOTE]),
        ],
    );
    assert_eq!(marked(&HEADER, "W/xyzzy"), ["xyzzy"]);
    assert_eq!(EntityTag::parse(br#"W/"a""#), Some(EntityTag::Weak));
}
