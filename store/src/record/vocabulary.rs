//! The words that all sources are brought to.

/// Whether `text` is a token (RFC 9110 §5.6.2), as a valid field name is.
pub fn is_token(text: &[u8]) -> bool {
    const ALLOWED: [bool; 256] = {
        let mut allowed = [false; 256];
        let mut byte = 0x21_u8;
        while byte < 0x7f {
            allowed[byte as usize] = !matches!(
                byte,
                b'"' | b'(' | b')' | b',' | b'/' | b':'..=b'@' | b'['..=b']' | b'{' | b'}'
            );
            byte += 1;
        }
        allowed
    };
    !text.is_empty() && text.iter().all(|&byte| ALLOWED[usize::from(byte)])
}

/// The usual name of an HTTP version, or `text` itself if it names none.
#[inline]
pub fn normal_version(text: &[u8]) -> &[u8] {
    match text {
        b"h2" | b"h3" | b"http/1.1" => text,
        _ => version_of_any_spelling(text),
    }
}

fn version_of_any_spelling(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    let mut buffer = [0; 24];
    let Some(lower) = buffer.get_mut(..text.len()) else {
        return text;
    };
    lower.copy_from_slice(text);
    lower.make_ascii_lowercase();
    match lower.strip_prefix(b"http/").unwrap_or(lower) {
        b"1.1" => b"http/1.1",
        b"1.0" => b"http/1.0",
        b"2" | b"2.0" | b"h2" | b"h2c" | b"http2" | [b'h', b'2', b'-', ..] => b"h2",
        b"3" | b"3.0" | b"h3" | b"http3" | [b'h', b'3', b'-', ..] => b"h3",
        _ => text,
    }
}

/// The type and subtype that the values of these Content-Type lines give: the last valid one, as in
/// Fetch's "extract a MIME type". If none is valid, it is the first line up to its parameters.
pub fn mime_essence<'a>(mut lines: impl Iterator<Item = &'a [u8]>) -> &'a [u8] {
    let essence =
        |value: &'a [u8]| value[..memchr::memchr(b';', value).unwrap_or(value.len())].trim_ascii();
    let is_valid = |essence: &&[u8]| {
        let slash = memchr::memchr(b'/', essence).filter(|_| *essence != b"*/*");
        slash.is_some_and(|slash| is_token(&essence[..slash]) && is_token(&essence[slash + 1..]))
    };
    let (first, second) = (lines.next().unwrap_or_default(), lines.next());
    if second.is_none() && memchr::memchr3(b',', b'\n', 0, first).is_none() {
        return essence(first);
    }
    let values = [first]
        .into_iter()
        .chain(second)
        .chain(lines)
        .flat_map(|line| {
            let (mut is_quoted, mut is_escaped) = (false, false);
            line.split(move |&byte| {
                is_quoted ^= byte == b'"' && !is_escaped;
                is_escaped = is_quoted && byte == b'\\' && !is_escaped;
                byte == b',' && !is_quoted || byte == b'\n' || byte == 0
            })
        });
    let last_valid = values.map(essence).filter(is_valid).last();
    last_valid.unwrap_or_else(|| essence(first))
}

/// The kind of resource that a MIME type stands for, by the HTTP Archive's rule (`pretty_type` in
/// wptagent).
pub fn kind_of_mime(mime: &[u8]) -> &'static str {
    const KINDS: [&str; 11] = [
        "font", "css", "image", "script", "video", "audio", "xml", "json", "wasm", "html", "text",
    ];
    let essence = &mime[..memchr::memchr(b';', mime).unwrap_or(mime.len())];
    let holds = |word: &str| {
        let word = word.as_bytes();
        let mut windows = essence.windows(word.len());
        windows.any(|window| window[0] | 0x20 == word[0] && window.eq_ignore_ascii_case(word))
    };
    KINDS
        .into_iter()
        .find(|kind| holds(kind))
        .unwrap_or("other")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn token_characters_are_those_of_rfc_9110() {
        for byte in 0..=u8::MAX {
            let expected = byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
            assert_eq!(is_token(&[byte]), expected, "{byte}");
        }
        assert!(!is_token(b""));
    }

    #[test]
    fn versions() {
        for (text, expected) in [
            ("HTTP/1.1", "http/1.1"),
            ("1.0", "http/1.0"),
            ("HTTP/2.0", "h2"),
            (" http/2 ", "h2"),
            ("h3-29", "h3"),
            ("HTTP/3", "h3"),
            ("SPDY/3.1", "SPDY/3.1"),
            ("http/2+quic/43", "http/2+quic/43"),
        ] {
            assert_eq!(normal_version(text.as_bytes()), expected.as_bytes());
        }
    }

    #[test]
    fn the_last_valid_content_type_counts() {
        for (lines, expected) in [
            (&["text/plain", "text/html; charset=gbk"][..], "text/html"),
            (&["text/plain;charset=gbk, text/html"], "text/html"),
            (&["text/plain\ntext/html"], "text/html"),
            (&["text/html", "cannot-parse", "*/*", ""], "text/html"),
            (&[r#"text/html; a="\",text/css;""#], "text/html"),
            (&["javascript; a=b", "none"], "javascript"),
            (&[], ""),
        ] {
            let essence = mime_essence(lines.iter().map(|line| line.as_bytes()));
            assert_eq!(essence, expected.as_bytes(), "{lines:?}");
        }
    }

    #[test]
    fn kinds() {
        for (mime, expected) in [
            ("Text/HTML; charset=image", "html"),
            ("image/svg+xml", "image"),
            ("text/javascript", "script"),
            ("application/json", "json"),
            ("text/json", "json"),
            ("application/wasm", "wasm"),
            ("text/plain", "text"),
            ("application/octet-stream", "other"),
            ("", "other"),
        ] {
            assert_eq!(kind_of_mime(mime.as_bytes()), expected);
        }
    }
}
