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

impl<'a> Scalar<'a> {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline(always)]
    pub fn or<'b>(&'b self, other: &'b Scalar<'b>) -> &'b Scalar<'b> {
        if self.is_null() { other } else { self }
    }

    /// Null is empty.
    #[inline]
    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Null => Cow::Borrowed(b""),
            Self::Boolean(value) => spelled(value),
            Self::Integer(value) => spelled(value),
        }
    }

    #[inline(always)]
    pub fn into_text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text) => text,
            Self::Null => Cow::Borrowed(b""),
            Self::Boolean(value) => spelled(value),
            Self::Integer(value) => spelled(value),
        }
    }

    pub fn into_owned(self) -> Scalar<'static> {
        match self {
            Self::Null => Scalar::Null,
            Self::Boolean(value) => Scalar::Boolean(value),
            Self::Integer(value) => Scalar::Integer(value),
            Self::Text(text) => Scalar::Text(text.into_owned().into()),
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Text(text) => integer(text).or_else(|| whole_decimal(text)),
            _ => None,
        }
    }

    /// Some writers give 1 and 0.
    pub fn boolean(&self) -> Option<bool> {
        match self {
            Self::Boolean(value) => Some(*value),
            Self::Text(text) if text.eq_ignore_ascii_case(b"true") => Some(true),
            Self::Text(text) if text.eq_ignore_ascii_case(b"false") => Some(false),
            other => other
                .integer()
                .filter(|it| (0..=1).contains(it))
                .map(|it| it == 1),
        }
    }

    /// Whether this is a flag that is set.
    pub fn is_true(&self) -> bool {
        self.boolean() == Some(true)
    }

    /// A count of bytes. Writers put -1 for an unknown one.
    pub fn size(&self) -> Option<i64> {
        self.integer().filter(|size| *size >= 0)
    }
}

pub(super) fn integer(text: &[u8]) -> Option<i64> {
    str::from_utf8(text.trim_ascii()).ok()?.parse().ok()
}

/// A number such as `1000.0`.
#[cold]
fn whole_decimal(text: &[u8]) -> Option<i64> {
    let (whole, fraction) = str::from_utf8(text).ok()?.split_once('.')?;
    integer(whole.as_bytes()).filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

#[cold]
pub(super) fn spelled(value: impl ToString) -> Cow<'static, [u8]> {
    value.to_string().into_bytes().into()
}
