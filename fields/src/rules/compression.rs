//! Content-Encoding against the content's type and size.

use crate::headers::content_encoding::is_compressed;
use crate::headers::content_type::media_type;
use crate::prelude::*;

findings! {
    Warning NOT_COMPRESSED = "content-encoding/missing", rfc(9110, "8.4.1"),
        "Compressible content without Content-Encoding",
        "A content coding would make the transfer smaller.";
}

/// Below about one packet's worth of bytes, compression saves next to no time.
const SMALLEST_WORTH_COMPRESSING: u64 = 1400;

pub(super) const RULES: &[Rule] = &[Rule {
    inputs: &[
        Input::number("content-type", |value| {
            (Format::of(&media_type(value)) == Format::Compressible).then_some(1)
        })
        .only_if_number(),
        Input::number("content-encoding", |value| {
            Some(is_compressed(value).into())
        })
        .only_if(|coding| matches!(coding, Absent | Number(0))),
        Input::STATUS,
        Input::text(":method").optional(),
        Input::integer("content-length"),
        Input::integer(":bytes"),
    ],
    findings: FINDINGS,
    check: |values, faults| {
        if let [_, _, status, method, length, bytes] = *values {
            let (status, length) = (status.number(), length.number());
            let is_missing = has_content(status, method.text(), length)
                && Format::Compressible.at_status(status) == Format::Compressible
                && size_to_compress(length, bytes.number()).is_some();
            faults.raise_if(is_missing, NOT_COMPRESSED, b"");
        }
    },
}];

/// What a content coding can do for a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// It makes it smaller.
    Compressible,
    /// Little, since the format has compression of its own.
    Compressed,
    /// That is not known, or a coding would do harm.
    Other,
}

impl Format {
    /// The format of a [media type](media_type).
    pub fn of(essence: &[u8]) -> Self {
        let parts = str::from_utf8(essence)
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
            | ("image", "bmp" | "icon" | "vnd.microsoft.icon") => Self::Compressible,
            ("image", "jpeg" | "jpg" | "png" | "gif" | "webp" | "avif" | "jxl")
            | ("audio" | "video", "mp4" | "mpeg" | "webm" | "ogg")
            | (_, "woff" | "woff2" | "zip") => Self::Compressed,
            _ => Self::Other,
        }
    }

    /// Servers leave ranges uncompressed, so that offsets keep their meaning.
    pub fn at_status(self, status: Option<i64>) -> Self {
        match (self, status) {
            (Self::Compressible, Some(206)) => Self::Other,
            _ => self,
        }
    }
}

/// Whether a response with this Content-Length has any content, as far as is known.
pub fn has_content(status: Option<i64>, method: Option<&[u8]>, length: Option<i64>) -> bool {
    !matches!(status, Some(..200 | 204 | 205 | 304)) && method != Some(b"HEAD") && length != Some(0)
}

/// The content's size by Content-Length, or else by the capture, if that is worth compressing.
pub fn size_to_compress(length: Option<i64>, captured: Option<i64>) -> Option<u64> {
    let size = u64::try_from(length.or(captured)?).ok()?;
    (size >= SMALLEST_WORTH_COMPRESSING).then_some(size)
}

#[test]
fn cases() {
    let html = |lines: &str| format!("content-type: Text/HTML; charset=utf-8\n{lines}");
    assert_rules(
        RULES,
        &[
            (
                &html(":status: 200\ncontent-length: 1400"),
                &[NOT_COMPRESSED],
            ),
            (
                &html(":bytes: 1400\ncontent-encoding: identity"),
                &[NOT_COMPRESSED],
            ),
            (&html("content-length: 1399\n:bytes: 1400"), &[]),
            (&html(":bytes: 1400\ncontent-encoding: br"), &[]),
            (&html(":bytes: 1400\n:status: 206"), &[]),
            (&html("content-length: 1400\n:method: HEAD"), &[]),
            ("content-type: image/png\n:bytes: 1400", &[]),
        ],
    );
}
