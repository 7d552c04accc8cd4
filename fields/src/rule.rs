//! Faults that take several fields to see.

use std::cell::OnceCell;

use crate::freshness::first_date;
use crate::headers::cache_control::Directives;
use crate::syntax::{HttpDate, digits};
use crate::{Fault, Faults, Finding, LONGEST_JUDGED};

/// A check that is a function of the fields that it declares, and of nothing else. It therefore
/// needs to run only once for each distinct combination of their [`Value`]s.
///
/// A caller must not run it where the source cut one of those fields short, or did not capture one
/// that is not optional.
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
    /// No rule has more inputs, so a caller can keep their values in an array.
    pub const MOST_INPUTS: usize = 9;

    /// The header or pseudo-field that a response must have for the rule to apply.
    pub fn subject(&self) -> &'static str {
        self.inputs[0].field
    }

    /// The faults, given each field's combined value.
    #[inline]
    pub fn check_fields<'a>(&self, mut field: impl FnMut(&str) -> Option<&'a [u8]>) -> Vec<Fault> {
        let (mut values, directives) = ([Value::Absent; Self::MOST_INPUTS], OnceCell::new());
        for (input, value) in self.inputs.iter().zip(&mut values) {
            if let Some(text) = field(input.field) {
                let directives = || {
                    directives
                        .get_or_init(|| Reading::directives(text))
                        .as_ref()
                };
                *value = input.read(|| text, || Reading::date(text), directives);
            }
        }
        self.check(&values[..self.inputs.len()])
    }

    /// The faults, given what [`Input::read`] makes of each input.
    #[inline]
    pub fn check(&self, values: &[Value<'_>]) -> Vec<Fault> {
        let passes = |(input, &value): (&Input, _)| input.passes(value);
        let subject = match values.first() {
            _ if !self.inputs.iter().zip(values).all(passes) => return Vec::new(),
            None | Some(Value::Absent) => return Vec::new(),
            Some(subject) => subject.text().unwrap_or_default(),
        };
        let mut faults = Faults::of(subject, |_, faults| (self.check)(values, faults));
        // A subject that was not read as text has no places, though `b""` may seem a slice of it.
        if values[0].text().is_none() {
            faults.iter_mut().for_each(|fault| fault.bytes = None);
        }
        // Newlines join the lines of Set-Cookie, and take one byte less than a fault's offsets allow.
        let widen = |at: usize| at + memchr::memchr_iter(b'\n', &subject[..at]).count();
        for bytes in faults.iter_mut().filter_map(|fault| fault.bytes.as_mut()) {
            *bytes = widen(bytes.start)..widen(bytes.end);
        }
        faults
    }
}

/// One field that a rule reads, and how much of it.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// A header in lower case, or a pseudo-field such as `:status`.
    pub field: &'static str,
    /// How much of it the rule sees.
    pub reading: Reading,
    /// Whether the rule concludes from what the field's list lacks. It would then be wrong on a
    /// source that keeps only one of a header's lines.
    pub needs_every_line: bool,
    /// Whether the rule is still right, though it finds less, on a source that lacks the field.
    pub is_optional: bool,
    /// The rule is silent unless the field passes this. A caller that tests it first is spared
    /// the many combinations of the other fields.
    pub condition: Option<fn(Value<'_>) -> bool>,
}

/// How much of a field a rule sees. The less it is, the fewer combinations there are.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    /// Only whether it is there.
    Presence,
    /// A number worked out from its combined value, such as a time, or 1 for "has `no-store`".
    Number(fn(&[u8]) -> Option<i64>),
    /// Its combined value. The lines of Set-Cookie are joined by newlines.
    Text,
    /// Its [date](Self::date). Many rules read the same dates, so a caller may parse them once.
    Date,
    /// The [first](first_date) of its dates, as a cache reads it.
    FirstDate,
    /// Its cache directives, which a caller may parse once too.
    Directives,
}

impl Reading {
    /// An HTTP date as a Unix time.
    pub fn date(value: &[u8]) -> Option<i64> {
        Some(HttpDate::parse_in_any_case(value)?.seconds)
    }

    /// The directives of a Cache-Control that is not too long to judge.
    pub fn directives(value: &[u8]) -> Option<Directives> {
        (value.len() <= LONGEST_JUDGED).then(|| Directives::parse(value))
    }
}

