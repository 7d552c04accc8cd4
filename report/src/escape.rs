//! Strangers' bytes as visible, harmless text.

use std::borrow::Cow;
use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::model::Text;

/// A borrowed [`Text`].
///
/// It displays safely on a terminal: ASCII controls and invalid bytes as `\x1b`, other controls
/// and invisible characters as `\u{202e}`. A backslash that would read as the start of either is
/// `\x5c`, so different bytes never display alike.
///
/// It serializes as a string, or as `{"bytes": "<base64>"}` when it is not UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextRef<'a>(pub &'a [u8]);

/// Whether a character acts on the display, or cannot be seen.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{feff}'
            | '\u{200b}'..='\u{200f}' // zero widths, direction marks
            | '\u{2028}'..='\u{202e}' // line separators, bidi embeddings and overrides
            | '\u{2060}'..='\u{206f}' // invisible operators, bidi isolates
            | '\u{fff9}'..='\u{fffb}' // annotations
            | '\u{e0000}'..='\u{e007f}' // tags
        )
}

fn reads_as_escape(text: &[u8]) -> bool {
    match text {
        [b'\\', b'x', high, low, ..] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        _ => text.starts_with(b"\\u{"),
    }
}

fn push_byte(out: &mut String, byte: u8) {
    let _ = write!(out, "\\x{byte:02x}");
}

fn push_char(out: &mut String, c: char) {
    match (is_hidden(c), c.is_ascii()) {
        (false, _) => out.push(c),
        (true, true) => push_byte(out, c as u8),
        (true, false) => out.extend(c.escape_unicode()),
    }
}

/// A value, as [`TextRef`] displays it.
pub(crate) fn value(bytes: &[u8]) -> Cow<'_, str> {
    if TextRef(bytes).is_plain()
        && let Ok(text) = str::from_utf8(bytes)
    {
        return text.into();
    }
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for (at, c) in chunk.valid().char_indices() {
            if reads_as_escape(&chunk.valid().as_bytes()[at..]) {
                push_byte(&mut out, b'\\');
            } else {
                push_char(&mut out, c);
            }
        }
        for &byte in chunk.invalid() {
            push_byte(&mut out, byte);
        }
    }
    out.into()
}

/// A note, title, path or filter. Backslashes stay, as it may quote a value that is escaped.
pub(crate) fn prose(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_char(&mut out, c));
    out.into()
}

impl<'a> TextRef<'a> {
    /// Whether it is printable ASCII without a backslash, and so displays just as it is.
    #[inline]
    pub fn is_plain(self) -> bool {
        let is_plain = |plain, byte| plain & matches!(byte, b' '..=b'~') & (byte != b'\\');
        let all = |bytes: &[u8]| bytes.iter().copied().fold(true, is_plain);
        // A chunk takes a few vector instructions. The last overlaps, so no byte is tested alone.
        match self.0.last_chunk::<16>() {
            Some(last) => all(last) && self.0.as_chunks::<16>().0.iter().all(|it| all(it)),
            None => all(self.0),
        }
    }

    /// The text as it displays, which [`Text::unescape`] turns back.
    pub fn escaped(self) -> Cow<'a, str> {
        value(self.0)
    }
}

impl Text {
    /// The bytes that display as `shown`. A backslash that starts no escape stands for itself.
    pub fn unescape(shown: &str) -> Self {
        let (mut bytes, mut rest) = (Vec::with_capacity(shown.len()), shown);
        let number = |digits: &str| {
            u32::from_str_radix(digits, 16)
                .ok()
                .filter(|_| !digits.starts_with('+'))
        };
        while let Some((before, after)) = rest.split_once('\\') {
            bytes.extend_from_slice(before.as_bytes());
            let byte = after
                .strip_prefix('x')
                .and_then(|it| it.split_at_checked(2));
            let character = after.strip_prefix("u{").and_then(|it| {
                let digits = it.bytes().take(7).position(|byte| byte == b'}')?;
                Some((char::from_u32(number(&it[..digits])?)?, &it[digits + 1..]))
            });
            if let Some((Some(byte), tail)) = byte.map(|(digits, tail)| (number(digits), tail)) {
                bytes.push(byte as u8);
                rest = tail;
            } else {
                let (character, tail) = character.unwrap_or(('\\', after));
                bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                rest = tail;
            }
        }
        bytes.extend_from_slice(rest.as_bytes());
        Self(bytes)
    }
}

impl fmt::Display for TextRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&value(self.0))
    }
}

impl Serialize for TextRef<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Ok(text) = str::from_utf8(self.0) {
            return serializer.serialize_str(text);
        }
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry("bytes", &BASE64_STANDARD.encode(self.0))?;
        map.end()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TextRef(&self.0).fmt(f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TextRef(&self.0).serialize(serializer)
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}
