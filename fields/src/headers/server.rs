//! Server (RFC 9110 §10.2.4).

use std::borrow::Cow;

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("server", "Server")
    .with_parts(parts)
    .checked_by(check, FINDINGS);

findings! {
    Warning INVALID = "server/invalid", rfc(9110, "10.2.4"),
        "Server that is not products and comments",
        "No browser acts on the field, but tools that read it may get the software's name wrong.";
}

/// The first product that the field names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product<'a> {
    /// In lower case. It may be empty.
    pub name: Cow<'a, [u8]>,
    /// The digits and dots that its version starts with.
    pub version: Option<&'a [u8]>,
}

impl<'a> Product<'a> {
    /// Many names have spaces, against the grammar, so a space ends one only before a number.
    pub fn first(value: &'a [u8]) -> Self {
        let ends_name = |&at: &usize| match value[at] {
            b' ' => value.get(at + 1).is_some_and(u8::is_ascii_digit),
            byte => b"/(,;:?=".contains(&byte),
        };
        let (name, rest) = value.split_at((0..value.len()).find(ends_name).unwrap_or(value.len()));
        let version = match rest {
            [b'/' | b' ', rest @ ..] => rest
                .split(|&byte| !byte.is_ascii_digit() && byte != b'.')
                .next(),
            _ => None,
        };
        Self {
            name: lower(name.trim_ascii()),
            version: version.filter(|version| !version.is_empty()),
        }
    }
}

fn check(value: &[u8], faults: &mut Faults) {
    let mut rest = value;
    loop {
        let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or(rest);
        let is_product = is_protocol(word);
        // The first element must be a product.
        let comment = after_comment(rest).filter(|_| rest.len() < value.len());
        match comment.or(is_product.then(|| &rest[word.len()..])) {
            Some([]) => return,
            Some([b' ' | b'\t', after @ ..]) => rest = after.trim_ascii_start(),
            _ => return faults.raise(INVALID, word),
        }
    }
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    let Product { name, version } = Product::first(value);
    parts.piece("product", &name);
    if let Some(version) = version {
        parts.piece("version", version);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Apache/2.4.1 (Unix (a, b)) OpenSSL/1.0.2k-fips", &[]),
            ("Google Frontend", &[]),
            ("Jetty(9.4)", &[INVALID]),
            ("Apache/2 (Unix", &[INVALID]),
            ("", &[INVALID]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, "Apache/2.4.1-a (Unix)"),
        [".product=apache", ".version=2.4.1"]
    );
}
