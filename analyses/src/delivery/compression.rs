//! Content codings (RFC 9110 §8.4).

use headcount_fields::headers::content_encoding::{is_compressed, known};
use headcount_fields::headers::content_type::media_type;
use headcount_fields::rules::compression::{Format, has_content, size_to_compress};
use headcount_runner::{Field, Response, Tally};

use super::tables::{self, ALREADY_COMPRESSED, WITH_CONTENT, WORTH_COMPRESSING};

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
        let is_compressed = field.raw().is_some_and(is_compressed);
        let key = match (names.next(), names.next()) {
            (None, _) => "(none)",
            (Some(name), None) => name,
            _ => "(several)",
        };
        (!field.is_truncated()).then_some(Self { key, is_compressed })
    }
}

/// A Content-Type's media type, and its format.
fn format(field: Field<'_>) -> (Vec<u8>, Format) {
    let essence = media_type(field.raw().unwrap_or_default());
    (essence.to_vec(), Format::of(&essence))
}

pub fn count(response: &Response, tally: &mut Tally) {
    let status = *response.field(":status").cached(|field| field.number());
    let size = |name| response.field(name).number().filter(|&size| size >= 0);
    let length = size("content-length");
    let (Some(coding), true) = (
        response.field("content-encoding").cached(Coding::read),
        has_content(status, response.raw(":method"), length),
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
    let (media_type, format) = response.field("content-type").cached(format);
    match format.at_status(status) {
        Format::Compressible if coding.is_compressed => tally.among(WORTH_COMPRESSING),
        Format::Compressible => {
            if let Some(size) = size_to_compress(length, size(":bytes")) {
                tally.among(WORTH_COMPRESSING);
                tally.count(tables::UNCOMPRESSED, media_type).sum(size);
            }
        }
        Format::Compressed => {
            tally.among(ALREADY_COMPRESSED);
            if coding.is_compressed {
                tally.count(tables::RECOMPRESSED, media_type);
            }
        }
        Format::Other => {}
    }
}
