//! Refresh (HTML, shared declarative refresh steps).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("refresh", "Refresh")
    .with_parts(parts)
    .checked_by(check, FINDINGS);

const SPEC: Reference = spec(
    "HTML, the Refresh header",
    "https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps",
);

findings! {
    Mistake INVALID = "refresh/invalid", SPEC,
        "Refresh that is not a number of seconds and an optional URL",
        "A browser ignores the field, and stays on the page.";
}

/// The whole seconds and the URL, which is empty for the page itself, as a browser reads them.
fn parse(value: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = value
        .iter()
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b'.'))
        .count();
    let (time, rest) = value.split_at(length);
    if time.is_empty() || rest.first().is_some_and(|byte| !b";, \t".contains(byte)) {
        return None;
    }
    let rest = match rest.trim_ascii_start() {
        [b';' | b',', rest @ ..] | rest => rest.trim_ascii_start(),
    };
    let url = match Member::new(rest).spaced() {
        (name, Some(url)) if is_one_of(name, &["url"]) => url,
        _ => rest,
    };
    let url = match url {
        [quote @ (b'"' | b'\''), inside @ ..] => inside.split(|byte| byte == quote).next()?,
        _ => url,
    };
    let seconds = time.split(|&byte| byte == b'.').next()?;
    is_url(url).then_some((if seconds.is_empty() { b"0" } else { seconds }, url))
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(parse(value).is_none(), INVALID, value);
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    if let Some((seconds, url)) = parse(value) {
        parts.piece("seconds", seconds);
        if !url.is_empty() {
            parts.piece("url", url);
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("5", &[]),
            ("0;URL=/a", &[]),
            ("url=/a", &[INVALID]),
            ("5s", &[INVALID]),
            ("0; url=http://", &[INVALID]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, "1.5; url = '/a'"),
        [".seconds=1", ".url=/a"]
    );
}
