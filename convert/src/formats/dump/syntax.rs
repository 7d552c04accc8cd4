//! Rows, cells and escapes. No I/O, and no knowledge of what a column means.

pub(super) const CUT_SHORT: &str = "the row is cut short";
const NULL: &[u8] = b"\\N";
/// Above the widest table that the HTTP Archive has dumped.
const MAX_CELLS: usize = 1000;

/// A cell's text with its escapes still in it, or `None` for NULL.
pub(super) type RawCell<'a> = Option<&'a [u8]>;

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

    pub fn split<'a>(self, row: &'a [u8], cells: &mut Vec<RawCell<'a>>) -> Result<(), String> {
        cells.clear();
        match self {
            Self::Quoted => split_quoted(row, cells),
            Self::Tabs => split_tabs(row, cells),
        }
        .map_err(|cause| format!("{cause} (column {}, counting from 0)", cells.len()))
    }
}

fn split_quoted<'a>(mut rest: &'a [u8], cells: &mut Vec<RawCell<'a>>) -> Result<(), &'static str> {
    while cells.len() < MAX_CELLS {
        let (cell, after) = match rest {
            [b'\\', b'N', after @ ..] => (None, after),
            [b'"', text @ ..] => {
                let end = find_unescaped(b'"', text).ok_or(CUT_SHORT)?;
                (Some(&text[..end]), &text[end + 1..])
            }
            [] | [b'\\'] => return Err(CUT_SHORT),
            _ => return Err("a value is neither in quotes nor \\N"),
        };
        match after {
            [b',', next @ ..] => rest = next,
            [] => {
                cells.push(cell);
                return Ok(());
            }
            _ => return Err("a value is not followed by a comma"),
        }
        cells.push(cell);
    }
    Err("the row has too many columns")
}

fn split_tabs<'a>(mut rest: &'a [u8], cells: &mut Vec<RawCell<'a>>) -> Result<(), &'static str> {
    while cells.len() < MAX_CELLS {
        let end = find_unescaped(b'\t', rest);
        let cell = &rest[..end.unwrap_or(rest.len())];
        cells.push((cell != NULL).then_some(cell));
        match end {
            Some(end) => rest = &rest[end + 1..],
            None => return Ok(()),
        }
    }
    Err("the row has too many columns")
}

#[inline]
fn find_unescaped(byte: u8, text: &[u8]) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + memchr::memchr(byte, &text[from..])?;
        if !escapes_next(&text[..at]) {
            return Some(at);
        }
        from = at + 1;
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

/// A cell's value. `buffer` holds it if it has escapes.
#[inline]
pub(super) fn unescape<'a>(mut raw: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if !raw.contains(&b'\\') {
        return raw;
    }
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
