//! HTTP/1.1 on a wire (RFC 9112). General clients repair or refuse the very heads that
//! headcount is there to count, so heads are taken from the bytes.

use bytes::Buf;
use memchr::memchr;

use super::body::check_size;
use super::head::{HEAD_LIMIT, Head, Version, head_too_long};
use super::proxy::Proxy;
use super::request::{Request, authority};
use super::wire::Wire;
use crate::failure::{Failure, RequestError};

/// The request's bytes. A proxy that forwards it needs the whole URL.
pub(super) fn encode(request: &Request, forwarder: Option<&Proxy>) -> Vec<u8> {
    let mut out = Vec::with_capacity(512);
    out.extend_from_slice(b"GET ");
    if forwarder.is_some() {
        out.extend_from_slice(b"http://");
        out.extend_from_slice(authority(request.url).as_bytes());
    }
    out.extend_from_slice(request.path().as_bytes());
    finish_head(
        &mut out,
        request.authority(),
        request.lines().chain(forwarder.and_then(Proxy::login)),
    );
    out
}

/// Appends all that follows the request's target.
pub(super) fn finish_head<'a>(
    out: &mut Vec<u8>,
    host: &[u8],
    lines: impl Iterator<Item = (&'a str, &'a [u8])>,
) {
    out.extend_from_slice(b" HTTP/1.1\r\nHost: ");
    out.extend_from_slice(host);
    for (name, value) in lines {
        out.extend_from_slice(b"\r\n");
        out.extend_from_slice(name.as_bytes());
        out.extend_from_slice(b": ");
        out.extend_from_slice(value);
    }
    out.extend_from_slice(b"\r\n\r\n");
}

/// Reads the final head, passing over interim ones.
pub(super) async fn read_head(wire: &mut Wire) -> Result<Head, RequestError> {
    let mut room = HEAD_LIMIT;
    wire.fill_to(1).await?;
    wire.answered = true;
    loop {
        // Another protocol's greeting is refused now, and not at the timeout.
        wire.fill_to(1).await?;
        if !matches!(wire.buffer[0], b'H' | b'h' | b' ' | b'\r' | b'\n') {
            return Err(Failure::Protocol.because("the reply is not HTTP"));
        }
        let length = section_length(wire, room).await?;
        room -= length;
        let is_blank = is_blank(&wire.buffer[..length]);
        let head = (!is_blank)
            .then(|| Head::parse(&wire.buffer[..length]))
            .transpose()?;
        wire.buffer.advance(length);
        if let Some(head) = head.filter(|head| !head.is_interim()) {
            return Ok(head);
        }
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b'\r' | b'\n'))
}

/// Buffers lines up to a blank one, and gives their length with it.
async fn section_length(wire: &mut Wire, limit: usize) -> Result<usize, RequestError> {
    let mut start = 0;
    loop {
        let end = line_end(wire, start, limit).await?;
        if is_blank(&wire.buffer[start..end]) {
            return Ok(end);
        }
        start = end;
    }
}

/// Buffers the line that begins at `start`, and gives the position after it.
async fn line_end(wire: &mut Wire, mut start: usize, limit: usize) -> Result<usize, RequestError> {
    loop {
        let end = wire.buffer.len().min(limit);
        if let Some(found) = memchr(b'\n', &wire.buffer[start..end]) {
            return Ok(start + found + 1);
        }
        if end == limit {
            return Err(head_too_long());
        }
        start = end;
        wire.fill().await?;
    }
}

enum Framing {
    Length(usize),
    Chunked,
    UntilClose,
}

/// How the body ends (RFC 9112, section 6.3).
fn framing(head: &Head) -> Result<Framing, RequestError> {
    if matches!(head.status, 101 | 204 | 304) {
        return Ok(Framing::Length(0));
    }
    if let Some(coding) = head.members("transfer-encoding").last() {
        let chunked = coding.eq_ignore_ascii_case(b"chunked");
        return Ok(if chunked {
            Framing::Chunked
        } else {
            Framing::UntilClose
        });
    }
    let mut lengths = head
        .members("content-length")
        .map(|digits| number(digits, 10));
    match lengths.next() {
        None => Ok(Framing::UntilClose),
        Some(Some(length)) if lengths.all(|other| other == Some(length)) => {
            Ok(Framing::Length(length))
        }
        Some(_) => {
            Err(Failure::Protocol.because("the response's Content-Length is not one number"))
        }
    }
}

fn number(digits: &[u8], radix: u32) -> Option<usize> {
    usize::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

/// Reads the body after `head`, and tells whether the connection can take another request.
pub(super) async fn read_body(
    wire: &mut Wire,
    head: &Head,
    limit: usize,
) -> Result<(Vec<u8>, bool), RequestError> {
    let mut body = Vec::new();
    match framing(head)? {
        Framing::Length(length) => {
            check_size(length, limit)?;
            wire.take(length, &mut body).await?;
        }
        Framing::Chunked => read_chunks(wire, &mut body, limit).await?,
        Framing::UntilClose => loop {
            check_size(body.len() + wire.buffer.len(), limit)?;
            wire.take(wire.buffer.len(), &mut body).await?;
            if !wire.try_fill().await? {
                return Ok((body, false));
            }
        },
    }
    let asks = |option: &[u8]| {
        head.members("connection")
            .any(|member| member.eq_ignore_ascii_case(option))
    };
    let persists = !asks(b"close") && (head.version == Version::Http11 || asks(b"keep-alive"));
    Ok((body, persists && head.status != 101))
}

async fn read_chunks(
    wire: &mut Wire,
    body: &mut Vec<u8>,
    limit: usize,
) -> Result<(), RequestError> {
    let malformed = || Failure::Protocol.because("the response has a malformed chunk");
    loop {
        let end = line_end(wire, 0, HEAD_LIMIT).await?;
        let digits = &wire.buffer[..memchr(b';', &wire.buffer[..end]).unwrap_or(end)];
        let size = number(digits.trim_ascii(), 16).ok_or_else(malformed)?;
        wire.buffer.advance(end);
        if size == 0 {
            let trailers = section_length(wire, HEAD_LIMIT).await?;
            wire.buffer.advance(trailers);
            return Ok(());
        }
        check_size(size.saturating_add(body.len()), limit)?;
        wire.take(size, body).await?;
        let end = line_end(wire, 0, HEAD_LIMIT).await?;
        if !is_blank(&wire.buffer[..end]) {
            return Err(malformed());
        }
        wire.buffer.advance(end);
    }
}
