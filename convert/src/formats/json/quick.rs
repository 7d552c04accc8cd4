//! A quick first try at parsing, for JSON that has nothing unusual in it.
//!
//! Captures are mostly short strings without escapes, which `serde_json` takes three times as long
//! over. This reads simple strings and numbers, objects and arrays itself, and has `serde_json` read
//! any other value. It gives no reason when it fails: the caller then parses the text again with
//! `serde_json` alone, which says what is wrong.

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::de::SliceRead;

const LANE: usize = 16;
/// A number of this many digits fits in 64 bits.
const MOST_DIGITS: usize = 18;
/// Deeper levels of an unwanted value are left to `serde_json`, which skips without recursion.
const SKIPPED_LEVELS: usize = 4;

/// The value that `bytes` begin with and its length, if it is an object that `T` accepts.
#[inline]
pub(super) fn parse_first<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, usize)> {
    let mut parser = Parser(bytes);
    parser.peek().filter(|&first| first == b'{')?;
    let value = T::deserialize(&mut parser).ok()?;
    Some((value, bytes.len() - parser.0.len()))
}

#[derive(Debug, thiserror::Error)]
#[error("the JSON needs the full parser")]
struct Failed;

impl de::Error for Failed {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// It holds the bytes that are left.
struct Parser<'a>(&'a [u8]);

impl<'a> Parser<'a> {
    /// Passes over whitespace, and gives the byte that follows.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\n' | b'\r' | b'\t', rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.0.first().copied()
    }

    /// Takes the next byte if it is this one.
    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        // Most JSON that is large has no whitespace.
        let is_next = self.0.first() == Some(&wanted) || self.peek() == Some(wanted);
        if is_next {
            self.0 = &self.0[1..];
        }
        is_next
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8) -> Result<(), Failed> {
        self.take(wanted).then_some(()).ok_or(Failed)
    }

    /// Takes a string that is printable ASCII without escapes, if one comes next.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a [u8]> {
        let before = self.0;
        if !self.take(b'"') {
            return None;
        }
        let (text, rest) = self.0.split_at(plain_length(self.0));
        let rest = rest.strip_prefix(b"\"");
        self.0 = rest.unwrap_or(before);
        rest.map(|_| text)
    }

    /// Takes a number that is only digits, if one comes next.
    #[inline]
    fn plain_number(&mut self) -> Option<u64> {
        let length = self.0.iter().position(|byte| !byte.is_ascii_digit())?;
        let (digits, rest) = self.0.split_at(length);
        let is_plain = (1..=MOST_DIGITS).contains(&length)
            && (digits[0] != b'0' || length == 1)
            && !matches!(rest[0], b'.' | b'e' | b'E');
        is_plain.then(|| {
            self.0 = rest;
            (digits.iter()).fold(0, |number, digit| 10 * number + u64::from(digit - b'0'))
        })
    }

    /// Takes a string whose only escapes are of quotes, slashes and backslashes, as in an ETag.
    fn quoted_string(&mut self) -> Option<Vec<u8>> {
        let (mut rest, mut text) = (self.0.strip_prefix(b"\"")?, Vec::with_capacity(4 * LANE));
        loop {
            text.extend_from_slice(rest.split_off(..plain_length(rest))?);
            match rest {
                [b'\\', byte @ (b'"' | b'/' | b'\\'), after @ ..] => {
                    text.push(*byte);
                    rest = after;
                }
                _ => {
                    self.0 = rest.strip_prefix(b"\"")?;
                    return Some(text);
                }
            }
        }
    }

    /// Passes over a number without an exponent, if one comes next.
    #[inline]
    fn skip_decimal(&mut self) -> Option<()> {
        let after_digits = |text: &'a [u8]| {
            let length = text.iter().position(|byte| !byte.is_ascii_digit())?;
            (length > 0).then(|| &text[length..])
        };
        let unsigned = self.0.strip_prefix(b"-").unwrap_or(self.0);
        let mut rest = (unsigned.strip_prefix(b"0")).or_else(|| after_digits(unsigned))?;
        if let [b'.', fraction @ ..] = rest {
            rest = after_digits(fraction)?;
        }
        (!matches!(rest, [b'e' | b'E', ..])).then(|| self.0 = rest)
    }

    /// Passes over the next value, going at most this many levels into it.
    fn skip(&mut self, levels: usize) -> Result<(), Failed> {
        match self.peek() {
            Some(b'"') if self.plain_string().is_some() => {}
            Some(b'-' | b'0'..=b'9') if self.skip_decimal().is_some() => {}
            Some(b'[') if levels > 0 && self.take(b'[') => {
                let mut items = Items::<b']'>(self, true);
                while items.has_next()? {
                    items.0.skip(levels - 1)?;
                }
            }
            Some(b'{') if levels > 0 && self.take(b'{') => {
                let mut members = Items::<b'}'>(self, true);
                while members.has_next()? {
                    members.0.plain_string().ok_or(Failed)?;
                    members.0.expect(b':')?;
                    members.0.skip(levels - 1)?;
                }
            }
            _ => self.delegate(|json| IgnoredAny::deserialize(json).map(drop))?,
        }
        Ok(())
    }

    /// Has `serde_json` read the next value.
    #[inline(never)]
    fn delegate<T>(
        &mut self,
        read: impl FnOnce(&mut serde_json::Deserializer<SliceRead<'a>>) -> serde_json::Result<T>,
    ) -> Result<T, Failed> {
        let mut json = serde_json::Deserializer::from_slice(self.0);
        let value = read(&mut json).map_err(|_| Failed)?;
        self.0 = &self.0[json.into_iter::<IgnoredAny>().byte_offset()..];
        Ok(value)
    }
}

