//! Bodies can be far larger than any header, and are passed over without being kept.

use std::io::{self, BufRead, BufReader, Read};

use headcount_store::MAX_RECORD_BYTES;

use crate::error::OverLimit;

const KEPT_BYTES: usize = MAX_RECORD_BYTES;
/// A browser cannot hold a longer string.
const MAX_STRING_BYTES: usize = 512 << 20;
/// Stands for what was cut. The backslash is needed only after another, and the zeros complete
/// any `\u` escape. Outside a string this is a syntax error, so nothing is misread.
const MARK: &[u8] = br"\0000\u0000cut";

/// Whether this decoded string was cut.
pub(super) fn was_cut(text: &[u8]) -> bool {
    text.len() >= KEPT_BYTES / r"\u0000".len() && text.ends_with(b"\0cut")
}

/// JSON text in which every string is cut at [`KEPT_BYTES`].
pub(in crate::formats) struct LongStringsCut<R> {
    inner: BufReader<R>,
    /// The bytes since the last quote that began or ended a string.
    run: usize,
    /// Whether the next byte follows an escaping backslash.
    escaped: bool,
    unread_mark: &'static [u8],
    has_cut: bool,
}

impl<R: Read> LongStringsCut<R> {
    pub fn new(inner: R) -> Self {
        Self {
            inner: BufReader::with_capacity(64 << 10, inner),
            run: 0,
            escaped: false,
            unread_mark: &[],
            has_cut: false,
        }
    }

    /// Whether offsets in this text may differ from those in the file.
    pub fn has_cut(&self) -> bool {
        self.has_cut
    }

    fn cut(&mut self) -> io::Result<()> {
        let mark = &MARK[usize::from(!self.escaped)..];
        loop {
            let bytes = self.inner.fill_buf()?;
            let end = quotes(bytes, self.escaped).next();
            let passed = end.unwrap_or(bytes.len());
            self.escaped = is_escaped(&bytes[..passed], self.escaped);
            self.inner.consume(passed);
            self.run += passed;
            if self.run > MAX_STRING_BYTES {
                return Err(OverLimit::error("a JSON string", MAX_STRING_BYTES));
            }
            if end.is_some() || passed == 0 {
                break;
            }
        }
        if std::mem::take(&mut self.run) > KEPT_BYTES {
            (self.unread_mark, self.has_cut) = (mark, true);
        }
        Ok(())
    }
}

impl<R: Read> Read for LongStringsCut<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.run == KEPT_BYTES {
            self.cut()?;
        }
        if !self.unread_mark.is_empty() {
            return self.unread_mark.read(buffer);
        }
        let room = buffer.len().min(KEPT_BYTES - self.run);
        let read = self.inner.read(&mut buffer[..room])?;
        let bytes = &buffer[..read];
        let last_quote = quotes(bytes, self.escaped).next_back();
        self.run = last_quote.map_or(self.run + read, |quote| read - quote - 1);
        self.escaped = is_escaped(bytes, self.escaped);
        Ok(read)
    }
}

/// The quotes that begin or end strings.
pub(super) fn quotes(bytes: &[u8], escaped: bool) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(b'"', bytes).filter(move |&quote| !is_escaped(&bytes[..quote], escaped))
}

/// Whether the byte after `before` is escaped, given whether its first byte is.
fn is_escaped(before: &[u8], first_escaped: bool) -> bool {
    let backslashes = before
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'\\')
        .count();
    (backslashes % 2 == 1) != (first_escaped && backslashes == before.len())
}
