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
pub fn normal_version(text: &[u8]) -> &[u8] {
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

/// The kind of resource that a MIME type stands for, by the HTTP Archive's rule.
pub fn kind_of_mime(mime: &[u8]) -> &'static str {
    const KINDS: [&str; 9] = [
        "font", "css", "image", "script", "video", "audio", "xml", "html", "text",
    ];
    let essence = &mime[..memchr::memchr(b';', mime).unwrap_or(mime.len())];
    let holds = |word: &str| {
        essence
            .windows(word.len())
            .any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
    };
    let fallback = || if holds("json") { "script" } else { "other" };
    KINDS
        .into_iter()
        .find(|kind| holds(kind))
        .unwrap_or_else(fallback)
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
    fn kinds() {
        for (mime, expected) in [
            ("Text/HTML; charset=image", "html"),
            ("image/svg+xml", "image"),
            ("text/javascript", "script"),
            ("application/json", "script"),
            ("text/plain", "text"),
            ("application/octet-stream", "other"),
            ("", "other"),
        ] {
            assert_eq!(kind_of_mime(mime.as_bytes()), expected);
        }
    }
}
