//! Content codings (RFC 9110 §8.4).

use std::borrow::Cow;

use headcount_fields::headers::content_encoding::{COMPRESSING, known};
use headcount_fields::headers::content_type::media_type;
use headcount_runner::{Field, Response, Tally, is_token};

use super::tables::{self, ALREADY_COMPRESSED, WITH_CONTENT, WORTH_COMPRESSING};

/// Below about one packet's worth of bytes, compression saves next to no time.
const SMALLEST_WORTH_COMPRESSING: u64 = 1400;

struct Coding {
    key: &'static str,
    is_compressed: bool,
}

impl Coding {
    /// `None` if the value was cut short.
    fn read(field: Field<'_>) -> Option<Self> {
        let mut names = field
            .members()
            .map(|member| known(member.text()).unwrap_or("(unknown)"));
        let is_compressed = names.clone().any(|name| COMPRESSING.contains(&name));
        let key = match (names.next(), names.next()) {
            (None, _) => "(none)",
            (Some(name), None) => name,
            _ => "(several)",
        };
        (!field.is_truncated()).then_some(Self { key, is_compressed })
    }
}

enum Format {
    /// With its media type.
    Compressible(Vec<u8>),
    Compressed(Vec<u8>),
    Other,
}

impl Format {
    fn read(field: Field<'_>) -> Self {
        let essence = field.raw().map_or(Cow::default(), media_type);
        let parts = str::from_utf8(&essence)
            .ok()
            .and_then(|text| text.split_once('/'));
        let is_valid = |&(a, b): &(&str, &str)| is_token(a.as_bytes()) && is_token(b.as_bytes());
        let Some((kind, subtype)) = parts.filter(is_valid) else {
            return Self::Other;
        };
        let subtype = subtype.trim_start_matches("x-").trim_start_matches("font-");
        // A suffix such as `+xml` names the syntax.
        match (kind, subtype.rsplit('+').next().unwrap_or(subtype)) {
            // Compression would hold back the events of a stream.
            ("text", "event-stream") => Self::Other,
            ("text", _)
            | (_, "json" | "xml" | "javascript" | "ecmascript" | "wasm")
            | (_, "ttf" | "otf" | "truetype" | "opentype" | "sfnt" | "vnd.ms-fontobject")
            | (_, "mpegurl" | "vnd.apple.mpegurl")
            | ("image", "bmp" | "icon" | "vnd.microsoft.icon") => {
                Self::Compressible(essence.to_vec())
            }
            ("image", "jpeg" | "jpg" | "png" | "gif" | "webp" | "avif" | "jxl")
            | ("audio" | "video", "mp4" | "mpeg" | "webm" | "ogg")
            | (_, "woff" | "woff2" | "zip") => Self::Compressed(essence.to_vec()),
            _ => Self::Other,
        }
    }
}

pub fn count(response: &Response, tally: &mut Tally) {
    let status = *response.field(":status").cached(|field| field.number());
    let length = response.field("content-length");
    let is_empty = matches!(status, Some(..200 | 204 | 205 | 304))
        || matches!(response.raw(":method"), Some(b"HEAD"))
        || matches!(length.raw(), Some(b"0"));
    let (Some(coding), false) = (
        response.field("content-encoding").cached(Coding::read),
        is_empty,
    ) else {
        return;
    };
    tally.per_case(
        response.field(":type"),
        coding.key,
        |kind, coding, tally| {
            tally.among(WITH_CONTENT);
            tally.count(tables::ENCODINGS, coding);
            tally
                .count(tables::ENCODINGS_BY_TYPE, kind.raw())
                .sample(coding);
        },
    );
    match response.field("content-type").cached(Format::read) {
        // Servers leave ranges uncompressed, so that offsets keep their meaning.
        Format::Compressible(_) if status == Some(206) => {}
        Format::Compressible(_) if coding.is_compressed => tally.among(WORTH_COMPRESSING),
        Format::Compressible(media_type) => {
            let size = |field: Field<'_>| u64::try_from(field.number()?).ok();
            let size = size(length).or_else(|| size(response.field(":bytes")));
            if let Some(size @ SMALLEST_WORTH_COMPRESSING..) = size {
                tally.among(WORTH_COMPRESSING);
                tally.count(tables::UNCOMPRESSED, media_type).sum(size);
            }
        }
        Format::Compressed(media_type) => {
            tally.among(ALREADY_COMPRESSED);
            if coding.is_compressed {
                tally.count(tables::RECOMPRESSED, media_type);
            }
        }
        Format::Other => {}
    }
}
