use std::borrow::Cow;

use crate::Line;

/// Lines are trimmed, so none ends with a space of its own.
const TRUNCATED: u8 = b' ';

/// All that one response sent under one header name: its lines, joined by newlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell<'a>(pub &'a [u8]);

impl<'a> Cell<'a> {
    /// Appends `line` to the bytes of a cell, of which it is the first line or a later one.
    pub fn push(cell: &mut Vec<u8>, line: Line<'_>, first: bool) {
        if !first {
            cell.push(b'\n');
        }
        cell.extend_from_slice(line.value);
        if line.truncated {
            cell.push(TRUNCATED);
        }
    }

    /// The value of each line.
    pub fn lines(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.marked_lines().map(|(value, _)| value)
    }

    /// Whether the source cut any line short.
    pub fn is_truncated(self) -> bool {
        self.marked_lines().any(|(_, truncated)| truncated)
    }

    /// Whether the source lost all of the value, as crawlers do when they store a body decoded.
    #[inline]
    pub fn is_lost(self) -> bool {
        self.0 == [TRUNCATED]
    }

    /// The value, and whether it was cut short, of a cell that is known to be one line.
    #[inline]
    pub fn only_line(self) -> (&'a [u8], bool) {
        unmark(self.0)
    }

    /// The lines joined by `, ` (RFC 9110 §5.3).
    #[inline]
    pub fn combined(self) -> Cow<'a, [u8]> {
        match memchr::memchr(b'\n', self.0) {
            None => Cow::Borrowed(unmark(self.0).0),
            Some(_) => Cow::Owned(self.lines().collect::<Vec<_>>().join(&b", "[..])),
        }
    }

    /// Each line's value, and whether it was cut short.
    pub(super) fn marked_lines(self) -> impl Iterator<Item = (&'a [u8], bool)> + Clone {
        let mut rest = Some(self);
        std::iter::from_fn(move || Self::take_line(&mut rest))
    }

    /// Takes the next line from the `rest` of a cell, and says whether it was cut short.
    #[inline]
    pub fn take_line(rest: &mut Option<Self>) -> Option<(&'a [u8], bool)> {
        let Self(bytes) = (*rest)?;
        let end = memchr::memchr(b'\n', bytes);
        *rest = end.map(|end| Self(&bytes[end + 1..]));
        Some(unmark(&bytes[..end.unwrap_or(bytes.len())]))
    }
}

#[inline]
fn unmark(line: &[u8]) -> (&[u8], bool) {
    match line {
        [value @ .., TRUNCATED] => (value, true),
        _ => (line, false),
    }
}
