//! A response head, exactly as the server sent it.

use headcount_store::{StatusLine, field_lines, trim_blanks};

use crate::failure::{Cause, RequestError};

/// The most bytes of a response's heads, interim ones included.
pub(super) const HEAD_LIMIT: usize = 256 << 10;

pub(super) fn head_too_long() -> RequestError {
    Cause::HEAD_TOO_LONG.because(format!(
        "the response head is longer than {} KiB",
        HEAD_LIMIT >> 10
    ))
}

pub(super) fn no_status() -> RequestError {
    Cause::NO_STATUS.because("the reply is not HTTP: its first line has no valid status")
}

pub(super) fn not_http() -> RequestError {
    Cause::NOT_HTTP.because("the reply is not HTTP")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    Http10,
    Http11,
    H2,
}

impl Version {
    /// The value of `:version`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Http10 => "http/1.0",
            Self::Http11 => "http/1.1",
            Self::H2 => "h2",
        }
    }
}

/// A status and its header lines, in order, with repeats and invalid names.
#[derive(Debug)]
pub(crate) struct Head {
    pub status: u16,
    pub version: Version,
    /// All names and values, end to end.
    text: Vec<u8>,
    /// Where each line's name and value end in `text`.
    ends: Vec<(usize, usize)>,
}

impl Head {
    pub(super) fn new(status: u16, version: Version, size: usize) -> Self {
        Self {
            status,
            version,
            text: Vec::with_capacity(size),
            ends: Vec::with_capacity(16),
        }
    }

    /// Reads an HTTP/1 head. Only the status line has to be right: all else is a finding.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, RequestError> {
        let line = StatusLine::parse(bytes).ok_or_else(not_http)?;
        // As in Chromium, a version that is missing or below 1.1 means 1.0.
        let version = match line.version.get("HTTP/".len()..) {
            Some([b'1', b'.', b'1'..=b'9', ..] | [b'2'..=b'9', ..]) => Version::Http11,
            _ => Version::Http10,
        };
        let mut head = Self::new(line.status.ok_or_else(no_status)?, version, bytes.len());
        field_lines(bytes).for_each(|(name, value)| head.push(name, &value));
        head.blank_out_line_breaks();
        Ok(head)
    }

    pub(super) fn push(&mut self, name: &[u8], value: &[u8]) {
        self.text.extend_from_slice(name);
        let name_end = self.text.len();
        self.text.extend_from_slice(trim_blanks(value));
        self.ends.push((name_end, self.text.len()));
    }

    /// Replaces each NUL, CR and LF with a space (RFC 9110, section 5.5), so that nothing that
    /// stores or repeats a field can take it for several.
    pub(super) fn blank_out_line_breaks(&mut self) {
        for byte in &mut self.text {
            let is_break = matches!(byte, 0 | b'\r' | b'\n');
            *byte = if is_break { b' ' } else { *byte };
        }
    }

    /// The bytes that it takes in memory.
    pub(super) fn size(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    /// 101 is final: whatever follows it is no longer HTTP.
    pub(super) fn is_interim(&self) -> bool {
        self.status < 200 && self.status != 101
    }

    pub fn lines(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut start = 0;
        self.ends.iter().map(move |&(name_end, value_end)| {
            let line = (&self.text[start..name_end], &self.text[name_end..value_end]);
            start = value_end;
            line
        })
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.lines()
            .filter(move |(other, _)| other.eq_ignore_ascii_case(name.as_bytes()))
            .map(|(_, value)| value)
    }

    pub fn first(&self, name: &str) -> Option<&[u8]> {
        self.values(name).next()
    }

    /// The members of a comma-separated field, over all of its lines.
    pub fn members(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.values(name)
            .flat_map(|value| value.split(|&byte| byte == b','))
            .map(<[u8]>::trim_ascii)
            .filter(|member| !member.is_empty())
    }

    /// The transfer codings. Only HTTP/1.1 has them, so browsers ignore the header elsewhere.
    pub(super) fn transfer_codings(&self) -> impl Iterator<Item = &[u8]> {
        self.members("transfer-encoding")
            .filter(|_| self.version == Version::Http11)
    }

    /// Whether the status says that no body follows, whatever the headers say.
    pub(super) fn has_no_body(&self) -> bool {
        matches!(self.status, 101 | 204 | 304)
    }

    /// The length of the body. As in browsers, a value that is no number is ignored, and two
    /// values that differ are an error.
    pub(super) fn content_length(&self) -> Result<Option<usize>, RequestError> {
        let as_number = |value| parse_number(value, 10).ok_or(value);
        let mut lengths = self.members("content-length").map(as_number);
        let first = lengths.next();
        if lengths.any(|other| Some(other) != first) {
            return Err(
                Cause::BAD_FRAMING.because("the response has two different Content-Lengths")
            );
        }
        Ok(first.and_then(Result::ok))
    }
}

/// Digits alone, with no sign.
pub(super) fn parse_number(digits: &[u8], radix: u32) -> Option<usize> {
    let digits = str::from_utf8(digits).ok()?;
    usize::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}
