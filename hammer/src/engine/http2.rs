//! HTTP/2 on a connection (RFC 9113), one stream at a time. General clients put fields into a map,
//! which loses their order, and refuse fields that HTTP/2 forbids, which are findings here.

use bytes::{Buf, BytesMut};
use headcount_store::status_code;

use super::body::check_size;
use super::head::{HEAD_LIMIT, Head, Version, head_too_long};
use super::hpack;
use super::request::Request;
use super::transport::Transport;
use crate::failure::{Cause, RequestError};

const PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
/// SETTINGS_ENABLE_PUSH is 0, and SETTINGS_INITIAL_WINDOW_SIZE is `WINDOW`.
const OUR_SETTINGS: &[u8] = &[0, 2, 0, 0, 0, 0, 0, 4, 1, 0, 0, 0];
const WINDOW: u32 = 1 << 24;
const FRAME_LIMIT: usize = 1 << 14;
/// An HPACK instruction: our requests use no dynamic table, whatever size the server allows.
const NO_TABLE: u8 = 0x20;
const LAST_STREAM: u32 = (1 << 31) - 1;

const DATA: u8 = 0;
const HEADERS: u8 = 1;
const RST_STREAM: u8 = 3;
const SETTINGS: u8 = 4;
const PUSH_PROMISE: u8 = 5;
const PING: u8 = 6;
const GOAWAY: u8 = 7;
const WINDOW_UPDATE: u8 = 8;
const CONTINUATION: u8 = 9;

const END_STREAM: u8 = 0x1;
const ACK: u8 = 0x1;
const END_HEADERS: u8 = 0x4;
const PADDED: u8 = 0x8;
const PRIORITY: u8 = 0x20;

const NO_ERROR: u32 = 0x0;
const REFUSED_STREAM: u32 = 0x7;
const HTTP_1_1_REQUIRED: u32 = 0xd;

struct Frame {
    kind: u8,
    flags: u8,
    stream: u32,
    payload: BytesMut,
}

/// The state of one HTTP/2 connection.
pub(super) struct Session {
    decoder: hpack::Decoder,
    /// The current stream, or 0 before the first.
    stream: u32,
    stream_ended: bool,
    /// What is left of `HEAD_LIMIT` for the current stream.
    room: usize,
    /// Bytes of DATA that the server has not yet been told we took.
    unacknowledged: u32,
    going_away: bool,
}

impl Session {
    pub fn new() -> Self {
        Self {
            decoder: hpack::Decoder::new(),
            stream: 0,
            stream_ended: false,
            room: 0,
            unacknowledged: 0,
            going_away: false,
        }
    }

    /// Opens the next stream, and gives the bytes to send.
    pub fn encode(&mut self, request: &Request) -> Vec<u8> {
        let mut out = Vec::with_capacity(512);
        if self.stream == 0 {
            out.extend_from_slice(PREFACE);
            put_frame(&mut out, SETTINGS, 0, 0, OUR_SETTINGS);
            put_frame(&mut out, WINDOW_UPDATE, 0, 0, &WINDOW.to_be_bytes());
        }
        self.stream = (self.stream + 1) | 1;
        self.room = HEAD_LIMIT;
        let block = header_block(request);
        let last = (block.len() - 1) / FRAME_LIMIT;
        for (index, part) in block.chunks(FRAME_LIMIT).enumerate() {
            let (kind, flags) = if index == 0 {
                (HEADERS, END_STREAM)
            } else {
                (CONTINUATION, 0)
            };
            let flags = if index == last {
                flags | END_HEADERS
            } else {
                flags
            };
            put_frame(&mut out, kind, flags, self.stream, part);
        }
        out
    }

    /// Reads the final head, passing over interim ones.
    pub async fn read_head(&mut self, transport: &mut Transport) -> Result<Head, RequestError> {
        loop {
            let frame = self.next_of_stream(transport).await?;
            if frame.kind != HEADERS {
                return Err(broken("data before the head"));
            }
            let head = self.read_fields(transport, frame).await?;
            if head.status == 0 {
                return Err(broken("a head with no status"));
            }
            if !head.is_interim() {
                return Ok(head);
            }
        }
    }

