//! From the bytes of a body to its content.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use super::head::Head;
use crate::failure::{Failure, RequestError};

/// More layers than this serve only to waste our time.
const CODINGS_LIMIT: usize = 4;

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
    Err(Failure::TooLarge.because(format!(
        "the body is larger than {limit} MiB; --max-body raises the limit"
    )))
}

/// Undoes the content codings, last first.
pub(super) fn decompress(
    head: &Head,
    mut body: Vec<u8>,
    limit: usize,
) -> Result<Vec<u8>, RequestError> {
    let codings: Vec<_> = head.members("content-encoding").collect();
    if codings.len() > CODINGS_LIMIT {
        return Err(
            Failure::Protocol.because(format!("the body has more than {CODINGS_LIMIT} codings"))
        );
    }
    for coding in codings.into_iter().rev() {
        let decoder: Box<dyn Read> = match &coding.to_ascii_lowercase()[..] {
            _ if body.is_empty() => break,
            b"gzip" | b"x-gzip" => Box::new(MultiGzDecoder::new(&body[..])),
            // Some servers leave the zlib wrapper out (RFC 9110, section 8.4.1.2).
            b"deflate" if body[0] & 0x0f == 8 => Box::new(ZlibDecoder::new(&body[..])),
            b"deflate" => Box::new(DeflateDecoder::new(&body[..])),
            b"br" => Box::new(brotli_decompressor::Decompressor::new(&body[..], 4096)),
            b"zstd" | b"compress" => {
                return Err(Failure::Protocol
                    .because("the body is compressed, but not with gzip, deflate or br"));
            }
            // Browsers too pass over "identity", "none", "utf-8" and the like.
            _ => continue,
        };
        let mut plain = Vec::new();
        let read = decoder
            .take((limit as u64).saturating_add(1))
            .read_to_end(&mut plain);
        read.map_err(|error| Failure::Protocol.io("cannot decompress the body", &error))?;
        check_size(plain.len(), limit)?;
        body = plain;
    }
    Ok(body)
}
