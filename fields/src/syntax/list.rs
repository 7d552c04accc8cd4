//! Lists as HTTP recipients read them, which is far more leniently than Structured Fields.

use std::borrow::Cow;

use headcount_store::{is_same, is_token};

use super::text::length_before;
use super::{digits, every, lower};
use crate::{Faults, Finding, Parts};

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
        let equals = length_before(text, [b'=']);
        Self { text, equals }
    }

    /// The member as it was sent, without the whitespace around it.
    pub fn text(self) -> &'a [u8] {
        self.text
    }

    /// The text before `=`, as it was sent.
    #[inline]
    pub fn raw_name(self) -> &'a [u8] {
        &self.text[..self.equals]
    }

    /// The text before `=`, in lower case, if it is a token.
    #[inline]
    pub fn name(self) -> Option<Cow<'a, [u8]>> {
        let name = Some(&self.text[..self.equals]).filter(|name| is_token(name))?;
        Some(lower(name))
    }

    /// Whether the member has this name, in any case.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        // Most names are sent in lower case, and are then compared a word at a time.
        let (own, name) = (self.raw_name(), name.as_bytes());
        own.len() == name.len() && (is_same(own, name) || own.eq_ignore_ascii_case(name))
    }

    /// The text after `=`, as it was sent.
    #[inline]
    pub fn raw_value(self) -> Option<&'a [u8]> {
        self.text.get(self.equals + 1..)
    }

    /// The text after `=`. A quoted string is given without its quotes and escapes.
    pub fn value(self) -> Option<Cow<'a, [u8]>> {
        self.raw_value().map(unquoted)
    }

    /// The value as a non-negative integer, quoted or not. One that is too large is `u64::MAX`.
    pub fn number(self) -> Option<u64> {
        digits(&self.value()?)
    }

    /// Whether the value is a quoted string (RFC 9110 §5.6.4).
    pub fn is_quoted(self) -> bool {
        self.raw_value().is_some_and(is_quoted)
    }

    /// Whether the member is anything but `token [ "=" ( token / quoted-string ) ]`.
    pub fn is_malformed(self) -> bool {
        let is_bad_value = |value| !is_token(value) && !self.is_quoted();
        !is_token(&self.text[..self.equals]) || self.raw_value().is_some_and(is_bad_value)
    }
}

/// Whether the text is one quoted string (RFC 9110 §5.6.4).
pub fn is_quoted(text: &[u8]) -> bool {
    text.starts_with(b"\"")
        && quoted_length(text) == Some(text.len())
        && every(text, |byte| !byte.is_ascii_control() || byte == b'\t')
}

/// A quoted string without its quotes and escapes. Other text is left as it is.
pub fn unquoted(text: &[u8]) -> Cow<'_, [u8]> {
    if !is_quoted(text) {
        return text.into();
    }
    let inner = &text[1..text.len() - 1];
    if !inner.contains(&b'\\') {
        return inner.into();
    }
    let mut bytes = inner.iter().copied();
    let unescaped = std::iter::from_fn(|| match bytes.next()? {
        b'\\' => bytes.next(),
        byte => Some(byte),
    });
    unescaped.collect()
}

/// The length of the quoted string that `text` begins with, if it is closed.
pub(super) fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        // Most strings are short names, but a URL is passed over many bytes at a time.
        let is_plain = |byte| (byte != b'"') & (byte != b'\\');
        while (text.get(at..at + 16)).is_some_and(|next| every(next, is_plain)) {
            at += 16;
        }
        at += text.get(at..)?.iter().position(|&byte| !is_plain(byte))?;
        match text[at] {
            b'"' => return Some(at + 1),
            _ => at += 2,
        }
    }
}

/// The members of a comma-separated list (RFC 9110 §5.6.1), without empty ones.
#[inline]
pub fn members(value: &[u8]) -> impl Iterator<Item = Member<'_>> + Clone {
    Members::new(value, b',').filter(|member| !member.text.is_empty())
}

/// What comes before the first `;`, and the parameters after it (RFC 9110 §5.6.6), without empty
/// ones.
#[inline]
pub fn parameterised(text: &[u8]) -> (Member<'_>, impl Iterator<Item = Member<'_>> + Clone) {
    let mut pieces = Members::new(text, b';');
    let first = pieces.next().unwrap_or(Member::new(text));
    (first, pieces.filter(|piece| !piece.text.is_empty()))
}

/// Raises `invalid` at the first member of a list that does not pass.
#[inline]
pub fn check_members(
    value: &[u8],
    passes: impl Fn(&[u8]) -> bool,
    invalid: &'static Finding,
    faults: &mut Faults,
) {
    if let Some(member) = members(value).find(|member| !passes(member.text)) {
        faults.raise(invalid, member.text);
    }
}

/// Whether a list has a member that is just this word, in any case.
pub fn lists(value: &[u8], word: &str) -> bool {
    members(value).any(|member| member.text.eq_ignore_ascii_case(word.as_bytes()))
}

/// The parts of a list whose members are `name[=value]`, each with any parameters.
pub fn list_parts(value: &[u8], parts: &mut Parts<'_>) {
    members(value).for_each(|member| member_parts(member.text, parts));
}

/// The parts of one `name[=value]` and its parameters.
pub fn member_parts(text: &[u8], parts: &mut Parts<'_>) {
    let (first, parameters) = parameterised(text);
    let (name, value) = first.spaced();
    parts.member(name, &unquoted(value.unwrap_or_default()));
    for (name, value) in parameters.map(Member::spaced) {
        parts.parameter(name, &unquoted(value.unwrap_or_default()));
    }
}

/// The parts of a value whose members are `name[=value]`, separated by semicolons.
pub fn directive_parts(value: &[u8], parts: &mut Parts<'_>) {
    let directives = Members::new(value, b';').filter(|member| !member.text.is_empty());
    directives.for_each(|directive| member_parts(directive.text, parts));
}

/// Splits text at a separator outside quoted strings, and keeps empty members.
#[derive(Clone, Debug)]
pub struct Members<'a> {
    separator: u8,
    rest: Option<&'a [u8]>,
    /// Once one quote is left open, looking for the end of later ones would only waste time.
    quotes_close: bool,
}

impl<'a> Members<'a> {
    /// `separator` is `,` for a list, and `;` for parameters.
    #[inline]
    pub fn new(value: &'a [u8], separator: u8) -> Self {
        Self {
            separator,
            rest: Some(value),
            quotes_close: true,
        }
    }

    /// The text after the members that have been taken. A grammar with brackets of its own can take
    /// those off it.
    pub fn rest(&mut self) -> Option<&mut &'a [u8]> {
        self.rest.as_mut()
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    #[inline]
    fn next(&mut self) -> Option<Member<'a>> {
        let text = self.rest?;
        let mut at = 0;
        loop {
            at += length_before(&text[at..], [self.separator, b'"']);
            if text.get(at).is_none_or(|&byte| byte == self.separator) {
                break;
            }
            // A stray quote, unclosed or inside a word, must not hide the members after it.
            let opens = self.quotes_close && !is_token(&text[at.max(1) - 1..at]);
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
            let members = Members::new(value.as_bytes(), b',');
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
