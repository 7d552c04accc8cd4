//! A first line and named fields, which is the form of both a WARC header and an HTTP head.
//!
//! HTTP parsers refuse or drop a line whose name or value is invalid. Here those are findings, so
//! nothing is checked.

use std::borrow::Cow;

use crate::formats::scalar::integer;

pub(super) type Field<'a> = (Cow<'a, [u8]>, Cow<'a, [u8]>);

pub(super) struct Head<'a> {
    first_line: &'a [u8],
    fields: Vec<Field<'a>>,
}

impl<'a> Head<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
        let mut start = 0;
        let mut lines = ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]);
        let first_line = lines.next().unwrap_or_default();
        let mut fields: Vec<Field<'a>> = Vec::new();
        for line in lines.map(<[u8]>::trim_ascii_end) {
            match (line, fields.last_mut(), memchr::memchr(b':', line)) {
                // A folded line continues the value after one space (RFC 9112 §5.2).
                ([b' ' | b'\t', ..], Some((_, value)), _) => {
                    value.to_mut().push(b' ');
                    value.to_mut().extend_from_slice(line.trim_ascii_start());
                }
                // A pseudo-header is no field, and nor is a line without a colon.
                (_, _, Some(0) | None) => {}
                (_, _, Some(colon)) => {
                    fields.push((
                        line[..colon].into(),
                        line[colon + 1..].trim_ascii_start().into(),
                    ));
                }
            }
        }
        Self { first_line, fields }
    }

    pub fn from_fields(fields: Vec<Field<'a>>) -> Self {
        Self {
            first_line: b"",
            fields,
        }
    }

    /// The version and the status, if this is a response. An unreadable status is 0.
    pub fn status_line(&self) -> Option<(&'a [u8], i64)> {
        let words = self.first_line.split(u8::is_ascii_whitespace);
        let mut words = words.filter(|word| !word.is_empty());
        let version = words.next()?;
        let is_http = version.get(..5)?.eq_ignore_ascii_case(b"HTTP/");
        is_http.then(|| (version, words.next().and_then(integer).unwrap_or(0)))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.fields.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The values of a field, whose name may be in any case.
    pub fn all(&self, wanted: &str) -> impl Iterator<Item = &[u8]> {
        let named = self
            .fields()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(wanted.as_bytes()));
        named.map(|(_, value)| value)
    }

    pub fn get(&self, wanted: &str) -> Option<&[u8]> {
        self.all(wanted).next()
    }

    pub fn length(&self) -> Option<u64> {
        integer(self.get("Content-Length")?)?.try_into().ok()
    }
}
