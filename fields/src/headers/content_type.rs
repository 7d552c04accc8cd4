//! Content-Type (RFC 9110 §8.3).

use encoding_rs::Encoding;
use std::borrow::Cow;

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("content-type", "Content-Type")
    .structured(StructuredType::Item)
    .with_parts(parts)
    .checked_by(check, FINDINGS);

const ENCODING: Reference = spec(
    "Encoding §4.2",
    "https://encoding.spec.whatwg.org/#names-and-labels",
);

findings! {
    Mistake INVALID = "content-type/invalid", rfc(9110, "8.3.1"),
        "Content-Type that is not type/subtype",
        "A browser ignores the field, and guesses the type from the content.";
    Mistake EMPTY = "content-type/empty", rfc(9110, "8.3.1"),
        "Empty Content-Type",
        "A browser ignores the field, and guesses the type from the content.";
    Warning WILDCARD = "content-type/wildcard", rfc(9110, "8.3.1"),
        "Content-Type with a wildcard",
        "Only Accept has wildcards, so a recipient does not learn the format.";
    Warning UNKNOWN_TYPE = "content-type/unknown-type", rfc(6838, "4.2"),
        "Content-Type that cannot be a registered media type",
        "The top-level type is unknown or the name is not allowed, so a recipient guesses or saves the content.";
    Mistake BAD_PARAMETER = "content-type/bad-parameter", rfc(9110, "5.6.6"),
        "Content-Type with a parameter that is not name=value",
        "A browser may skip the parameter, and then guess a charset that was meant.";
    Mistake REPEATED_PARAMETER = "content-type/repeated-parameter", rfc(6838, "4.3"),
        "Content-Type with a repeated parameter",
        "A browser uses the first, and other recipients may use the last.";
    Warning UNKNOWN_CHARSET = "content-type/unknown-charset", ENCODING,
        "Content-Type with a charset that browsers do not know",
        "A browser ignores the charset, and looks for one in the content or guesses.";
    Warning BLOCKED_CHARSET = "content-type/blocked-charset", ENCODING,
        "Content-Type with a charset that browsers refuse",
        "A browser decodes the whole content as one replacement character.";
}

/// IANA's top-level types.
const TYPES: [&str; 11] = [
    "application",
    "image",
    "text",
    "font",
    "video",
    "audio",
    "multipart",
    "message",
    "model",
    "haptics",
    "example",
];

/// The `type/subtype` in lower case, without parameters. Of several, the last valid one.
pub fn media_type(value: &[u8]) -> Cow<'_, [u8]> {
    lower(headcount_store::mime_essence([value].into_iter()))
}

fn check(value: &[u8], faults: &mut Faults) {
    let (essence, parameters) = parameterised(value);
    let essence = essence.text();
    match split_once(essence, b'/').filter(|_| is_media_type(essence)) {
        None => return faults.raise(if value.is_empty() { EMPTY } else { INVALID }, essence),
        Some((b"*", _) | (_, b"*")) => faults.raise(WILDCARD, essence),
        Some((kind, subtype)) => {
            let is_known = is_one_of(kind, &TYPES) && is_registrable(subtype);
            faults.raise_if(!is_known, UNKNOWN_TYPE, essence);
        }
    }
    for parameter in parameters.clone() {
        if !parameter.is_parameter() {
            faults.raise(BAD_PARAMETER, parameter.text());
        } else if parameter.is("charset") {
            match Encoding::for_label(&parameter.value().unwrap_or_default()) {
                None => faults.raise(UNKNOWN_CHARSET, parameter.text()),
                Some(known) => faults.raise_if(
                    known == encoding_rs::REPLACEMENT,
                    BLOCKED_CHARSET,
                    parameter.text(),
                ),
            }
        }
    }
    if let Some(name) = first_repeat(parameters.map(Member::raw_name)) {
        faults.raise(REPEATED_PARAMETER, name);
    }
}

/// Whether a token is a `restricted-name` (RFC 6838 §4.2).
fn is_registrable(name: &[u8]) -> bool {
    name.len() < 128
        && name[0].is_ascii_alphanumeric()
        && every(name, |byte| !b"%'*`|~".contains(&byte))
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    let (essence, parameters) = parameterised(value);
    let essence = lower(essence.text());
    let Some((kind, subtype)) = split_once(&essence, b'/').filter(|_| is_media_type(&essence))
    else {
        return;
    };
    parts.piece("type", kind);
    parts.piece("subtype", subtype);
    for parameter in parameters {
        let value = parameter.value().unwrap_or_default();
        parts.parameter(parameter.raw_name(), &value);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"Text/HTML ; Charset="utf8";"#, &[]),
            (r#"multipart/mixed; boundary="a;b,c""#, &[]),
            ("html", &[INVALID]),
            ("text/html, charset=utf-8", &[INVALID]),
            ("", &[EMPTY]),
            ("image/*", &[WILDCARD]),
            ("binary/octet-stream", &[UNKNOWN_TYPE]),
            ("text/html; UTF-8", &[BAD_PARAMETER]),
            ("text/html; charset=", &[BAD_PARAMETER]),
            (
                "text/html; charset=utf-8; charset=utf-8",
                &[REPEATED_PARAMETER],
            ),
            ("text/html; charset='utf-8'", &[UNKNOWN_CHARSET]),
            ("text/html; charset=iso-2022-kr", &[BLOCKED_CHARSET]),
            (
                "text/html, text/plain",
                &[named("content-type/several-values")],
            ),
        ],
    );
    assert_eq!(
        *media_type(b"text/html; a=b, Image/PNG, none"),
        *b"image/png"
    );
    assert_eq!(
        parts_of(&HEADER, r#"Text/CSS; Charset="UTF-8""#),
        [".type=text", ".subtype=css", ";charset=UTF-8"]
    );
}