    /// Reads the body, and tells whether the connection can take another request.
    pub async fn read_body(
        &mut self,
        transport: &mut Transport,
        head: &Head,
        limit: usize,
    ) -> Result<(Vec<u8>, bool), RequestError> {
        let mut body = Vec::new();
        while !self.stream_ended {
            let frame = self.next_of_stream(transport).await?;
            if frame.kind == HEADERS {
                // Trailers are not kept, but they change the decoder's table.
                self.read_fields(transport, frame).await?;
                continue;
            }
            body.extend_from_slice(frame.content()?);
            check_size(body.len(), limit)?;
            self.acknowledge(transport, frame.payload.len() as u32)
                .await?;
        }
        // RFC 9113, section 8.1.1.
        if !head.has_no_body()
            && head
                .content_length()?
                .is_some_and(|length| length != body.len())
        {
            return Err(Cause::BAD_FRAMING.because("the body's length is not its Content-Length"));
        }
        Ok((body, self.takes_another_stream()))
    }

    pub fn takes_another_stream(&self) -> bool {
        !self.going_away && self.stream < LAST_STREAM
    }

    async fn acknowledge(
        &mut self,
        transport: &mut Transport,
        length: u32,
    ) -> Result<(), RequestError> {
        self.unacknowledged += length;
        if self.unacknowledged < WINDOW / 2 {
            return Ok(());
        }
        let increment = std::mem::take(&mut self.unacknowledged).to_be_bytes();
        let mut out = Vec::new();
        put_frame(&mut out, WINDOW_UPDATE, 0, 0, &increment);
        put_frame(&mut out, WINDOW_UPDATE, 0, self.stream, &increment);
        // A server that has sent everything may be gone; if it has not, the next read fails.
        transport.send(&out).await.or(Ok(()))
    }

    /// The current stream's next HEADERS or DATA. Frames about the connection are dealt with.
    async fn next_of_stream(&mut self, transport: &mut Transport) -> Result<Frame, RequestError> {
        loop {
            let frame = read_frame(transport).await?;
            match frame.kind {
                DATA | HEADERS if frame.stream == self.stream => {
                    transport.answered = true;
                    self.stream_ended = frame.flags & END_STREAM != 0;
                    return Ok(frame);
                }
                DATA | HEADERS | CONTINUATION | PUSH_PROMISE => {
                    return Err(broken("a frame out of place"));
                }
                RST_STREAM if frame.stream == self.stream => {
                    return Err(reset(frame.number(0)?));
                }
                GOAWAY => {
                    self.going_away = true;
                    let is_unprocessed = frame.number(0)? & LAST_STREAM < self.stream;
                    match frame.number(4)? {
                        NO_ERROR if is_unprocessed => return Err(reset(REFUSED_STREAM)),
                        code if is_unprocessed || code == HTTP_1_1_REQUIRED => {
                            return Err(reset(code));
                        }
                        _ => {}
                    }
                }
                SETTINGS | PING if frame.flags & ACK == 0 => {
                    let echo = if frame.kind == PING {
                        &frame.payload[..]
                    } else {
                        &[]
                    };
                    let mut out = Vec::new();
                    put_frame(&mut out, frame.kind, ACK, 0, echo);
                    // The response may be here already, with the connection closed after it.
                    self.going_away |= transport.send(&out).await.is_err();
                }
                _ => {}
            }
        }
    }

