//! Rows and escapes. No I/O, and no knowledge of what a column means.

pub(super) const CUT_SHORT: &str = "the row is cut short";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row<'a> {
    /// Without the line end.
    pub text: &'a [u8],
    pub terminated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    /// `"1","2",\N`
    Quoted,
    /// The same with tabs and no quotes.
    Tabs,
}

impl Dialect {
    /// Rows begin with two numbers.
    pub fn of(start: &[u8]) -> Option<Self> {
        let after_number = |text: &'_ [u8]| match text.iter().position(|b| !b.is_ascii_digit()) {
            Some(digits) if digits > 0 => Some(digits),
            _ => None,
        };
        let (dialect, text, separator) = match start.strip_prefix(b"\"") {
            Some(text) => (Self::Quoted, text, &b"\",\""[..]),
            None => (Self::Tabs, start, &b"\t"[..]),
        };
        let second = text[after_number(text)?..].strip_prefix(separator)?;
        second.first()?.is_ascii_digit().then_some(dialect)
    }

    pub fn separator(self) -> u8 {
        match self {
            Self::Quoted => b',',
            Self::Tabs => b'\t',
        }
    }
}

/// Whether `before` ends with an odd number of backslashes.
#[inline]
fn escapes_next(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&b| b == b'\\').count() % 2 == 1
}

/// A copy with CRLF row ends may have had its escaped newlines changed too. The dump never
/// escapes a CR of its own.
fn ends_row(before_newline: &[u8]) -> bool {
    !escapes_next(without_cr(before_newline))
}

fn without_cr(text: &[u8]) -> &[u8] {
    text.strip_suffix(b"\r").unwrap_or(text)
}

/// The rows of a chunk that begins at the start of one.
pub(super) fn rows(mut chunk: &[u8]) -> impl Iterator<Item = Row<'_>> {
    std::iter::from_fn(move || {
        let all = Some(chunk).filter(|chunk| !chunk.is_empty())?;
        let end = memchr::memchr_iter(b'\n', all).find(|&at| ends_row(&all[..at]));
        chunk = end.map_or(&[], |end| &all[end + 1..]);
        Some(Row {
            text: without_cr(&all[..end.unwrap_or(all.len())]),
            terminated: end.is_some(),
        })
    })
}

/// The length of the whole rows in a chunk that begins at the start of one.
pub(super) fn last_row_end(chunk: &[u8]) -> Option<usize> {
    let newline = memchr::memrchr_iter(b'\n', chunk).find(|&at| ends_row(&chunk[..at]));
    newline.map(|at| at + 1)
}

/// A cell's value, written to `buffer`.
pub(super) fn unescape<'a>(mut raw: &[u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    buffer.clear();
    while let Some(at) = memchr::memchr(b'\\', raw) {
        buffer.extend_from_slice(&raw[..at]);
        let (byte, rest) = match &raw[at + 1..] {
            [b'0', rest @ ..] => (0, rest),
            [b'\r', b'\n', rest @ ..] => (b'\n', rest),
            [byte, rest @ ..] => (*byte, rest),
            [] => (b'\\', &[][..]),
        };
        buffer.push(byte);
        raw = rest;
    }
    buffer.extend_from_slice(raw);
    buffer
}
