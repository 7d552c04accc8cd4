//! Products, protocols and comments (RFC 9110 §5.6.5), of which Server, Upgrade and Via are made.

use super::is_token;

/// Whether the text is a name and any `/version`, as a product or a protocol is.
pub fn is_protocol(text: &[u8]) -> bool {
    text.splitn(2, |&byte| byte == b'/').all(is_token)
}

/// What follows the comment that `text` starts with, if it is one and is closed.
pub fn after_comment(text: &[u8]) -> Option<&[u8]> {
    let (mut rest, mut depth) = (text.strip_prefix(b"(")?, 1_usize);
    while depth > 0 {
        let byte;
        (byte, rest) = rest.split_first()?;
        match byte {
            b'(' => depth += 1,
            b')' => depth -= 1,
            b'\\' => rest = rest.get(1..)?,
            _ => {}
        }
    }
    Some(rest)
}
