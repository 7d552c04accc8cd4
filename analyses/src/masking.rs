//! Strangers' text, made fit for a report that is shared.

use std::borrow::Cow;

use headcount_runner::is_token;

const HIDDEN: &[u8] = "…".as_bytes();
/// Text is cut at the first word that ends past this many bytes.
const LONGEST: usize = 100;
const TOP_LEVEL_TYPES: &str = "* application audio binary font image multipart text video";
/// What follows one of these is another field that ran into this one, or a credential.
const BEFORE_SECRETS: &str = "authorization basic bearer cookie set-cookie set-cookie2";

/// A field's name. One that is invalid is often a piece of another field's value.
#[inline]
pub fn name(name: &[u8]) -> Cow<'_, [u8]> {
    if is_token(name) {
        return name.into();
    }
    // A cookie on a line of its own is split at the colon in its date.
    let before_value = until(name, b"=");
    let mut shown = value(before_value);
    if before_value.len() < name.len() && !shown.ends_with(HIDDEN) {
        shown.extend([b"=", HIDDEN].concat());
    }
    shown.into()
}

/// The text with URLs cut to their origins, and `…` for each word that may identify someone.
pub fn value(text: &[u8]) -> Vec<u8> {
    rewrite(text, |rest, shown| {
        let word = until(rest, b" \t\"'<>,;=()");
        let label = until(word, b":");
        if is_among(BEFORE_SECRETS, label) && label.len() < rest.len() {
            shown.extend([&rest[..=label.len()], HIDDEN].concat());
            rest.len()
        } else if is_locator(word) {
            // A path or query may hold any of the other separators.
            let locator = until(rest, b" \t\"<>");
            let locator = locator.strip_suffix(b",").unwrap_or(locator);
            shown.extend(origin_only(locator));
            locator.len()
        } else {
            shown.extend(if is_plain(word) { word } else { HIDDEN });
            word.len()
        }
    })
}

/// The punctuation alone, with `x` for each word, for text that identifies by design.
pub fn outline(text: &[u8]) -> Vec<u8> {
    rewrite(text, |rest, shown| {
        let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let length = rest.iter().take_while(is_in_word).count();
        shown.extend((length > 0).then_some(b'x'));
        length
    })
}

/// `take` writes what stands for the start of the text, and says how many bytes that was. Where it
/// takes none, one byte is kept.
fn rewrite(mut text: &[u8], take: impl Fn(&[u8], &mut Vec<u8>) -> usize) -> Vec<u8> {
    let mut shown = Vec::new();
    while let Some(&first) = text.first() {
        if shown.len() >= LONGEST {
            shown.extend(HIDDEN);
            break;
        }
        let taken = take(text, &mut shown);
        shown.extend((taken == 0).then_some(first));
        text = &text[taken.max(1)..];
    }
    shown
}

fn until<'a>(text: &'a [u8], ends: &[u8]) -> &'a [u8] {
    let end = text.iter().position(|byte| ends.contains(byte));
    &text[..end.unwrap_or(text.len())]
}

fn is_among(words: &str, word: &[u8]) -> bool {
    let mut words = words.split(' ');
    words.any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
}

/// Whether the word may be a URL or a path, as against `text/css`, `HTTP/1.1` or `1/2/2020`.
fn is_locator(word: &[u8]) -> bool {
    let first = until(word, b"/?#");
    let Some((&mark, rest)) = word[first.len()..].split_first() else {
        return false;
    };
    let is_numeric = |text: &[u8]| text.iter().all(|byte| b"0123456789./".contains(byte));
    let is_media_type = is_among(TOP_LEVEL_TYPES, first) && until(rest, b"/?#") == rest;
    let is_version = is_among("http", first) && is_numeric(rest);
    let is_date = (1..=4).contains(&first.len()) && word.len() <= 10 && is_numeric(word);
    let is_boolean = matches!(word, b"?0" | b"?1");
    !(is_boolean || mark == b'/' && (is_media_type || is_version || is_date))
}

