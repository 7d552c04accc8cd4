//! Parameters (RFC 9110 §5.6.6), media types (§8.3.1) and extended values (RFC 8187).

use super::url::is_percent_encoded;
use super::{Member, check_members, is_one_of, is_token, split_once};
use crate::{Faults, Finding};

impl<'a> Member<'a> {
    /// Whether this is `token "=" ( token / quoted-string )`.
    pub fn is_parameter(self) -> bool {
        self.raw_value().is_some() && !self.is_malformed()
    }

    /// The name and any value, for the grammars that allow whitespace around `=`.
    pub fn spaced(self) -> (&'a [u8], Option<&'a [u8]>) {
        let value = self.raw_value().map(<[u8]>::trim_ascii);
        (self.raw_name().trim_ascii(), value)
    }

    /// Like [`is_parameter`](Self::is_parameter), with whitespace allowed around `=`.
    pub fn is_spaced_parameter(self) -> bool {
        let (name, value) = self.spaced();
        is_token(name) && value.is_some_and(|value| is_token(value) || super::is_quoted(value))
    }
}

/// Whether the text is `type/subtype`.
pub fn is_media_type(text: &[u8]) -> bool {
    split_once(text, b'/').is_some_and(|(kind, subtype)| is_token(kind) && is_token(subtype))
}

/// Whether the text is a media type and any parameters.
pub fn is_parameterised_media_type(text: &[u8]) -> bool {
    let (essence, mut parameters) = super::parameterised(text);
    is_media_type(essence.text()) && parameters.all(Member::is_parameter)
}

/// Whether the text is an extended value such as `UTF-8'en'%C2%A3`, in an encoding that recipients
/// know.
pub fn is_extended_value(text: &[u8]) -> bool {
    let Some((charset, rest)) = split_once(text, b'\'') else {
        return false;
    };
    let Some((language, encoded)) = split_once(rest, b'\'') else {
        return false;
    };
    let is_allowed = |at: usize| match encoded[at] {
        b'%' => is_percent_encoded(&encoded[at..]),
        b'*' | b'\'' => false,
        byte => is_token(&[byte]),
    };
    is_one_of(charset, &["utf-8", "iso-8859-1"])
        && (language.is_empty() || is_language_tag(language))
        && (0..encoded.len()).all(is_allowed)
}

/// Whether the text has the shape of a language tag (RFC 5646 §2.1).
pub fn is_language_tag(text: &[u8]) -> bool {
    let is_subtag = |subtag: &[u8]| {
        (1..=8).contains(&subtag.len()) && subtag.iter().all(u8::is_ascii_alphanumeric)
    };
    let subtags = || text.split(|&byte| byte == b'-');
    let is_language = |first: &[u8]| first.iter().all(u8::is_ascii_alphabetic);
    text.len() > 1 && subtags().all(is_subtag) && subtags().next().is_some_and(is_language)
}

/// The first of `names` that came before, in any case. Only the first 64 are compared, which keeps
/// this quick and free of allocation.
pub fn first_repeat<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'a [u8]> {
    let mut seen: [&[u8]; 64] = [b""; 64];
    for (at, name) in names.take(seen.len()).enumerate() {
        if seen[..at]
            .iter()
            .any(|seen| seen.eq_ignore_ascii_case(name))
        {
            return Some(name);
        }
        seen[at] = name;
    }
    None
}

/// Raises `invalid` at the first member of a list that is not `name=value`, with or without spaces.
pub fn check_parameter_list(value: &[u8], invalid: &'static Finding, faults: &mut Faults) {
    let is_parameter = |text: &[u8]| Member::new(text).is_spaced_parameter();
    check_members(value, is_parameter, invalid, faults);
}