impl Input {
    pub(crate) const STATUS: Self = Self::integer(":status");
    pub(crate) const DIRECTIVES: Self = Self::new("cache-control", Reading::Directives);

    /// The field as a whole number that is not negative.
    pub const fn integer(field: &'static str) -> Self {
        Self::number(field, |value| digits(value)?.try_into().ok())
    }

    /// The field's HTTP date as a Unix time.
    pub const fn date(field: &'static str) -> Self {
        Self::new(field, Reading::Date)
    }

    pub(crate) const fn first_date(field: &'static str) -> Self {
        Self::new(field, Reading::FirstDate)
    }

    /// Whether the field is there.
    pub const fn presence(field: &'static str) -> Self {
        Self::new(field, Reading::Presence)
    }

    /// What `read` makes of the field's combined value.
    pub const fn number(field: &'static str, read: fn(&[u8]) -> Option<i64>) -> Self {
        Self::new(field, Reading::Number(read))
    }

    /// The field's combined value.
    pub const fn text(field: &'static str) -> Self {
        Self::new(field, Reading::Text)
    }

    const fn new(field: &'static str, reading: Reading) -> Self {
        Self {
            field,
            reading,
            needs_every_line: false,
            is_optional: false,
            condition: None,
        }
    }

    pub(crate) const fn only_if(mut self, condition: fn(Value<'_>) -> bool) -> Self {
        self.condition = Some(condition);
        self
    }

    pub(crate) const fn only_if_number(self) -> Self {
        self.only_if(|value| matches!(value, Value::Number(_)))
    }

    pub(crate) const fn optional(mut self) -> Self {
        self.is_optional = true;
        self
    }

    pub(crate) const fn with_every_line(mut self) -> Self {
        self.needs_every_line = true;
        self
    }

    /// Whether the value meets any [condition](Self::condition).
    #[inline]
    pub fn passes(&self, value: Value<'_>) -> bool {
        self.condition.is_none_or(|condition| condition(value))
    }

    /// What the rule sees of a field that is there. `text` gives its combined value, and the others
    /// its [date](Reading::date) and [directives](Reading::directives), which a caller can keep.
    #[inline(always)]
    pub fn read<'a>(
        &self,
        text: impl FnOnce() -> &'a [u8],
        date: impl FnOnce() -> Option<i64>,
        directives: impl FnOnce() -> Option<&'a Directives>,
    ) -> Value<'a> {
        let text = || Some(text()).filter(|text| text.len() <= LONGEST_JUDGED);
        let value = match self.reading {
            Reading::Presence => None,
            Reading::Number(read) => text().and_then(read).map(Value::Number),
            Reading::Text => text().map(Value::Text),
            Reading::Date => date().map(Value::Number),
            Reading::FirstDate => date().or_else(|| first_date(text()?)).map(Value::Number),
            Reading::Directives => directives().map(Value::Directives),
        };
        value.unwrap_or(Value::Present)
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
    /// The result of [`Reading::Directives`].
    Directives(&'a Directives),
}

impl<'a> Value<'a> {
    /// The number, if one was read.
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The combined value, if that was read.
    pub fn text(self) -> Option<&'a [u8]> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::{self, cookies};

    #[test]
    fn a_fault_in_a_number_has_no_place() {
        let field = |name: &str| (name == ":status").then_some(&b"401"[..]);
        let faults = Vec::from_iter(rules::all().flat_map(|rule| rule.check_fields(field)));
        assert!(!faults.is_empty());
        assert!(faults.iter().all(|fault| fault.bytes.is_none()));
    }

    #[test]
    fn a_fault_in_a_later_cookie_is_placed_in_its_line() {
        let field = |name: &str| match name {
            "set-cookie" => Some(&b"a=1\nb=2\nsid=3; Secure"[..]),
            ":scheme" => Some(&b"http"[..]),
            ":host" => Some(&b"a.example"[..]),
            _ => None,
        };
        let faults = Vec::from_iter(rules::all().flat_map(|rule| rule.check_fields(field)));
        assert_eq!(faults[0].finding, cookies::SECURE_OVER_HTTP);
        let place = faults[0]
            .place([&b"a=1"[..], b"b=2", b"sid=3; Secure"])
            .unwrap();
        assert_eq!((place.line, place.bytes), (2, 0..3));
    }
}