fn origin_only(locator: &[u8]) -> Vec<u8> {
    let scheme = until(locator, b":/?#");
    let Some(rest) = locator[scheme.len()..].strip_prefix(b"://") else {
        return HIDDEN.into();
    };
    let authority = until(rest, b"/?#\\");
    let host = authority.rsplit(|&byte| byte == b'@').next();
    let host = host.unwrap_or_default();
    if !is_plain(scheme) || !is_plain(host) {
        return HIDDEN.into();
    }
    let path = match &rest[authority.len()..] {
        bare @ (b"" | b"/") => bare,
        _ => "/…".as_bytes(),
    };
    [scheme, b"://", host, path].concat()
}

/// Whether the word is made of words, small numbers and short codes, as no random token is.
fn is_plain(word: &[u8]) -> bool {
    let is_plain_part = |part: &[u8]| {
        let capitals = part.iter().filter(|byte| byte.is_ascii_uppercase()).count();
        let is_one_word = capitals <= 3 || capitals == part.len();
        let letters = part.iter().take_while(|byte| byte.is_ascii_alphabetic());
        let ends_in_a_digit_at_most = letters.count() + 1 >= part.len();
        part.len() <= 6
            || part.len() <= 10 && part.iter().all(u8::is_ascii_digit)
            || part.len() <= 20 && ends_in_a_digit_at_most && is_one_word
    };
    let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
    let mut parts = word.split(u8::is_ascii_punctuation);
    word.len() <= 64 && digits <= 21 && !word.contains(&b'@') && parts.all(is_plain_part)
}

#[cfg(test)]
mod tests {
    fn shown(mask: fn(&[u8]) -> Vec<u8>, text: &str) -> String {
        String::from_utf8(mask(text.as_bytes())).unwrap()
    }

    #[test]
    fn plain_text_is_kept() {
        for text in [
            "Max-Age=31536000,, public",
            "application/x-javascript; Charset=ISO-8859-1",
            "Thu, 01-Jan-1970 00:00:01 GMT",
            "2020-02-01T00:00:00.000Z",
            "1/2/2020 12:00:00 AM",
            "ALLOW-FROM https://a.example:8443/",
            "http://a.example, https://b.example",
            "http/1.1 503 service unavailable",
            "?1 ;a",
            "AmazonS3",
            "2020-02-01T00:00:00+01:00",
        ] {
            assert_eq!(shown(super::value, text), text);
        }
    }

    #[test]
    fn locators_and_tokens_are_hidden() {
        for (text, expected) in [
            (
                "ALLOW-FROM https://a.example/b",
                "ALLOW-FROM https://a.example/…",
            ),
            ("https://a.example?b=c;d,e f", "https://a.example/… f"),
            ("https://me:pw@a.example", "https://a.example"),
            ("https://me:pw;d@a.example", "https://a.example"),
            ("1; report=/r?user=me", "1; report=…"),
            (r#"uri="//a.example/b", c"#, r#"uri="…", c"#),
            ("a.example/b", "…"),
            ("text/b/c", "…"),
            ("id=0f8fad5b-d9cb-469f-a165-70867728950e", "id=…"),
            ("id=kXqTzWbRmP", "id=…"),
            ("id=123456789012", "id=…"),
            ("me@a.example", "…"),
            ("no-cache Set-Cookie: a=b; c", "no-cache Set-Cookie:…"),
            ("Bearer abc", "Bearer …"),
        ] {
            assert_eq!(shown(super::value, text), expected);
        }
    }

    #[test]
    fn outlines() {
        assert_eq!(shown(super::outline, r#""5e-é1"-gzip"#), r#""x-x"-x"#);
    }

    #[test]
    fn long_text_is_cut() {
        for mask in [super::value, super::outline] {
            assert_eq!(shown(mask, &"x ".repeat(500)), "x ".repeat(50) + "…");
        }
    }
}
