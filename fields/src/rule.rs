//! Faults that take several fields to see.

use crate::syntax::{HttpDate, digits};
use crate::{Fault, Faults, Finding, LONGEST_JUDGED};

/// A check that is a function of the fields that it declares, and of nothing else. It therefore
/// needs to run only once for each distinct combination of their [`Value`]s.
///
/// A caller must not run it where the source did not capture one of those fields, or cut one short.
#[derive(Debug)]
pub struct Rule {
    /// What it reads. The first is its subject: the rule is silent on a response without that field.
    pub inputs: &'static [Input],
    /// All that it can raise.
    pub findings: &'static [&'static Finding],
    /// It is given a value for each input, in order.
    pub(crate) check: fn(&[Value<'_>], &mut Faults),
}

impl Rule {
    /// The header or pseudo-field that a response must have for the rule to apply.
    pub fn subject(&self) -> &'static str {
        self.inputs[0].field
    }

    /// The faults, given what [`Input::read`] makes of each input.
    #[inline]
    pub fn check(&self, values: &[Value<'_>]) -> Vec<Fault> {
        match values.first() {
            None | Some(Value::Absent) => Vec::new(),
            Some(subject) => Faults::of(subject.text().unwrap_or_default(), |_, faults| {
                (self.check)(values, faults);
            }),
        }
    }
}

/// One field that a rule reads, and how much of it.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// A header in lower case, or a pseudo-field such as `:status`.
    pub field: &'static str,
    /// How much of it the rule sees.
    pub reading: Reading,
}

/// How much of a field a rule sees. The less it is, the fewer combinations there are.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    /// Only whether it is there.
    Presence,
    /// A number worked out from its combined value, such as a time, or 1 for "has `no-store`".
    Number(fn(&[u8]) -> Option<i64>),
    /// Its combined value.
    Text,
}

impl Input {
    pub(crate) const STATUS: Self = Self::integer(":status");

    /// The field as a whole number that is not negative.
    pub const fn integer(field: &'static str) -> Self {
        Self::number(field, |value| digits(value)?.try_into().ok())
    }

    /// The field's HTTP date as a Unix time.
    pub const fn date(field: &'static str) -> Self {
        Self::number(field, |value| {
            Some(HttpDate::parse_in_any_case(value)?.seconds)
        })
    }

    /// Whether the field is there.
    pub const fn presence(field: &'static str) -> Self {
        let reading = Reading::Presence;
        Self { field, reading }
    }

    /// What `read` makes of the field's combined value.
    pub const fn number(field: &'static str, read: fn(&[u8]) -> Option<i64>) -> Self {
        let reading = Reading::Number(read);
        Self { field, reading }
    }

    /// The field's combined value.
    pub const fn text(field: &'static str) -> Self {
        let reading = Reading::Text;
        Self { field, reading }
    }

    /// What the rule sees of a field with this combined value.
    #[inline]
    pub fn read<'a>(&self, value: Option<&'a [u8]>) -> Value<'a> {
        match (value, self.reading) {
            (None, _) => Value::Absent,
            (Some(value), _) if value.len() > LONGEST_JUDGED => Value::Present,
            (Some(_), Reading::Presence) => Value::Present,
            (Some(value), Reading::Number(read)) => {
                read(value).map_or(Value::Present, Value::Number)
            }
            (Some(value), Reading::Text) => Value::Text(value),
        }
    }
}

/// What a rule sees of one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    /// The response does not have the field.
    Absent,
    /// It has the field, and no more is asked for or can be read.
    Present,
    /// The result of a [`Reading::Number`].
    Number(i64),
    /// The combined value.
    Text(&'a [u8]),
}

impl<'a> Value<'a> {
    /// The combined value, if that was read.
    pub fn text(self) -> Option<&'a [u8]> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}
