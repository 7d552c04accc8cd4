//! JSON that passes through as text, so that numbers, escapes and key order stay as they are.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// An object's keys and values in order, each as its JSON text.
pub(crate) struct Object<'a>(pub Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a [u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(text)
    }

    /// The position of the member whose key is `name`, or else is that in another letter case.
    pub fn position(&self, name: &str) -> Option<usize> {
        let keys = || {
            self.0
                .iter()
                .map(|(key, _)| string(key.get()).unwrap_or_default())
        };
        keys()
            .position(|key| key == name)
            .or_else(|| keys().position(|key| key.eq_ignore_ascii_case(name)))
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        Some(self.0[self.position(name)?].1.get())
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// The text of `json`, if that is a string.
pub(crate) fn string(json: &str) -> Option<Cow<'_, str>> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    if inner.contains('\\') {
        return serde_json::from_str(json).ok().map(Cow::Owned);
    }
    Some(inner.into())
}

pub(crate) fn write_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a string can be written to memory");
}

/// Appends valid JSON on one line. A line break in it can only be space between tokens.
pub(crate) fn write_on_one_line(out: &mut Vec<u8>, mut json: &[u8]) {
    while let Some(end) = memchr::memchr2(b'\n', b'\r', json) {
        out.extend_from_slice(&json[..end]);
        json = json[end..].trim_ascii_start();
    }
    out.extend_from_slice(json);
}
