//! From the bytes of a body to its content.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};

use super::head::Head;
use crate::failure::{Cause, RequestError};

/// More layers than this serve only to waste our time.
const CODINGS_LIMIT: usize = 4;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";

/// A whole response, with its body decompressed.
pub(crate) struct Response {
    pub head: Head,
    pub body: Vec<u8>,
}

impl Response {
    /// The body in its declared charset, or else as UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        let content_type = self.head.first("content-type").unwrap_or_default();
        charset(content_type).unwrap_or(UTF_8).decode(&self.body).0
    }
}

fn charset(content_type: &[u8]) -> Option<&'static Encoding> {
    content_type
        .split(|&byte| byte == b';')
        .skip(1)
        .find_map(|parameter| {
            let (name, label) = parameter.trim_ascii().split_at_checked("charset=".len())?;
            let label = str::from_utf8(label).ok()?.trim_matches(['"', '\'']);
            Encoding::for_label_no_replacement(label.as_bytes())
                .filter(|_| name.eq_ignore_ascii_case(b"charset="))
        })
}

pub(super) fn check_size(size: usize, limit: usize) -> Result<(), RequestError> {
    if size <= limit {
        return Ok(());
    }
    let limit = limit as f64 / f64::from(1 << 20);
    Err(Cause::BODY_TOO_LARGE.because(format!(
        "the body is larger than {limit} MiB; --max-body raises the limit"
    )))
}

#[derive(Clone, Copy)]
enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
    Compress,
}

impl Coding {
    /// Browsers too pass over other names, such as "identity", "none" and "utf-8".
    fn named(name: &[u8]) -> Option<Self> {
        let codings = [
            ("gzip", Self::Gzip),
            ("x-gzip", Self::Gzip),
            ("deflate", Self::Deflate),
            ("br", Self::Brotli),
            ("zstd", Self::Zstd),
            ("compress", Self::Compress),
        ];
        let is_named = |(known, _): &(&str, Self)| name.eq_ignore_ascii_case(known.as_bytes());
        codings.into_iter().find(is_named).map(|(_, coding)| coding)
    }
}

pub(super) fn is_compression(coding: &[u8]) -> bool {
    Coding::named(coding).is_some()
}

/// Undoes the transfer codings and then the content codings, each last first.
pub(super) fn decompress(
    head: &Head,
    mut body: Vec<u8>,
    limit: usize,
) -> Result<Vec<u8>, RequestError> {
    let names = head
        .members("content-encoding")
        .chain(head.transfer_codings());
    let codings: Vec<_> = names.filter_map(Coding::named).collect();
    if codings.len() > CODINGS_LIMIT && !body.is_empty() {
        let problem = format!("the body has more than {CODINGS_LIMIT} codings");
        return Err(Cause::BAD_CODING.because(problem));
    }
    for coding in codings.into_iter().rev() {
        if body.is_empty() {
            break;
        }
        let bytes = Vec::new();
        let mut plain = Plain { bytes, limit };
        let decoded = plain.decode(coding, &body);
        check_size(plain.bytes.len(), limit)?;
        decoded.map_err(|error| Cause::BAD_CODING.io("cannot decompress the body", &error))?;
        body = plain.bytes;
    }
    Ok(body)
}

/// Decompressed bytes. Decoding stops one byte past the limit.
struct Plain {
    bytes: Vec<u8>,
    limit: usize,
}

impl Plain {
    /// Like a browser, this ignores what follows the compressed data and needs no checksum. Unlike
    /// one, it refuses data that is cut short or fails its checksum.
    fn decode(&mut self, coding: Coding, mut input: &[u8]) -> io::Result<()> {
        match coding {
            Coding::Gzip => loop {
                let mut member = GzDecoder::new(input);
                let (deflate, has_header) = (*member.get_ref(), member.header().is_some());
                self.inflate(&mut member, has_header.then_some(deflate))?;
                input = member.into_inner();
                if !input.starts_with(GZIP_MAGIC) || self.bytes.len() > self.limit {
                    return Ok(());
                }
            },
            Coding::Deflate => match *input {
                [method, flags, ref deflate @ ..] if is_zlib_header(method, flags) => {
                    self.inflate(ZlibDecoder::new(input), Some(deflate))
                }
                // Some servers leave the zlib wrapper out (RFC 9110, section 8.4.1.2).
                _ => self.append(DeflateDecoder::new(input)),
            },
            // RFC 7932 reserves this first byte. The decoder would take it for a window of up to 1 GiB.
            Coding::Brotli if input.first() == Some(&0x11) => {
                Err(io::Error::other("a large Brotli window is not supported"))
            }
            Coding::Brotli => self.append(brotli_decompressor::Decompressor::new(input, 4096)),
            Coding::Zstd => self.append(zstd::Decoder::with_buffer(input)?),
            Coding::Compress => Err(io::Error::other("the compress coding is not supported")),
        }
    }

    /// Reads through a wrapper's decoder. If that meets the end of the input, only the wrapper's
    /// trailer may be missing, which the `deflate` stream inside it then shows by being whole.
    fn inflate(&mut self, wrapped: impl Read, deflate: Option<&[u8]>) -> io::Result<()> {
        let start = self.bytes.len();
        match (self.append(wrapped), deflate) {
            (Err(error), Some(deflate)) if error.kind() == io::ErrorKind::UnexpectedEof => {
                self.bytes.truncate(start);
                self.append(DeflateDecoder::new(deflate))
            }
            (outcome, _) => outcome,
        }
    }

    fn append(&mut self, decoder: impl Read) -> io::Result<()> {
        let room = (self.limit - self.bytes.len()) as u64;
        let mut limited = decoder.take(room.saturating_add(1));
        limited.read_to_end(&mut self.bytes).map(drop)
    }
}

/// RFC 1950, section 2.2.
fn is_zlib_header(method: u8, flags: u8) -> bool {
    method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}
