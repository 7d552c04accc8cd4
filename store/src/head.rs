//! Reads the head of an HTTP/1 message from bytes: its status line and its field lines.
//!
//! Lines are found as Chromium finds them (`HttpUtil::AssembleRawHeaders`), because servers are
//! tested against browsers. There are two differences, so that only what was sent is reported: a
//! field with an invalid name is kept, and a missing status is not taken for 200.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};

/// Chromium looks for `HTTP` after at most this many bytes, which covers a byte order mark.
const MAX_JUNK_BYTES: usize = 4;

/// The first line of a response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatusLine<'a> {
    /// As it was sent, such as `HTTP/1.1`. Empty if it has no number.
    pub version: &'a [u8],
    /// `None` unless it is from 100 to 999. IIS's `403.6` is 403.
    pub status: Option<u16>,
}

impl<'a> StatusLine<'a> {
    /// Reads the line that `bytes` begin with. `None` means that they are no HTTP response.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (line, _) = split_line(&bytes[status_line_start(bytes)?..]);
        let mut words = line.split(is_blank).filter(|word| !word.is_empty());
        let version = match words.next()? {
            version @ [_, _, _, _, b'/', b'0'..=b'9', ..] => version,
            [_, _, _, _] | [_, _, _, _, b'/', ..] => &[],
            _ => return None,
        };
        let status = words.next().and_then(|word| {
            let digits = word.iter().take_while(|byte| byte.is_ascii_digit());
            status_code(&word[..digits.count()])
        });
        Some(Self { version, status })
    }

    /// Whether another head follows this one. 101 is final: what follows it is no longer HTTP.
    pub fn is_interim(self) -> bool {
        matches!(self.status, Some(100 | 102..=199))
    }
}

/// The status that these bytes spell, if they are three digits from 100 to 999.
pub fn status_code(digits: &[u8]) -> Option<u16> {
    let append = |code, digit: &u8| code * 10 + u16::from(digit - b'0');
    matches!(digits, [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']).then(|| digits.iter().fold(0, append))
}

/// The length of the head that `bytes` begin with, including the empty line that ends it. `None`
/// means that more bytes are needed.
///
/// A caller that gets the bytes in pieces passes the length of its last attempt as `searched`, and
/// otherwise 0, so that no byte is searched twice.
pub fn head_length(bytes: &[u8], searched: usize) -> Option<usize> {
    let start = match status_line_start(bytes) {
        Some(start) => start,
        // Empty lines may be the junk before a status line that has not arrived yet.
        None if bytes.len() < MAX_JUNK_BYTES + b"HTTP".len() => return None,
        None => 0,
    };
    let from = searched.clamp(start, bytes.len());
    let mut line_ends = memchr_iter(b'\n', &bytes[from..]).map(|at| from + at);
    let ends_empty_line =
        |&end: &usize| bytes[start..end].iter().rfind(|&&byte| byte != b'\r') == Some(&b'\n');
    line_ends.find(ends_empty_line).map(|end| end + 1)
}

/// A field's name as it was sent, and its value without the spaces and tabs around it. Only a
/// folded value is copied.
pub type FieldLine<'a> = (&'a [u8], Cow<'a, [u8]>);

/// The field lines of a head, in order and with repeats. `head` is one whole head and no more. Its
/// first line is passed over, whatever it is, so a WARC header can be read too.
///
/// A line without a colon is no field, and nor is one that begins with a colon.
///
/// ```
/// let head = b"HTTP/1.1 200 OK\r\nVary: a,\r\n b\r\nno colon\r\n\r\n";
/// let fields: Vec<_> = headcount_store::field_lines(head).collect();
/// assert_eq!(fields, [(&b"Vary"[..], b"a, b".into())]);
/// ```
pub fn field_lines(head: &[u8]) -> impl Iterator<Item = FieldLine<'_>> + Clone {
    let (_, mut rest) = split_line(&head[status_line_start(head).unwrap_or(0)..]);
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let mut line;
            (line, rest) = split_line(rest);
            let Some(colon @ 1..) = memchr(b':', line) else {
                continue;
            };
            let name = &line[..colon];
            let mut value = Cow::Borrowed(trim_blanks(&line[colon + 1..]));
            // A folded line continues the value after one space (RFC 9112 §5.2).
            while rest.first().is_some_and(is_blank) && !is_blank(&name[0]) {
                (line, rest) = split_line(rest);
                let continuation = trim_blanks(line);
                if !value.is_empty() && !continuation.is_empty() {
                    value.to_mut().push(b' ');
                }
                value.to_mut().extend_from_slice(continuation);
            }
            return Some((name, value));
        }
        None
    })
}

