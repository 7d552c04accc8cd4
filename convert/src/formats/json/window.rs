//! Walks the outer levels of a document of any size, and has each value below them parsed whole.

use std::io::{self, Read};

use serde::de::{DeserializeOwned, IgnoredAny};

use super::long_strings::LongStringsCut;
use super::nesting;
use super::parse::{MAX_ITEM_BYTES, cause, parse_first};
use crate::error::{OverLimit, Stop};
use crate::stream::without_bom;

const READ_BYTES: usize = 512 << 10;

pub(in crate::formats) struct Window<R> {
    stream: LongStringsCut<R>,
    buffer: Vec<u8>,
    /// How much of the buffer is done with.
    at: usize,
    /// The bytes that came before the buffer.
    passed: u64,
    /// Why the stream gives no more. An error is due once the buffer is used up.
    end: Option<io::Result<()>>,
}

impl<R: Read> Window<R> {
    pub fn new(stream: R) -> Self {
        Self {
            stream: LongStringsCut::new(stream),
            buffer: Vec::new(),
            at: 0,
            passed: 0,
            end: None,
        }
    }

    /// Whether another document follows.
    pub fn next_document(&mut self) -> Result<bool, Stop> {
        self.peek()?;
        self.at = self.buffer.len() - without_bom(&self.buffer[self.at..]).len();
        Ok(self.peek()?.is_some())
    }

    /// Reads an object. `member` gets each name, and must read its value.
    pub fn object(
        &mut self,
        mut member: impl FnMut(&mut Self, &str) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.sequence(*b"{}", |window| {
            let name: String = window.owned()?;
            window.expect(b':')?;
            member(window, &name)
        })
    }

    /// Reads an array. `element` must read one value.
    pub fn array(
        &mut self,
        element: impl FnMut(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.sequence(*b"[]", element)
    }

    pub fn skip(&mut self) -> Result<(), Stop> {
        self.owned().map(|IgnoredAny| ())
    }

    /// Reads a value that is only a hint, and so is passed over if it has another form.
    pub fn optional<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Stop> {
        self.value(|bytes| match parse_first(bytes) {
            Ok((value, length)) => Ok((Some(value), length)),
            Err(_) => parse_first(bytes).map(|(IgnoredAny, length)| (None, length)),
        })
    }

    /// Reads one value. `parse` gets bytes that begin with it, and gives its length. If it fails
    /// for want of bytes, it is called again with more.
    pub fn value<T>(
        &mut self,
        mut parse: impl FnMut(&[u8]) -> serde_json::Result<(T, usize)>,
    ) -> Result<T, Stop> {
        self.peek()?;
        loop {
            let bytes = &self.buffer[self.at..];
            let parsed = parse(bytes);
            let length = match &parsed {
                Ok((_, length)) => *length,
                Err(error) => offset(bytes, error),
            };
            nesting::check(&bytes[..length]).map_err(|cause| self.damage(0, &cause))?;
            // A number that ends with the buffer may go on.
            let is_whole = parsed.is_ok() && !bytes[0].is_ascii_digit() && bytes[0] != b'-';
            if is_whole || length < bytes.len() || !self.read_more()? {
                let (value, _) = parsed.map_err(|error| self.damage(length, &cause(&error)))?;
                self.at += length;
                return Ok(value);
            }
        }
    }

    /// The next byte that is not whitespace.
    pub fn peek(&mut self) -> Result<Option<u8>, Stop> {
        loop {
            let rest = self.buffer[self.at..].trim_ascii_start();
            self.at = self.buffer.len() - rest.len();
            if let Some(&byte) = rest.first() {
                return Ok(Some(byte));
            }
            if !self.read_more()? {
                return Ok(None);
            }
        }
    }

    fn owned<T: DeserializeOwned>(&mut self) -> Result<T, Stop> {
        self.value(|bytes| parse_first(bytes))
    }

    fn sequence(
        &mut self,
        [open, close]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.expect(open)?;
        if self.peek()? != Some(close) {
            item(self)?;
            while self.peek()? == Some(b',') {
                self.at += 1;
                item(self)?;
            }
        }
        self.expect(close)
    }

    fn expect(&mut self, wanted: u8) -> Result<(), Stop> {
        match self.peek()? {
            Some(byte) if byte == wanted => self.at += 1,
            Some(_) => return Err(self.damage(0, &format!("expected `{}`", char::from(wanted)))),
            None => return Err(self.damage(0, "the JSON is cut short")),
        }
        Ok(())
    }

    /// At least doubles what is unread, so that parsing a value again takes linear time in all.
    fn read_more(&mut self) -> Result<bool, Stop> {
        let unread = self.buffer.len() - self.at;
        if self.end.is_none() {
            if unread >= MAX_ITEM_BYTES {
                return Err(self.failure(OverLimit::error("a JSON value", MAX_ITEM_BYTES)));
            }
            self.buffer.drain(..self.at);
            self.passed += std::mem::take(&mut self.at) as u64;
            let wanted = unread.max(READ_BYTES).min(MAX_ITEM_BYTES - unread);
            self.buffer.reserve_exact(wanted);
            let mut next = self.stream.by_ref().take(wanted as u64);
            match next.read_to_end(&mut self.buffer) {
                Ok(read) if read == wanted => {}
                ended => self.end = Some(ended.map(drop)),
            }
        }
        if self.buffer.len() - self.at > unread {
            return Ok(true);
        }
        match self.end.replace(Ok(())) {
            Some(Err(error)) => Err(self.failure(error)),
            _ => Ok(false),
        }
    }

    fn failure(&self, error: io::Error) -> Stop {
        match error.into() {
            Stop::Damaged(cause) => self.damage(self.buffer.len() - self.at, &cause),
            other => other,
        }
    }

    fn damage(&self, ahead: usize, cause: &str) -> Stop {
        let offset = self.passed + (self.at + ahead) as u64;
        let place = if self.stream.has_cut() { "after" } else { "at" };
        Stop::Damaged(format!("{cause}, {place} byte {offset}"))
    }
}

/// Where in `bytes` an error lies.
fn offset(bytes: &[u8], error: &serde_json::Error) -> usize {
    if error.is_eof() {
        return bytes.len();
    }
    let line_end = |line| memchr::memchr_iter(b'\n', bytes).nth(line);
    let line_start = error.line().checked_sub(2).and_then(line_end);
    (line_start.map_or(0, |end| end + 1) + error.column()).min(bytes.len())
}
