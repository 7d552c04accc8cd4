//! A response head, exactly as the server sent it.

use memchr::memchr;

use crate::failure::{Failure, RequestError};

/// The most bytes of a response's heads, interim ones included.
pub(super) const HEAD_LIMIT: usize = 256 << 10;

pub(super) fn head_too_long() -> RequestError {
    Failure::Protocol.because(format!(
        "the response head is longer than {} KiB",
        HEAD_LIMIT >> 10
    ))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    Http10,
    Http11,
    H2,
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
        let mut start = 0;
        let mut lines = memchr::memchr_iter(b'\n', bytes).map(|end| {
            let line = &bytes[start..end];
            start = end + 1;
            line.trim_ascii_end()
        });
        let (version, status) = lines
            .next()
            .and_then(status_line)
            .ok_or_else(|| Failure::Protocol.because("the reply has no HTTP/1 status line"))?;
        let mut head = Self::new(status, version, bytes.len());
        for line in lines.filter(|line| !line.is_empty()) {
            if matches!(line[0], b' ' | b'\t') && !head.ends.is_empty() {
                head.unfold(line.trim_ascii());
            } else {
                // A colon in front is part of the name, as in a pseudo-header.
                let colon = memchr(b':', &line[1..]).map_or(line.len(), |at| at + 1);
                head.push(&line[..colon], line.get(colon + 1..).unwrap_or_default());
            }
        }
        Ok(head)
    }

    pub(super) fn push(&mut self, name: &[u8], value: &[u8]) {
        self.text.extend_from_slice(name);
        let name_end = self.text.len();
        self.text.extend_from_slice(value.trim_ascii());
        self.ends.push((name_end, self.text.len()));
    }

    /// Joins a continuation to the last value with one space (RFC 9112, section 5.2).
    fn unfold(&mut self, continuation: &[u8]) {
        if let Some((name_end, value_end)) = self.ends.last_mut() {
            if value_end > name_end {
                self.text.push(b' ');
            }
            self.text.extend_from_slice(continuation);
            *value_end = self.text.len();
        }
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
}

fn status_line(line: &[u8]) -> Option<(Version, u16)> {
    let mut words = line
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    let (protocol, number) = words.next()?.split_at_checked(5)?;
    let version = if number == b"1.0" {
        Version::Http10
    } else {
        Version::Http11
    };
    let is_http = protocol.eq_ignore_ascii_case(b"HTTP/") && number.first()?.is_ascii_digit();
    Some((version, status_code(words.next()?)?)).filter(|_| is_http)
}

pub(super) fn status_code(digits: &[u8]) -> Option<u16> {
    matches!(digits, [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']).then(|| {
        digits
            .iter()
            .fold(0, |code, digit| code * 10 + u16::from(digit - b'0'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn status_lines() {
        for (line, expected) in [
            ("HTTP/1.1 200 OK", Some((Version::Http11, 200))),
            ("HTTP/1.0 404", Some((Version::Http10, 404))),
            (
                "http/1.1  999  Request denied",
                Some((Version::Http11, 999)),
            ),
            ("HTTP/1.1 099 Low", None),
            ("HTTP/1.1 2000 OK", None),
            ("HTTP/1.1", None),
            ("HTTP/ 200", None),
            ("RTSP/1.0 200 OK", None),
        ] {
            assert_eq!(status_line(line.as_bytes()), expected, "{line}");
        }
    }

    #[test]
    fn lines_are_kept_as_sent() {
        for (text, expected) in [
            (
                "A: 1\r\nB:2\r\na:  3 \r\n",
                &[("A", "1"), ("B", "2"), ("a", "3")][..],
            ),
            ("A: 1\nB: 2\n", &[("A", "1"), ("B", "2")]),
            (
                "A: 1 \r\n \t 2\r\n\t3\r\nB: 4\r\n",
                &[("A", "1 2 3"), ("B", "4")],
            ),
            ("A:\r\n folded\r\n", &[("A", "folded")]),
            (
                "A:\r\nBad Name : x:y\r\nno colon\r\n",
                &[("A", ""), ("Bad Name ", "x:y"), ("no colon", "")],
            ),
        ] {
            let head = Head::parse(format!("HTTP/1.1 200 OK\r\n{text}\r\n").as_bytes()).unwrap();
            let expected = expected
                .iter()
                .map(|(name, value)| (name.as_bytes(), value.as_bytes()));
            assert!(head.lines().eq(expected), "{text:?}");
        }
    }
}
