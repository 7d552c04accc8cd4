//! `--where` conditions.

use std::cmp::Ordering;
use std::str::FromStr;

use headcount_store::{Cell, Fact, Origin, normal_version};
use regex::bytes::Regex;

use crate::Error;
use crate::data::Frame;
use crate::names::{self, Form};

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// As typed.
    pub text: String,
    pub field: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Present,
    Absent,
    Compare {
        accept: fn(Ordering) -> bool,
        operand: Vec<u8>,
    },
    EqualInAnyCase {
        operand: String,
        wanted: bool,
    },
    Match {
        pattern: Regex,
        wanted: bool,
    },
}

/// Longer operators first.
const OPERATORS: [&str; 9] = ["!=", "!~", "<=", ">=", "==", "=", "<", ">", "~"];

/// Pseudo-fields whose values mean the same in any case.
const CASELESS: [&str; 7] = [
    ":main", ":party", ":type", ":scheme", ":host", ":site", ":method",
];

/// What comes before the first operator, the operator, and what comes after it.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    text.char_indices().find_map(|(at, _)| {
        let found = OPERATORS.into_iter().find(|&op| text[at..].starts_with(op));
        found.map(|operator| (&text[..at], operator, &text[at + operator.len()..]))
    })
}

/// Advice for a condition that is written as it would be in SQL.
pub(crate) fn slip(text: &str) -> Option<&'static str> {
    let value = split(text).map_or("", |(.., value)| value.trim());
    match value.as_bytes() {
        _ if text.to_ascii_lowercase().contains(" and ") => {
            Some("for several conditions, repeat --where")
        }
        [b'"', .., b'"'] | [b'\'', .., b'\''] => Some("quotes around a value count as part of it"),
        _ => None,
    }
}

impl Test {
    /// `=` and `!=` take any spelling of a value that is stored in a normal form.
    fn comparison(field: &str, operator: &str, operand: &str) -> Self {
        let accept = match operator {
            "!=" => Ordering::is_ne,
            "<=" => Ordering::is_le,
            ">=" => Ordering::is_ge,
            "<" => Ordering::is_lt,
            ">" => Ordering::is_gt,
            _ => Ordering::is_eq,
        };
        let typed = operand.as_bytes();
        let operand = match (field, Origin::of(typed)) {
            _ if operator.starts_with(['<', '>']) => typed.into(),
            _ if CASELESS.contains(&field) => {
                let (operand, wanted) = (operand.into(), operator != "!=");
                return Self::EqualInAnyCase { operand, wanted };
            }
            (":version", _) => normal_version(typed).into(),
            (":origin", Some(origin)) => {
                let mut normal = Vec::new();
                origin.write(&mut normal);
                normal
            }
            _ => typed.into(),
        };
        Self::Compare { accept, operand }
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wrong = |why: &str| {
            let advice = slip(text).map(|slip| format!("; {slip}"));
            Error::Usage(format!(
                "--where {text}: {why}{}",
                advice.unwrap_or_default()
            ))
        };
        let (field, test) = match split(text) {
            None => match text.trim_start().strip_prefix('!') {
                Some(field) => (field, Test::Absent),
                None => (text, Test::Present),
            },
            Some((field, ..)) if field.trim_start().starts_with('!') => {
                return Err(wrong("`!` goes before a field alone; use != or !~"));
            }
            Some((field, operator @ ("~" | "!~"), pattern)) => {
                let pattern = Regex::new(pattern.trim_start())
                    .map_err(|error| wrong(error.to_string().lines().last().unwrap_or_default()))?;
                let wanted = operator == "~";
                (field, Test::Match { pattern, wanted })
            }
            Some((_, "=", operand))
                if operand.starts_with(['<', '>'])
                    && Number::of(operand[1..].trim().as_bytes()).is_some() =>
            {
                let sign = &operand[..1];
                return Err(wrong(&format!("write {sign}=, not ={sign}")));
            }
            Some((field, operator, operand)) => {
                let name = names::field_name(field)?;
                (field, Test::comparison(&name, operator, operand.trim()))
            }
        };
        let field = names::field_name(field)?;
        if field.contains(char::is_whitespace) {
            return Err(wrong(
                "give FIELD, !FIELD, or FIELD and one of = != < <= > >= ~ !~",
            ));
        }
        if let Test::Compare { operand, .. } = &test
            && Fact::named(field.as_bytes()).is_some_and(Fact::is_number)
            && Number::of(operand).is_none()
        {
            return Err(wrong(&format!(
                "{field} is a number; compare it with one, or match it with ~"
            )));
        }
        let text = text.to_owned();
        Ok(Self { text, field, test })
    }
}

