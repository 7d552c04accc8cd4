//! Parsing one value from a slice, with errors that quote none of it.

use serde::de::{Deserialize, Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::error::Category;

use super::nesting;
use crate::stream::without_bom;

/// The most that one row or entry may take, once its long strings are cut.
pub(in crate::formats) const MAX_ITEM_BYTES: usize = 64 << 20;

/// Whether `start` begins an object that has, as far as it goes, one of these members.
pub(in crate::formats) fn has_member(start: &[u8], names: &[&str]) -> bool {
    struct Search<'a>(&'a [&'a str], &'a mut bool);

    impl<'de> Visitor<'de> for Search<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
            while let Some(name) = members.next_key::<String>()? {
                if self.0.contains(&name.as_str()) {
                    *self.1 = true;
                    break;
                }
                members.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut found = false;
    let mut json = serde_json::Deserializer::from_slice(without_bom(start));
    // The start usually ends inside the object.
    let _ = json.deserialize_map(Search(names, &mut found));
    found
}

/// Parses text that is one value.
pub(in crate::formats) fn parse<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Result<T, String> {
    nesting::check(text)?;
    serde_json::from_slice(text).map_err(|error| cause(&error))
}

/// Like [`parse`], and faster for a value of many keys, since UTF-8 is checked only once.
pub(in crate::formats) fn parse_object<'a, T: Deserialize<'a>>(
    text: &'a [u8],
) -> Result<T, String> {
    let Ok(valid) = str::from_utf8(text) else {
        return parse(text);
    };
    nesting::check(text)?;
    serde_json::from_str(valid).map_err(|error| cause(&error))
}

/// Parses the value that `bytes` begin with, and gives its length too.
pub(in crate::formats) fn parse_first<'a, T: Deserialize<'a>>(
    bytes: &'a [u8],
) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    let value = values
        .next()
        .unwrap_or_else(|| serde_json::from_slice(bytes))?;
    Ok((value, values.byte_offset()))
}

/// What is wrong, without `serde_json`'s position, which counts from the start of a slice.
pub(super) fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause);
    // A value of the wrong type is quoted in full, and may be long or secret.
    let message = match (message.split_once('"'), message.rsplit_once('"')) {
        (Some((before, _)), Some((_, after))) => format!("{}{after}", before.trim_end()),
        _ => message.to_owned(),
    };
    match error.classify() {
        Category::Eof => "the JSON is cut short".into(),
        Category::Data => message,
        Category::Syntax | Category::Io => format!("not valid JSON ({message})"),
    }
}
