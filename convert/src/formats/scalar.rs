//! A single value, whichever type its writer chose for it.

use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Scalar<'a> {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Text(Cow<'a, [u8]>),
}

impl Scalar<'_> {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Null is empty.
    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Null => Cow::Borrowed(b""),
            Self::Boolean(value) => value.to_string().into_bytes().into(),
            Self::Integer(value) => value.to_string().into_bytes().into(),
            Self::Text(text) => Cow::Borrowed(text),
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Text(text) => integer(text),
            _ => None,
        }
    }

    /// A count of bytes. Writers put -1 for an unknown one.
    pub fn size(&self) -> Option<i64> {
        self.integer().filter(|size| *size >= 0)
    }
}

pub(super) fn integer(text: &[u8]) -> Option<i64> {
    str::from_utf8(text.trim_ascii()).ok()?.parse().ok()
}