impl Condition {
    /// `stored` is the field's stored bytes, or `None` if it is absent.
    pub fn passes(&self, stored: Option<&[u8]>) -> bool {
        match (stored, Form::of(self.field.as_bytes())) {
            (None, _) => matches!(self.test, Test::Absent),
            (Some(cell), Form::Cookies) => Cell(cell).lines().any(|line| self.accepts(line)),
            (Some(stored), form) => self.accepts(&form.value(stored)),
        }
    }

    /// Whether the filter reads values, or only presence.
    pub fn reads_values(&self) -> bool {
        !matches!(self.test, Test::Present | Test::Absent)
    }

    /// Whether this tests the presence of a pseudo-field that nearly every response has.
    pub fn tests_presence_of_a_usual_fact(&self) -> bool {
        !self.reads_values()
            && self.field.starts_with(':')
            && !matches!(
                &self.field[..],
                ":cdn" | ":rank" | ":client" | ":error" | ":cause"
            )
    }

    /// Clears the marks of the records that fail, and says whether any mark is left. If it is not,
    /// the marks may be left as they were.
    pub fn narrow(&self, frame: &mut Frame<'_>, marks: &mut [u16]) -> Result<bool, Error> {
        let (passes, codes) = if self.reads_values() {
            let values = frame.values(&self.field)?;
            let stored = std::iter::once(None).chain(values.iter().map(Some));
            let passes = Vec::from_iter(stored.map(|stored| u16::from(self.passes(stored))));
            // The dictionary alone rules out most blocks for a selective filter.
            if !passes.contains(&1) {
                return Ok(false);
            }
            (passes, frame.codes(&self.field)?)
        } else {
            let passes = [None, Some(&[][..])].map(|stored| u16::from(self.passes(stored)));
            (passes.into(), frame.presence(&self.field)?)
        };
        keep_passing(marks, &codes, &passes);
        Ok(marks.contains(&1))
    }

    fn accepts(&self, value: &[u8]) -> bool {
        match &self.test {
            Test::Present => true,
            Test::Absent => false,
            Test::EqualInAnyCase { operand, wanted } => {
                value.eq_ignore_ascii_case(operand.as_bytes()) == *wanted
            }
            Test::Match { pattern, wanted } => pattern.is_match(value) == *wanted,
            Test::Compare { accept, operand } => match (Number::of(value), Number::of(operand)) {
                (Some(value), Some(operand)) => accept(value.compare(&operand)),
                // Text differs from a number, but is neither below nor above it.
                (None, Some(_)) => accept(Ordering::Less) && accept(Ordering::Greater),
                _ => accept(value.cmp(operand)),
            },
        }
    }
}

/// Clears the mark of each record whose code has 0 in `passes`.
pub(crate) fn keep_passing(marks: &mut [u16], codes: &[u16], passes: &[u16]) {
    let mut passing = (0..=u16::MAX)
        .zip(passes)
        .filter(|(_, passes)| **passes == 1);
    let marks = marks.iter_mut().zip(codes);
    match (passing.next(), passing.next()) {
        // A comparison is made for many records at once, which a look-up cannot be.
        (Some((only, _)), None) => marks.for_each(|(mark, &code)| *mark &= u16::from(code == only)),
        _ => marks.for_each(|(mark, &code)| *mark &= passes[usize::from(code)]),
    }
}

/// A decimal number of any length, without the zeros that do not matter. Floating point would
/// take two long ids for the same number.
struct Number<'a> {
    negative: bool,
    whole: &'a [u8],
    fraction: &'a [u8],
}

