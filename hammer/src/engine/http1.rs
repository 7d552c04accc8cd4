//! HTTP/1.1 on a connection (RFC 9112). General clients repair or refuse the very heads that
//! headcount is there to count, so heads are taken from the bytes.

use bytes::Buf;
use headcount_store::{StatusLine, head_length};
use memchr::memchr;

use super::body::{check_size, is_compression};
use super::head::{HEAD_LIMIT, Head, Version, head_too_long, no_status, not_http, parse_number};
use super::request::{Request, authority};
use super::transport::{Transport, closed_early};
use crate::failure::{Cause, RequestError};

/// After this many bytes it is clear whether a reply begins with a status line.
const STATUS_LINE_START: usize = 8;
/// How much of an unfinished head is searched for the end of its status line.
const STATUS_LINE_CHECKED: usize = 256;

/// The request's bytes. A proxy that forwards it needs the whole URL, and perhaps a login.
pub(super) fn encode(
    request: &Request,
    is_forwarded: bool,
    proxy_login: Option<(&str, &[u8])>,
) -> Vec<u8> {
    let mut out = Vec::with_capacity(512);
    out.extend_from_slice(b"GET ");
    if is_forwarded {
        out.extend_from_slice(b"http://");
        out.extend_from_slice(authority(request.url).as_bytes());
    }
    out.extend_from_slice(request.path().as_bytes());
    finish_head(
        &mut out,
        request.authority(),
        request.lines().chain(proxy_login),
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

/// Reads the final head, passing over interim ones. Browsers let the end of the connection end a
/// head, except over TLS, where cutting a head short would be an attack.
pub(super) async fn read_head(
    transport: &mut Transport,
    is_secure: bool,
) -> Result<Head, RequestError> {
    transport.fill_to(1).await?;
    transport.answered = true;
    let (mut room, mut searched) = (HEAD_LIMIT, 0);
    loop {
        // Empty lines may be left over from the response before.
        let is_line_end = |byte: &&u8| matches!(byte, b'\r' | b'\n');
        let empty_lines = transport.buffer.iter().take_while(is_line_end).count();
        transport.buffer.advance(empty_lines);
        room = room.checked_sub(empty_lines).ok_or_else(head_too_long)?;

        let bytes = &transport.buffer[..transport.buffer.len().min(room)];
        if let Some(length) = head_length(bytes, searched) {
            let head = Head::parse(&bytes[..length])?;
            transport.buffer.advance(length);
            if !head.is_interim() {
                return Ok(head);
            }
            (room, searched) = (room - length, 0);
            continue;
        }
        if bytes.len() == room {
            return Err(head_too_long());
        }
        // Another protocol's greeting is refused now, and not at the timeout.
        if bytes.len() >= STATUS_LINE_START {
            let start = &bytes[..bytes.len().min(STATUS_LINE_CHECKED)];
            let line = StatusLine::parse(start).ok_or_else(not_http)?;
            if line.status.is_none() && start[STATUS_LINE_START - 1..].contains(&b'\n') {
                return Err(no_status());
            }
            searched = bytes.len();
        }
        if !transport.try_fill().await? {
            let head = Head::parse(&transport.buffer.split()).ok();
            let head = head.filter(|head| !is_secure && !head.is_interim());
            return head.ok_or_else(closed_early);
        }
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b'\r' | b'\n'))
}

/// Buffers lines up to a blank one, and gives their length with it.
async fn section_length(transport: &mut Transport, limit: usize) -> Result<usize, RequestError> {
    let mut start = 0;
    loop {
        let end = line_end(transport, start, limit).await?;
        if is_blank(&transport.buffer[start..end]) {
            return Ok(end);
        }
        start = end;
    }
}

/// Buffers the line that begins at `start`, and gives the position after it.
async fn line_end(
    transport: &mut Transport,
    mut start: usize,
    limit: usize,
) -> Result<usize, RequestError> {
    loop {
        let end = transport.buffer.len().min(limit);
        if let Some(found) = memchr(b'\n', &transport.buffer[start..end]) {
            return Ok(start + found + 1);
        }
        if end == limit {
            return Err(head_too_long());
        }
        start = end;
        transport.fill().await?;
    }
}

enum Framing {
    Length(usize),
    Chunked,
    UntilClose,
}

/// How the body ends (RFC 9112, section 6.3).
fn framing(head: &Head) -> Result<Framing, RequestError> {
    let is_chunked = |coding: &[u8]| coding.eq_ignore_ascii_case(b"chunked");
    Ok(if head.has_no_body() {
        Framing::Length(0)
    } else if head.transfer_codings().any(is_chunked) {
        Framing::Chunked
    } else if head.transfer_codings().any(is_compression) {
        Framing::UntilClose
    } else {
        head.content_length()?
            .map_or(Framing::UntilClose, Framing::Length)
    })
}

/// Reads the body after `head`, and tells whether the connection can take another request.
pub(super) async fn read_body(
    transport: &mut Transport,
    head: &Head,
    limit: usize,
) -> Result<(Vec<u8>, bool), RequestError> {
    let mut body = Vec::new();
    match framing(head)? {
        Framing::Length(length) => {
            check_size(length, limit)?;
            transport.take(length, &mut body).await?;
        }
        Framing::Chunked => read_chunks(transport, &mut body, limit).await?,
        Framing::UntilClose => loop {
            check_size(body.len() + transport.buffer.len(), limit)?;
            transport.take(transport.buffer.len(), &mut body).await?;
            if !transport.try_fill().await? {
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
    transport: &mut Transport,
    body: &mut Vec<u8>,
    limit: usize,
) -> Result<(), RequestError> {
    let malformed = || Cause::BAD_FRAMING.because("the response has a malformed chunk");
    loop {
        let end = line_end(transport, 0, HEAD_LIMIT).await?;
        let digits = &transport.buffer[..memchr(b';', &transport.buffer[..end]).unwrap_or(end)];
        let size = parse_number(digits.trim_ascii(), 16).ok_or_else(malformed)?;
        transport.buffer.advance(end);
        if size == 0 {
            let trailers = section_length(transport, HEAD_LIMIT).await?;
            transport.buffer.advance(trailers);
            return Ok(());
        }
        check_size(size.saturating_add(body.len()), limit)?;
        transport.take(size, body).await?;
        let end = line_end(transport, 0, HEAD_LIMIT).await?;
        if !is_blank(&transport.buffer[..end]) {
            return Err(malformed());
        }
        transport.buffer.advance(end);
    }
}