    /// Decodes the field block that `frame` begins. Without `:status`, the status is 0.
    async fn read_fields(
        &mut self,
        transport: &mut Transport,
        mut frame: Frame,
    ) -> Result<Head, RequestError> {
        let mut block = frame.content()?.to_vec();
        while frame.flags & END_HEADERS == 0 {
            frame = read_frame(transport).await?;
            if frame.kind != CONTINUATION {
                return Err(broken("an unfinished head"));
            }
            block.extend_from_slice(&frame.payload);
            if block.len() > self.room {
                return Err(head_too_long());
            }
        }
        let mut head = Head::new(0, Version::H2, 512);
        let mut size = 0;
        let room = self.room;
        let decoded = self.decoder.decode(&block, |name, value| {
            // One byte can stand for a long field, so the limit holds for what is decoded.
            size += name.len() + value.len() + ": \r\n".len();
            if name == b":status" && head.status == 0 {
                head.status = status_code(value).unwrap_or(0);
            } else {
                head.push(name, value);
            }
            (size <= room).then_some(())
        });
        self.room = room.checked_sub(size).ok_or_else(head_too_long)?;
        decoded.ok_or_else(|| broken("a head that cannot be decoded"))?;
        head.blank_out_line_breaks();
        Ok(head)
    }
}

impl Frame {
    /// The 32-bit number at this offset of the payload.
    fn number(&self, offset: usize) -> Result<u32, RequestError> {
        let bytes = self.payload.get(offset..).and_then(<[u8]>::first_chunk);
        let bytes = bytes.ok_or_else(|| broken("a frame that is too short"))?;
        Ok(u32::from_be_bytes(*bytes))
    }

    /// The payload of DATA or HEADERS, without padding and priority.
    fn content(&self) -> Result<&[u8], RequestError> {
        let padded = self.flags & PADDED != 0;
        let padding = self
            .payload
            .first()
            .filter(|_| padded)
            .map_or(0, |&length| usize::from(length));
        let priority = if self.kind == HEADERS && self.flags & PRIORITY != 0 {
            5
        } else {
            0
        };
        let end = self.payload.len().checked_sub(padding);
        end.and_then(|end| self.payload.get(usize::from(padded) + priority..end))
            .ok_or_else(|| broken("more padding than payload"))
    }
}

async fn read_frame(transport: &mut Transport) -> Result<Frame, RequestError> {
    transport.fill_to(9).await?;
    let length = transport.buffer.get_uint(3) as usize;
    let (kind, flags) = (transport.buffer.get_u8(), transport.buffer.get_u8());
    let stream = transport.buffer.get_u32() & LAST_STREAM;
    if length > FRAME_LIMIT {
        return Err(broken("a frame that is too long"));
    }
    transport.fill_to(length).await?;
    Ok(Frame {
        kind,
        flags,
        stream,
        payload: transport.buffer.split_to(length),
    })
}

fn put_frame(out: &mut Vec<u8>, kind: u8, flags: u8, stream: u32, payload: &[u8]) {
    out.extend_from_slice(&(payload.len() as u32).to_be_bytes()[1..]);
    out.extend_from_slice(&[kind, flags]);
    out.extend_from_slice(&stream.to_be_bytes());
    out.extend_from_slice(payload);
}

fn header_block(request: &Request) -> Vec<u8> {
    let pseudo = [
        (":method", &b"GET"[..]),
        (":scheme", request.url.scheme().as_bytes()),
        (":authority", request.authority()),
        (":path", request.path().as_bytes()),
    ];
    // RFC 9113, section 8.2.2.
    let lines = request.lines().filter(|(name, _)| {
        !matches!(
            *name,
            "connection" | "keep-alive" | "proxy-connection" | "transfer-encoding" | "upgrade"
        )
    });
    let mut block = vec![NO_TABLE];
    for (name, value) in pseudo.into_iter().chain(lines) {
        hpack::write_field(&mut block, name, value);
    }
    block
}

/// The error for a stream that the server ended with this code (RFC 9113, section 7).
fn reset(code: u32) -> RequestError {
    match code {
        REFUSED_STREAM => Cause::STREAM_REFUSED.because("the HTTP/2 server refused the request"),
        HTTP_1_1_REQUIRED => Cause::HTTP1_REQUIRED.because("the server requires HTTP/1.1"),
        _ => broken(&format!("error code {code} in place of the response")),
    }
}

fn broken(what: &str) -> RequestError {
    Cause::HTTP2_ERROR.because(format!("the HTTP/2 server sent {what}"))
}
