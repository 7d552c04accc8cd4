//! The named fields of a WARC header or of an HTTP head.

use std::borrow::Cow;

use headcount_store::field_lines;

use crate::formats::scalar::integer;

pub(super) type Field<'a> = (Cow<'a, [u8]>, Cow<'a, [u8]>);

#[derive(Default)]
pub(super) struct Fields<'a>(pub Vec<Field<'a>>);

impl<'a> Fields<'a> {
    pub fn of_head(head: &'a [u8]) -> Self {
        let mut fields = Vec::with_capacity(32);
        fields.extend(field_lines(head).map(|(name, value)| (name.into(), value)));
        Self(fields)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> + Clone {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The values of a field, whose name may be in any case.
    pub fn all(&self, wanted: &str) -> impl Iterator<Item = &[u8]> {
        let named = self
            .iter()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(wanted.as_bytes()));
        named.map(|(_, value)| value)
    }

    pub fn get(&self, wanted: &str) -> Option<&[u8]> {
        self.all(wanted).next()
    }

    pub fn length(&self) -> Option<u64> {
        integer(self.get("Content-Length")?)?.try_into().ok()
    }
}
