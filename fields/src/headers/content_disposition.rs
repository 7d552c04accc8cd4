//! Content-Disposition (RFC 6266).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("content-disposition", "Content-Disposition")
    .with_members(member_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake NO_TYPE = "content-disposition/no-type", rfc(6266, "4.1"),
        "Content-Disposition that does not start with inline or attachment",
        "Browsers differ on whether to show the content or save it.";
    Warning UNKNOWN_TYPE = "content-disposition/unknown-type", rfc(6266, "4.2"),
        "Content-Disposition with an unknown type",
        "A browser takes it for attachment, and saves the content instead of showing it.";
    Mistake BAD_PARAMETER = "content-disposition/bad-parameter", rfc(6266, "4.1"),
        "Content-Disposition with a parameter that is malformed or needs quotes",
        "A browser may cut the file's name short or ignore it.";
    Mistake REPEATED_PARAMETER = "content-disposition/repeated-parameter", rfc(6266, "4.1"),
        "Content-Disposition with a repeated parameter",
        "The field is invalid, and browsers differ on which value they use.";
    Mistake BAD_ENCODING = "content-disposition/bad-encoding", rfc(8187, "3.2.1"),
        "Content-Disposition whose filename* is not UTF-8'' and percent-encoded text",
        "A browser may ignore the name, and use filename or the URL instead.";
    Warning PATH = "content-disposition/path", rfc(6266, "4.3"),
        "Content-Disposition with a path in its filename",
        "A browser drops the folders or replaces the slashes.";
    Warning PERCENT = "content-disposition/percent", rfc(6266, "4.3"),
        "Content-Disposition with percent-encoding in a plain filename",
        "Some browsers decode it and others do not, so the saved name varies.";
    Warning SINGLE_QUOTES = "content-disposition/single-quotes", rfc(6266, "4.1"),
        "Content-Disposition with a filename in single quotes",
        "Only double quotes enclose a value, so these become part of the name.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let (kind, parameters) = parameterised(value);
    let kind = kind.text();
    if !is_one_of(kind, &["inline", "attachment"]) {
        faults.raise(
            if is_token(kind) {
                UNKNOWN_TYPE
            } else {
                NO_TYPE
            },
            kind,
        );
    }
    if let Some(name) = first_repeat(parameters.clone().map(|parameter| parameter.spaced().0)) {
        faults.raise(REPEATED_PARAMETER, name);
    }
    let has_extended_name = parameters
        .clone()
        .any(|parameter| parameter.is("filename*"));
    for parameter in parameters {
        // The grammar is in RFC 2616's notation, which allows whitespace around `=`.
        match parameter.spaced() {
            (name, Some(text)) if is_one_of(name, &["filename*"]) => {
                faults.raise_if(!is_extended_value(text), BAD_ENCODING, text)
            }
            _ if !parameter.is_spaced_parameter() => faults.raise(BAD_PARAMETER, parameter.text()),
            // Browsers use the plain name only if there is no other.
            (name, Some(text)) if is_one_of(name, &["filename"]) && !has_extended_name => {
                check_filename(text, faults)
            }
            _ => {}
        }
    }
}

fn check_filename(text: &[u8], faults: &mut Faults) {
    let name = unquoted(text);
    faults.raise_if(name.iter().any(|byte| b"/\\".contains(byte)), PATH, text);
    faults.raise_if(name.windows(3).any(is_percent_encoded), PERCENT, text);
    faults.raise_if(matches!(text, [b'\'', .., b'\'']), SINGLE_QUOTES, text);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("inline", &[]),
            (r#"Attachment; filename = "a; b, c.txt""#, &[]),
            (
                "attachment; filename=%E2%82%AC; filename*=utf-8''%E2%82%AC",
                &[],
            ),
            ("filename=a.txt", &[NO_TYPE]),
            ("attachement", &[UNKNOWN_TYPE]),
            ("attachment; filename=a b.txt", &[BAD_PARAMETER]),
            ("inline; filename=a; FileName=b", &[REPEATED_PARAMETER]),
            (r#"inline; filename*="UTF-8''a""#, &[BAD_ENCODING]),
            ("inline; filename*=a.txt", &[BAD_ENCODING]),
            (r#"inline; filename="../a""#, &[PATH]),
            ("inline; filename=a%20b", &[PERCENT]),
            ("inline; filename='a'", &[SINGLE_QUOTES]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, r#"Inline; filename="a,b""#),
        ["inline", ";filename=a,b"]
    );
}
