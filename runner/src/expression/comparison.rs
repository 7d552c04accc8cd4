//! The `OP VALUE` of a condition.

use std::cmp::Ordering;

use headcount_fields::{Finding, Header, Severity, findings};
use headcount_store::{Origin, normal_version};
use regex::bytes::Regex;

use super::decimal::split_number;
use super::pseudo::Pseudo;
use super::{Decimal, Dimension, Expression, literal};
use crate::names;

/// Longer operators first.
pub(super) const OPERATORS: [&str; 9] = ["!=", "!~", "<=", ">=", "==", "=", "<", ">", "~"];

/// Stored pseudo-fields whose values mean the same in any case.
const CASELESS: [&str; 7] = [
    ":main", ":party", ":type", ":scheme", ":host", ":site", ":method",
];

const NOT_A_DATE: &str = "this is a time; compare it with a date such as 2025-06-01";

#[derive(Clone, Debug)]
pub(crate) enum Comparison {
    /// With text, or with a plain number of any length.
    Plain {
        accept: fn(Ordering) -> bool,
        operand: Vec<u8>,
    },
    /// With a number that has a unit, or with a date. The text itself is still equal to it.
    Amount {
        accept: fn(Ordering) -> bool,
        operand: Decimal,
        read: fn(&[u8]) -> Option<Decimal>,
        text: String,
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

/// Compiles a regular expression, or says in one line why it cannot.
pub(super) fn regex(pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern).map_err(|error| {
        let message = error.to_string();
        let last = message.lines().last().unwrap_or_default();
        format!(
            "bad regular expression: {}",
            last.trim_start_matches("error: ")
        )
    })
}

impl Comparison {
    /// `=` and `!=` take any spelling of a value that is stored in a normal form. The subject is
    /// narrowed where that saves work.
    pub(super) fn new(
        subject: &mut Expression,
        operator: &str,
        operand: &str,
    ) -> Result<Self, String> {
        let wanted = !operator.starts_with('!');
        let accept = match operator {
            "~" | "!~" => return regex(operand).map(|pattern| Self::Match { pattern, wanted }),
            "!=" => Ordering::is_ne,
            "<=" => Ordering::is_le,
            ">=" => Ordering::is_ge,
            "<" => Ordering::is_lt,
            ">" => Ordering::is_gt,
            _ => Ordering::is_eq,
        };
        let (typed, is_order) = (operand.as_bytes(), operator.starts_with(['<', '>']));
        let plain = |operand: &[u8]| {
            let operand = operand.into();
            Ok(Self::Plain { accept, operand })
        };
        let in_any_case = || {
            let operand = operand.into();
            Ok(Self::EqualInAnyCase { operand, wanted })
        };
        match (&*subject, Origin::of(typed)) {
            _ if is_order => {}
            (Expression::Field(name), _) if CASELESS.contains(&&**name) => return in_any_case(),
            (Expression::Field(name), _) if name == ":version" => {
                return plain(normal_version(typed));
            }
            (Expression::Field(name), Some(origin)) if name == ":origin" => {
                let mut normal = Vec::new();
                origin.write(&mut normal);
                return plain(&normal);
            }
            (Expression::Pseudo(Pseudo::Finding(_)), _) => {
                let finding = finding(operand)?;
                *subject = Expression::Pseudo(Pseudo::Finding(wanted.then_some(finding)));
                return in_any_case();
            }
            (
                Expression::Pseudo(Pseudo::Name | Pseudo::Mime | Pseudo::Ext | Pseudo::Product),
                _,
            ) => {
                return in_any_case();
            }
            _ => {}
        }
        let is_time = subject.dimension() == Some(Dimension::Time);
        let is_amount = subject.is_number() || subject.dimension().is_some();
        if is_amount && names_a_field(operand) {
            return Err(format!(
                "a value is literal text; to compare two fields, subtract: `FIELD - {operand} {operator} 0`"
            ));
        }
        if let Some(number) = Decimal::parse(typed).filter(|_| is_time && is_order) {
            // Nobody means a moment of 1970 by `2025` or `20250601`.
            let starts_with_year = operand.starts_with("19") || operand.starts_with("20");
            if starts_with_year && matches!(operand.len(), 4 | 8) {
                return Err(NOT_A_DATE.into());
            }
            // A smaller number is more likely one that a server sends for a date, as in `Expires: 0`.
            if number > Decimal::from(9999) {
                return Ok(Self::Amount {
                    accept,
                    operand: number,
                    read: literal::number_or_time,
                    text: operand.into(),
                });
            }
        }
        if split_number(typed).is_some() {
            return plain(typed);
        }
        // `expires=Thu, 01 Jan 1970 00:00:00 GMT` asks for that very text.
        let time = match is_order || subject.is_number() {
            true => literal::time(typed),
            false => literal::iso_time(typed).filter(|_| is_time),
        };
        let (amount, read) = match (literal::quantity(operand), time) {
            (Some((amount, unit)), _) => {
                match check_unit(subject, operand, unit) {
                    // `expires=1M` and `x-limit=1M` ask for text that some servers send.
                    Err(_) if !is_order && !subject.is_number() && (is_time || !is_amount) => {
                        return plain(typed);
                    }
                    checked => checked?,
                }
                (amount, Decimal::parse as fn(&[u8]) -> _)
            }
            (_, Some(time)) => (time.into(), subject.reader()),
            _ if subject.is_number() => {
                return Err("this is a number; compare it with one, or match it with ~".into());
            }
            _ if is_time && is_order => return Err(NOT_A_DATE.into()),
            _ if is_amount && is_order => {
                return Err("this is a number; compare it with one, such as 60, 1d or 10kB".into());
            }
            _ => return plain(typed),
        };
        Ok(Self::Amount {
            accept,
            operand: amount,
            read,
            text: operand.into(),
        })
    }