/// How many bytes come before the first quote, backslash, control character or byte outside ASCII.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    let (lanes, rest) = bytes.as_chunks::<LANE>();
    for (number, lane) in lanes.iter().enumerate() {
        let special = dispatch!(Level::baseline(), simd => special_bytes(simd, lane));
        if special != 0 {
            return number * LANE + special.trailing_zeros() as usize;
        }
    }
    let is_plain = |byte: &&u8| matches!(byte, b' '..=0x7f) && !matches!(byte, b'"' | b'\\');
    lanes.len() * LANE + rest.iter().take_while(is_plain).count()
}

#[inline(always)]
fn special_bytes<S: Simd>(simd: S, lane: &[u8; LANE]) -> u64 {
    let (bytes, all) = (u8x16::from_slice(simd, lane), |it| u8x16::splat(simd, it));
    let is_unprintable = (bytes - all(b' ')).simd_gt(all(0x7f - b' '));
    (bytes.simd_eq(all(b'"')) | bytes.simd_eq(all(b'\\')) | is_unprintable).to_bitmask()
}

impl<'a> Deserializer<'a> for &mut Parser<'a> {
    type Error = Failed;

    /// It gives a string as bytes. A type that does not accept those is left to the second try.
    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failed> {
        if let Some(text) = self.plain_string() {
            visitor.visit_borrowed_bytes(text)
        } else if let Some(number) = self.plain_number() {
            visitor.visit_u64(number)
        } else if self.take(b'[') {
            visitor.visit_seq(Items::<b']'>(self, true))
        } else if self.peek() == Some(b'{') {
            self.deserialize_map(visitor)
        } else {
            self.delegate(|json| json.deserialize_any(visitor))
        }
    }

    #[inline(always)]
    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failed> {
        match self.plain_string() {
            Some(text) => visitor.visit_borrowed_bytes(text),
            None => match self.quoted_string() {
                Some(text) => visitor.visit_byte_buf(text),
                None => self.delegate(|json| json.deserialize_bytes(visitor)),
            },
        }
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failed> {
        match self.0.first() != Some(&b'"') && self.peek() == Some(b'n') {
            true => self.delegate(|json| json.deserialize_option(visitor)),
            false => visitor.visit_some(self),
        }
    }

    #[inline(always)]
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failed> {
        self.expect(b'{')?;
        visitor.visit_map(Items::<b'}'>(self, true))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &str,
        _fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Failed> {
        self.deserialize_map(visitor)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failed> {
        self.skip(SKIPPED_LEVELS)?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct enum identifier
    }
}

/// The items of an array or an object that ends with `CLOSE`, and whether the next is its first.
/// A visitor must read them all.
struct Items<'p, 'a, const CLOSE: u8>(&'p mut Parser<'a>, bool);

impl<const CLOSE: u8> Items<'_, '_, CLOSE> {
    #[inline(always)]
    fn has_next(&mut self) -> Result<bool, Failed> {
        match std::mem::take(&mut self.1) {
            true => Ok(!self.0.take(CLOSE)),
            false if self.0.take(b',') => Ok(true),
            false => self.0.expect(CLOSE).map(|()| false),
        }
    }
}

impl<'a> SeqAccess<'a> for Items<'_, 'a, b']'> {
    type Error = Failed;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failed> {
        match self.has_next()? {
            true => seed.deserialize(&mut *self.0).map(Some),
            false => Ok(None),
        }
    }
}

impl<'a> MapAccess<'a> for Items<'_, 'a, b'}'> {
    type Error = Failed;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failed> {
        if !self.has_next()? {
            return Ok(None);
        }
        let key = self.0.plain_string().ok_or(Failed)?;
        (seed.deserialize(de::value::BorrowedBytesDeserializer::new(key))).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Failed> {
        self.0.expect(b':')?;
        seed.deserialize(&mut *self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde::Deserialize;

    use crate::formats::json::{Headers, Text};
    use crate::formats::scalar::Scalar;

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Row<'a> {
        #[serde(borrow)]
        text: Text<'a>,
        #[serde(borrow)]
        any: Scalar<'a>,
        #[serde(borrow)]
        headers: Headers<'a>,
        #[serde(borrow)]
        inner: Option<Box<Row<'a>>>,
    }

    impl Row<'_> {
        fn shown(&self) -> String {
            let headers = Vec::from_iter(self.headers.iter().map(|it| (it.name, it.value)));
            let inner = self.inner.as_ref().map(|inner| inner.shown());
            format!("{:?} {:?} {headers:?} {inner:?}", self.text, self.any)
        }
    }

    const SOUND: [&str; 4] = [
        r#"{"text":"W\/\"a\\b\"","x":{"a":-1,"b":0.25,"c":[[[[[10,"\n"]]]]],"d":{},"e":true}}"#,
        r#"{"text":"longer than sixteen bytes","any":120,"other":[1,{"a":-2.5e3}],"inner":null}"#,
        r#"{"headers":[{"name":"a","value":"\"é\u003d"},{"value":null,"x":0}],"any":["a","b"]}"#,
        "{ \"inner\" : {\"any\": true, \"text\": [\"a\"]} ,\n\t\"any\": \"é\", \"b\": \"\" }",
    ];

    #[test]
    fn ordinary_rows_need_no_second_try() {
        for text in SOUND {
            let (_, length) = super::parse_first::<Row<'_>>(text.as_bytes()).unwrap();
            assert_eq!(length, text.len());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_it_accepts_is_what_serde_json_gives(
            text in prop::sample::select(&SOUND[..]),
            edits in prop::collection::vec(
                (0..80_usize, 0..2_usize, prop::sample::select(&b"\"\\{}[],: \x0c\n019.e-n\x7f\xff"[..])),
                1..3,
            ),
        ) {
            let mut bytes = text.as_bytes().to_vec();
            for (at, replaced, byte) in edits {
                let at = at % bytes.len();
                bytes.splice(at..at + replaced, [byte]);
            }
            if let Some((quick, length)) = super::parse_first::<Row<'_>>(&bytes) {
                let full: Row<'_> = serde_json::from_slice(&bytes[..length]).unwrap();
                prop_assert_eq!(quick.shown(), full.shown());
            }
        }
    }
}
