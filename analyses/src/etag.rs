//! Entity tags (RFC 9110 §8.8.3).

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityTag {
    Strong,
    Weak,
}

impl EntityTag {
    /// The kind of a value that follows the grammar exactly.
    pub fn parse(value: &[u8]) -> Option<Self> {
        let (kind, quoted) = match value.strip_prefix(b"W/") {
            Some(quoted) => (Self::Weak, quoted),
            None => (Self::Strong, value),
        };
        let opaque = quoted.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let is_etagc = |byte: &u8| matches!(byte, b'!' | b'#'..=b'~' | 0x80..);
        opaque.iter().all(is_etagc).then_some(kind)
    }
}

#[cfg(test)]
mod tests {
    use super::EntityTag::{self, Strong, Weak};

    #[test]
    fn grammar() {
        for (value, expected) in [
            (r#""xyzzy""#, Some(Strong)),
            (r#"W/"xyzzy""#, Some(Weak)),
            (r#""""#, Some(Strong)),
            (r#""é\""#, Some(Strong)),
            ("xyzzy", None),
            ("", None),
            (r#"""#, None),
            (r#"w/"xyzzy""#, None),
            (r#""a b""#, None),
            (r#""a"-gzip"#, None),
            (r#""a", "a""#, None),
        ] {
            assert_eq!(EntityTag::parse(value.as_bytes()), expected, "{value}");
        }
    }
}
