//! JSON in a field, as NEL and Report-To have it: the members of an array, without its brackets.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::list::quoted_length;
use crate::Parts;

/// The text of one valid JSON value. It is a slice of the field, so a fault can point at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(&'a [u8]);

impl<'a> Json<'a> {
    /// The comma-separated values of a field, or the piece at which it stops being such a list.
    pub fn list(value: &'a [u8]) -> Result<Vec<Self>, &'a [u8]> {
        let (mut values, mut rest) = (Vec::new(), value);
        while !value.is_empty() {
            let (json, after) = Self::first(rest).map_err(|at| piece_around(rest, at))?;
            values.push(json);
            match after {
                [] => break,
                [b',', after @ ..] => rest = after,
                _ => return Err(after),
            }
        }
        Ok(values)
    }

    /// The value that `text` starts with, and what follows it; or the place of the first error.
    fn first(text: &'a [u8]) -> Result<(Self, &'a [u8]), usize> {
        let mut stream = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
        let value = stream.next().ok_or(0_usize)?;
        // A field has one line, whose columns count from 1.
        value.map_err(|error| error.column().saturating_sub(1))?;
        let (json, rest) = text.split_at(stream.byte_offset());
        Ok((Self(json.trim_ascii()), rest.trim_ascii_start()))
    }

    /// The values in an array, or the names and values in an object.
    fn inside(self, opening: u8) -> Option<impl Iterator<Item = Self>> {
        let mut rest = self.0.strip_prefix(&[opening])?;
        Some(std::iter::from_fn(move || {
            let json = rest.split_off(..valid_length(rest))?.trim_ascii();
            rest = rest.get(1..)?;
            (!json.is_empty()).then_some(Self(json))
        }))
    }

    /// The value as it was sent.
    pub fn text(self) -> &'a [u8] {
        self.0
    }

    /// The elements, if this is an array.
    pub fn array(self) -> Option<impl Iterator<Item = Self>> {
        self.inside(b'[')
    }

    /// The names and values, if this is an object.
    pub fn object(self) -> Option<impl Iterator<Item = (Cow<'a, [u8]>, Self)>> {
        let mut inside = self.inside(b'{')?;
        Some(std::iter::from_fn(move || {
            Some((inside.next()?.string().unwrap_or_default(), inside.next()?))
        }))
    }

    /// The value of each of `names`, if this is an object. Of a repeated name, the last counts.
    pub fn get<const N: usize>(self, names: [&str; N]) -> Option<[Option<Self>; N]> {
        let mut values = [None; N];
        for (name, value) in self.object()? {
            if let Some(at) = names.iter().position(|known| known.as_bytes() == &*name) {
                values[at] = Some(value);
            }
        }
        Some(values)
    }

    /// The text without quotes and escapes, if this is a string.
    pub fn string(self) -> Option<Cow<'a, [u8]>> {
        let inner = self.0.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        if memchr::memchr(b'\\', inner).is_none() {
            return Some(inner.into());
        }
        let unescaped: String = serde_json::from_slice(self.0).ok()?;
        Some(unescaped.into_bytes().into())
    }

    /// The value, if this is a number.
    pub fn number(self) -> Option<f64> {
        serde_json::from_slice(self.0).ok()
    }

    /// Whether this is a whole number that is not negative.
    pub fn is_count(self) -> bool {
        self.number()
            .is_some_and(|number| number >= 0.0 && number.fract() == 0.0)
    }

    /// Whether this is `true` or `false`.
    pub fn is_boolean(self) -> bool {
        matches!(self.0, b"true" | b"false")
    }
}

/// The length of the first name or value in `text`, which is already known to be valid JSON. Parsing
/// it again would take several times as long.
fn valid_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(byte) = text.get(at) {
        match byte {
            b'"' => at += quoted_length(&text[at..]).map_or(0, |length| length - 1),
            b',' | b':' | b']' | b'}' if depth == 0 => break,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    at
}

/// The member or element that a place is in. All the text is given where that says too little.
fn piece_around(text: &[u8], at: usize) -> &[u8] {
    // A string is never cut, since half of a URL would not be masked as one.
    let (mut is_quoted, mut is_escaped) = (false, false);
    let (mut start, mut end) = (0, text.len());
    for (place, &byte) in text.iter().enumerate() {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = is_quoted && byte == b'\\' && !is_escaped;
        match byte {
            _ if is_quoted => {}
            b'{' | b'[' | b',' if place < at => start = place + 1,
            b'}' | b']' | b',' if place >= at => {
                end = place;
                break;
            }
            _ => {}
        }
    }
    let piece = text[start..end].trim_ascii();
    if piece.is_empty() { text } else { piece }
}

/// The parts of a list of JSON objects. Their keys are members. The keys of objects in an array,
/// such as an endpoint's `url`, are parameters.
pub fn json_parts(value: &[u8], parts: &mut Parts<'_>) {
    fn plain(json: Json<'_>) -> Cow<'_, [u8]> {
        json.string().unwrap_or(json.0.into())
    }
    let objects = Json::list(value).into_iter().flatten();
    for (name, value) in objects.filter_map(Json::object).flatten() {
        parts.member(&name, &plain(value));
        let elements = value.array().into_iter().flatten();
        for (name, value) in elements.filter_map(Json::object).flatten() {
            parts.parameter(&name, &plain(value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_shown_with_whole_strings() {
        let text = br#"{"a":1, "url":"https://a.example/b,c[d"x, "e":2}"#;
        assert_eq!(
            Json::list(text),
            Err(&br#""url":"https://a.example/b,c[d"x"#[..])
        );
    }

    #[test]
    fn members_end_outside_strings_and_brackets() {
        let text = br#"{ "a,\":" : [ 1 , {"b":"]\\"} ] , "" :{ }, "c":-1e3 }"#;
        let members = Vec::from_iter(Json::list(text).unwrap()[0].object().unwrap());
        let names = members.iter().map(|(name, _)| &name[..]);
        assert!(names.eq([&b"a,\":"[..], b"", b"c"]));
        let elements = members[0].1.array().unwrap().map(Json::text);
        assert!(elements.eq([&b"1"[..], br#"{"b":"]\\"}"#]));
        assert_eq!(members[1].1.object().unwrap().count(), 0);
        assert_eq!(members[2].1.number(), Some(-1000.0));
    }

    #[test]
    fn a_list_is_what_parses_between_brackets() {
        for text in [
            "",
            "1",
            "1,2",
            "1 2",
            "1,",
            ",1",
            "{},{}",
            "{}{}",
            "{'a':1}",
            r#"{"a":[1,{}]} , "b""#,
            r#"{\"a\":1}"#,
            "true,null",
            "{a:1}",
            r#"{"a":1,}"#,
            "01",
        ] {
            let expected = serde_json::from_str::<Vec<serde_json::Value>>(&format!("[{text}]"));
            let found = Json::list(text.as_bytes()).map(|values| values.len());
            assert_eq!(
                found.ok(),
                expected.ok().map(|values| values.len()),
                "{text}"
            );
        }
    }
}