impl<'a> Number<'a> {
    fn of(text: &'a [u8]) -> Option<Self> {
        let digits = text.strip_prefix(b"-").unwrap_or(text);
        let mut parts = digits.splitn(2, |&byte| byte == b'.');
        let (mut whole, mut fraction) = (parts.next()?, parts.next().unwrap_or(b"0"));
        let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
        if !is_digits(whole) || !is_digits(fraction) {
            return None;
        }
        while let [b'0', rest @ ..] = whole {
            whole = rest;
        }
        while let [rest @ .., b'0'] = fraction {
            fraction = rest;
        }
        let negative = digits.len() < text.len() && whole.len() + fraction.len() > 0;
        Some(Self {
            negative,
            whole,
            fraction,
        })
    }

    fn compare(&self, other: &Self) -> Ordering {
        let size = |number: &Self| (number.whole.len(), number.whole, number.fraction);
        match (self.negative, other.negative) {
            (false, false) => size(self).cmp(&size(other)),
            (true, true) => size(other).cmp(&size(self)),
            (own, others) => others.cmp(&own),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn conditions() {
        for (text, stored, expected) in [
            ("Server", Some(""), true),
            ("server", None, false),
            ("!server", None, true),
            ("server=nginx", Some("nginx"), true),
            ("server = nginx", Some("Nginx"), false),
            ("server=", Some(""), true),
            ("server!=nginx", None, false),
            ("server!~nginx", None, false),
            ("server!~nginx", Some("Apache"), true),
            ("server~(?i)^nginx", Some("NGINX/1"), true),
            ("cache-control=max-age=60", Some("max-age=60"), true),
            ("vary=a, b", Some("a\nb"), true),
            ("set-cookie~^b=", Some("a=*\nb=*"), true),
            ("age<100", Some("99"), true),
            ("age<100", Some("1000"), false),
            ("age=7", Some("007.0"), true),
            ("age>-1.5", Some("-1.25"), true),
            ("age>=0", Some("-0"), true),
            ("age>0", Some("soon"), false),
            ("age<=0", Some("soon"), false),
            ("age!=0", Some("soon"), true),
            (
                "x=12345678901234567890",
                Some("12345678901234567891"),
                false,
            ),
            ("server>m", Some("nginx"), true),
            (":main=True", Some("true"), true),
            (":HOST!=A.example", Some("a.example"), false),
            (":method=get", Some("GET"), true),
            (":method!=get", Some("POST"), true),
            (":version=HTTP/2", Some("h2"), true),
            (":version=1.1", Some("http/1.1"), true),
            (
                ":origin=https://A.example",
                Some("https://a.example:443"),
                true,
            ),
            (
                ":origin=http://a.example",
                Some("http://a.example:81"),
                false,
            ),
            (":url=https://A.example/", Some("https://a.example/"), false),
            ("link=</a>", Some("</a>"), true),
            ("x==>5", Some(">5"), true),
        ] {
            let filter: Condition = text.parse().unwrap();
            assert_eq!(filter.passes(stored.map(str::as_bytes)), expected, "{text}");
        }
    }

    #[test]
    fn mistakes_are_explained() {
        for (text, expected) in [
            (":staus=200", "did you mean `:status`?"),
            (":status=2xx", "is a number"),
            ("age=>60", "write >="),
            (":status=< 399", "write <="),
            (":status=200 AND etag", "repeat --where"),
            (":status='200'", "quotes"),
            ("=1", "field name is missing"),
            ("!server=x", "use != or !~"),
            ("server~(", "unclosed group"),
            ("server like x", "give FIELD"),
        ] {
            let error = text.parse::<Condition>().unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_is_refused_or_false_for_an_absent_field(text in "[a:é!=<>~(\\[ 0-9.-]{0,12}") {
            if let Ok(filter) = text.parse::<Condition>() {
                prop_assert_eq!(filter.passes(None), text.trim_start().starts_with('!'));
            }
        }

        #[test]
        fn numbers_compare_as_numbers(a in -2000..2000, b in -2000..2000) {
            let text = |hundredths: i32| (f64::from(hundredths) / 100.0).to_string();
            let filter: Condition = format!("age<{}", text(b)).parse().unwrap();
            prop_assert_eq!(filter.passes(Some(text(a).as_bytes())), a < b);
        }
    }
}
