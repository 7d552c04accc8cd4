//! A list of headers, as HAR and BigQuery write it.

use std::fmt;
use std::marker::PhantomData;

use headcount_store::{MAX_RECORD_BYTES, RecordTooLarge};
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

use super::values::Text;
use crate::formats::browser::Header;

/// More than fit in a record.
pub(in crate::formats) const MAX_HEADERS: usize = MAX_RECORD_BYTES / 8;

/// The most that glibc's quickest allocations, of up to 1 KiB, have room for.
const USUAL_HEADERS: usize = 21;

/// One `{"name", "value"}`. Most of the text is these, and a derived reader would check that each
/// of their keys is UTF-8.
struct NameAndValue<'a, V>(Pair<'a>, PhantomData<V>);

impl<'de: 'a, 'a, V: Deserialize<'de> + Into<Text<'a>>> DeserializeSeed<'de>
    for &mut NameAndValue<'a, V>
{
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de> + Into<Text<'a>>> Visitor<'de> for &mut NameAndValue<'a, V> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a header, with a name and a value")
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key_seed(Key::Other)? {
            match key {
                Key::Name => self.0.0 = members.next_value()?,
                Key::Value => self.0.1 = members.next_value::<V>()?.into(),
                Key::Other => members.next_value().map(|IgnoredAny| ())?,
            }
        }
        Ok(())
    }
}

enum Key {
    Name,
    Value,
    Other,
}

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Self;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Self, D::Error> {
        json.deserialize_bytes(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_bytes<E>(self, key: &[u8]) -> Result<Self, E> {
        Ok(match key {
            b"name" | b"Name" | b"NAME" => Self::Name,
            b"value" | b"Value" | b"VALUE" => Self::Value,
            _ => Self::Other,
        })
    }
}

type Pair<'a> = (Text<'a>, Text<'a>);

/// A list of `{"name", "value"}`, whose values are read as `V`.
pub(in crate::formats) struct Headers<'a, V = Text<'a>>(Vec<Pair<'a>>, PhantomData<V>);

impl<V> Headers<'_, V> {
    pub fn iter(&self) -> impl Iterator<Item = Header<'_>> + Clone {
        self.0
            .iter()
            .map(|(name, value)| Header::new(&name.0, &value.0))
    }
}

impl<V> Default for Headers<'_, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de> + Into<Text<'a>>> Deserialize<'de> for Headers<'a, V> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self::default())
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de> + Into<Text<'a>>> Visitor<'de> for Headers<'a, V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of headers")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        self.0.reserve(USUAL_HEADERS);
        let mut member = NameAndValue::<V>(Pair::default(), PhantomData);
        while list.next_element_seed(&mut member)?.is_some() {
            if self.0.len() == MAX_HEADERS {
                return Err(A::Error::custom(RecordTooLarge));
            }
            self.0.push(std::mem::take(&mut member.0));
        }
        Ok(self)
    }
}
