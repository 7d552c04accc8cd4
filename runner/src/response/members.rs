//! Lists as HTTP recipients read them, which is far more leniently than Structured Fields.

use std::borrow::Cow;

use headcount_store::is_token;

/// One member of a comma-separated list, such as `Max-Age="60"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'a> {
    text: &'a [u8],
    /// Where the first `=` is, or else the end.
    equals: usize,
}

impl<'a> Member<'a> {
    /// Reads `text` as one member.
    #[inline]
    pub fn new(text: &'a [u8]) -> Self {
        let text = text.trim_ascii();
        let equals = text.iter().position(|&byte| byte == b'=');
        let equals = equals.unwrap_or(text.len());
        Self { text, equals }
    }

    /// The member as it was sent, without the whitespace around it.
    pub fn text(self) -> &'a [u8] {
        self.text
    }

    /// The text before `=`, in lower case, if it is a token.
    #[inline]
    pub fn name(self) -> Option<Cow<'a, [u8]>> {
        let name = Some(&self.text[..self.equals]).filter(|name| is_token(name))?;
        Some(match name.iter().any(u8::is_ascii_uppercase) {
            true => name.to_ascii_lowercase().into(),
            false => name.into(),
        })
    }

    /// Whether the member has this name, in any case.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.text[..self.equals].eq_ignore_ascii_case(name.as_bytes())
    }

    /// The text after `=`, as it was sent.
    #[inline]
    pub fn raw_value(self) -> Option<&'a [u8]> {
        self.text.get(self.equals + 1..)
    }

    /// The text after `=`. A quoted string is given without its quotes and escapes.
    pub fn value(self) -> Option<Cow<'a, [u8]>> {
        let raw = self.raw_value()?;
        if !self.is_quoted() {
            return Some(raw.into());
        }
        let mut bytes = raw[1..raw.len() - 1].iter().copied();
        let unescaped = std::iter::from_fn(|| match bytes.next()? {
            b'\\' => bytes.next(),
            byte => Some(byte),
        });
        Some(unescaped.collect())
    }

    /// The value as a non-negative integer, quoted or not. One that is too large is `u64::MAX`.
    pub fn number(self) -> Option<u64> {
        let digits = self.value().filter(|value| !value.is_empty())?;
        digits.iter().try_fold(0_u64, |number, byte| {
            let digit = char::from(*byte).to_digit(10)?;
            Some(number.saturating_mul(10).saturating_add(digit.into()))
        })
    }

    /// Whether the value is a quoted string (RFC 9110 §5.6.4).
    pub fn is_quoted(self) -> bool {
        let is_control = |byte: &u8| byte.is_ascii_control() && *byte != b'\t';
        self.raw_value().is_some_and(|value| {
            value.starts_with(b"\"")
                && quoted_length(value) == Some(value.len())
                && !value.iter().any(is_control)
        })
    }

    /// Whether the member is anything but `token [ "=" ( token / quoted-string ) ]`.
    pub fn is_malformed(self) -> bool {
        let is_bad_value = |value| !is_token(value) && !self.is_quoted();
        !is_token(&self.text[..self.equals]) || self.raw_value().is_some_and(is_bad_value)
    }
}

/// The length of the quoted string that `text` begins with, if it is closed.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

#[derive(Clone)]
pub(super) struct Members<'a> {
    rest: Option<&'a [u8]>,
    /// Once one quote is left open, looking for the end of later ones would only waste time.
    quotes_close: bool,
}

impl<'a> Members<'a> {
    pub fn new(value: Option<&'a [u8]>) -> Self {
        Self {
            rest: value,
            quotes_close: true,
        }
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    #[inline]
    fn next(&mut self) -> Option<Member<'a>> {
        let text = self.rest?;
        let mut at = 0;
        while let Some(&byte) = text.get(at).filter(|&&byte| byte != b',') {
            // A stray quote, unclosed or inside a word, must not hide the members after it.
            let opens = byte == b'"' && self.quotes_close && !is_token(&text[at.max(1) - 1..at]);
            let quoted = opens.then(|| quoted_length(&text[at..]));
            self.quotes_close &= quoted != Some(None);
            at += quoted.flatten().unwrap_or(1);
        }
        self.rest = text.get(at + 1..);
        Some(Member::new(&text[..at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting() {
        let cases: [(&str, &[&str]); 7] = [
            ("a, b=1 ,c", &["a", "b=1", "c"]),
            ("a,,b,", &["a", "", "b", ""]),
            (r#"a="x, y", b"#, &[r#"a="x, y""#, "b"]),
            (r#"a="x\", y", b"#, &[r#"a="x\", y""#, "b"]),
            (r#"a="60, b"#, &[r#"a="60"#, "b"]),
            (r#"a=60", b, c="d""#, &[r#"a=60""#, "b", r#"c="d""#]),
            (r#""a,b", W/"c,d""#, &[r#""a,b""#, r#"W/"c,d""#]),
        ];
        for (value, expected) in cases {
            let members = Members::new(Some(value.as_bytes()));
            let texts = members.map(|member| str::from_utf8(member.text()).unwrap());
            assert_eq!(Vec::from_iter(texts), expected);
        }
    }

    #[test]
    fn reading() {
        for (text, name, number, malformed) in [
            ("Max-Age=60", Some("max-age"), Some(60), false),
            (r#"max-age="60""#, Some("max-age"), Some(60), false),
            ("a=99999999999999999999", Some("a"), Some(u64::MAX), false),
            ("max-age=-1", Some("max-age"), None, false),
            ("max-age=", Some("max-age"), None, true),
            ("max-age=60; public", Some("max-age"), None, true),
            ("max-age = 60", None, None, true),
            ("public; max-age=60", None, Some(60), true),
            (r#"a="b"c"#, Some("a"), None, true),
            ("public", Some("public"), None, false),
        ] {
            let member = Member::new(text.as_bytes());
            assert_eq!(member.name().as_deref(), name.map(str::as_bytes), "{text}");
            assert_eq!(member.number(), number, "{text}");
            assert_eq!(member.is_malformed(), malformed, "{text}");
        }
    }
}