/// Removes the spaces and tabs around a value (RFC 9110 §5.5). Other whitespace, such as a form
/// feed, is part of it.
#[inline]
pub fn trim_blanks(mut value: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = value {
        value = rest;
    }
    while let [rest @ .., b' ' | b'\t'] = value {
        value = rest;
    }
    value
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn status_line_start(bytes: &[u8]) -> Option<usize> {
    let mut starts = bytes.windows(4).take(MAX_JUNK_BYTES + 1);
    starts.position(|start| start.eq_ignore_ascii_case(b"HTTP"))
}

/// The first line and what follows it. Any run of CRs and LFs ends a line.
#[inline]
fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, mut rest) = bytes.split_at(memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len()));
    while let [b'\r' | b'\n', after @ ..] = rest {
        rest = after;
    }
    (line, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn status_lines() {
        for (line, expected) in [
            ("HTTP/1.1 200 OK\r\n", Some(("HTTP/1.1", Some(200)))),
            ("HTTP/1.0 404", Some(("HTTP/1.0", Some(404)))),
            ("HTTP/2 200 \r\n", Some(("HTTP/2", Some(200)))),
            ("http/1.1  999  Denied", Some(("http/1.1", Some(999)))),
            ("HTTP/1.1 403.6 Forbidden", Some(("HTTP/1.1", Some(403)))),
            ("HTTP/1.1 200OK", Some(("HTTP/1.1", Some(200)))),
            ("\u{feff}HTTP/1.1 200 OK", Some(("HTTP/1.1", Some(200)))),
            ("\r\n\r\nHTTP/1.1 200 OK", Some(("HTTP/1.1", Some(200)))),
            ("HTTP 200 OK", Some(("", Some(200)))),
            ("HTTP/ 200", Some(("", Some(200)))),
            ("HTTP/1.1 099 Low", Some(("HTTP/1.1", None))),
            ("HTTP/1.1 2000 OK", Some(("HTTP/1.1", None))),
            ("HTTP/1.1\r\n200: x", Some(("HTTP/1.1", None))),
            ("12345HTTP/1.1 200 OK", None),
            ("http://a.example/ 200", None),
            ("RTSP/1.0 200 OK", None),
            ("", None),
        ] {
            let expected = expected.map(|(version, status)| StatusLine {
                version: version.as_bytes(),
                status,
            });
            assert_eq!(StatusLine::parse(line.as_bytes()), expected, "{line:?}");
        }
    }

    #[test]
    fn fields() {
        for (text, expected) in [
            ("A: 1\r\nB:2\r\na:\t3 \r\n", &["A=1", "B=2", "a=3"][..]),
            ("A: 1\nB: 2\r\r\nC: 3\rD: 4", &["A=1", "B=2", "C=3", "D=4"]),
            ("A: 1 \r\n \t 2\r\n \r\n\t3\r\nB: 4", &["A=1 2 3", "B=4"]),
            ("A:\r\n folded\r\nB:\r\n", &["A=folded", "B="]),
            ("A: 1\r\nno colon\r\n more\r\n:status: 200\r\n", &["A=1"]),
            (" A: 1\r\n 2\r\nB c : x:y\r\n", &[" A=1", "B c =x:y"]),
            ("A: \x0c1\x0c\r\n", &["A=\x0c1\x0c"]),
        ] {
            let head = format!("\r\nHTTP/1.1 500 Error: no\r\n{text}\r\n");
            let fields = field_lines(head.as_bytes())
                .map(|(name, value)| String::from_utf8([name, b"=", &value].concat()).unwrap());
            assert_eq!(fields.collect::<Vec<_>>(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_head_ends_at_its_empty_line_however_it_arrives() {
        for head in [
            "HTTP/1.1 200 OK\r\n\r\n",
            "HTTP/1.1 200 OK\nA: 1\n\n",
            "HTTP/1.1 200 OK\r\r\nA: 1\r\r\n\r\r\n",
            "HTTP/1.1 200 OK\r\nA: 1\r\n \r\nB: 2\n\r\n",
            "\r\n\r\nHTTP/1.1 200 OK\r\n\r\n",
        ] {
            let bytes = format!("{head}body\r\n\r\n").into_bytes();
            assert_eq!(head_length(&bytes, 0), Some(head.len()), "{head:?}");
            let bytewise = (1..bytes.len()).find_map(|end| head_length(&bytes[..end], end - 1));
            assert_eq!(bytewise, Some(head.len()), "{head:?}");
        }
    }
}