    /// A note if the operand is a pseudo-field's name. A header's name may be meant as text, as in
    /// `vary=origin`.
    pub(super) fn note(&self) -> Option<String> {
        let name = match self {
            Self::Plain { operand, .. } => pseudo_field(operand),
            Self::EqualInAnyCase { operand, .. } => pseudo_field(operand.as_bytes()),
            _ => None,
        }?;
        Some(format!(
            "What follows an operator is literal text, so {name} there is not the field's value."
        ))
    }

    pub(super) fn accepts(&self, value: &[u8]) -> bool {
        // Text differs from a number, but is neither below nor above it.
        let is_not_equal =
            |accept: fn(_) -> bool| accept(Ordering::Less) && accept(Ordering::Greater);
        match self {
            Self::EqualInAnyCase { operand, wanted } => {
                value.eq_ignore_ascii_case(operand.as_bytes()) == *wanted
            }
            Self::Match { pattern, wanted } => pattern.is_match(value) == *wanted,
            Self::Plain { accept, operand } => match (Digits::of(value), Digits::of(operand)) {
                (Some(value), Some(operand)) => accept(value.compare(&operand)),
                (None, Some(_)) => is_not_equal(*accept),
                _ => accept(value.cmp(operand)),
            },
            Self::Amount {
                accept,
                operand,
                read,
                text,
            } => match (read(value), Digits::of(value)) {
                (Some(value), _) => accept(value.cmp(operand)),
                // It is too long to be read, and so further from zero than any operand.
                (None, Some(long)) if Decimal::parse(value).is_none() => {
                    accept(false.cmp(&long.negative).then(Ordering::Greater))
                }
                _ if value == text.as_bytes() => accept(Ordering::Equal),
                _ => is_not_equal(*accept),
            },
        }
    }
}

/// Refuses a unit that is ambiguous, or that does not measure what the subject is known to.
fn check_unit(subject: &Expression, operand: &str, unit: Option<Dimension>) -> Result<(), String> {
    literal::check_ambiguity(operand)?;
    let why = match subject.dimension() {
        own if own == unit => return Ok(()),
        Some(Dimension::Seconds) => "this is in seconds; compare it with a duration such as 1d",
        Some(Dimension::Bytes) => "this is in bytes; compare it with a size such as 10kB",
        // `age * 2` and `date - x-created` are durations, although nothing here says so.
        _ if matches!(subject, Expression::Arithmetic(..)) => return Ok(()),
        Some(Dimension::Time) => NOT_A_DATE,
        None if subject.is_number() => "this is a number without a unit",
        None => return Ok(()),
    };
    Err(why.into())
}

/// Whether a value is the name of a pseudo-field, or of a known header or one of its parts.
fn names_a_field(value: &str) -> bool {
    let name = value.to_ascii_lowercase();
    let header = name.split_once('.').map_or(&*name, |(header, _)| header);
    Header::named(header.as_bytes()).is_some() || pseudo_field(value.as_bytes()).is_some()
}

/// The pseudo-field that has this name, in any case.
fn pseudo_field(name: &[u8]) -> Option<&'static str> {
    let mut all = names::all_pseudo_fields().chain(Pseudo::ALL.map(|it| it.0));
    all.find(|known| known.as_bytes().eq_ignore_ascii_case(name))
}

/// The mistake or warning with this id.
fn finding(id: &str) -> Result<&'static Finding, String> {
    let id = id.to_ascii_lowercase();
    let ids = findings().iter().map(|finding| finding.id);
    match (Finding::named(&id), names::nearest(&id, ids).first()) {
        (Some(finding), _) if finding.severity != Severity::Info => Ok(finding),
        (Some(_), _) => Err(format!(
            "{id} is only info, and :finding has mistakes and warnings"
        )),
        (None, Some(nearest)) => Err(format!(
            "there is no finding `{id}`; did you mean `{nearest}`?"
        )),
        (None, None) => Err(format!(
            "there is no finding `{id}`; `headcount findings` lists them"
        )),
    }
}

/// A decimal number of any length, without the zeros that do not matter. Floating point would
/// take two long ids for the same number.
struct Digits<'a> {
    negative: bool,
    whole: &'a [u8],
    fraction: &'a [u8],
}

impl<'a> Digits<'a> {
    fn of(text: &'a [u8]) -> Option<Self> {
        let (has_minus, mut whole, mut fraction) = split_number(text)?;
        while let [b'0', rest @ ..] = whole {
            whole = rest;
        }
        while let [rest @ .., b'0'] = fraction {
            fraction = rest;
        }
        Some(Self {
            negative: has_minus && whole.len() + fraction.len() > 0,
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
