//! The language of `top`, `count`, `stats`, `--where`, `--by` and `--select`. docs/fields.md is its
//! manual.
//!
//! An expression is evaluated for a whole block at a time, once for each distinct value, or for each
//! distinct combination where it reads several columns.

mod comparison;
mod condition;
mod decimal;
mod digest;
mod dimension;
mod evaluate;
mod evaluated;
mod findings;
mod literal;
mod numbers;
mod parser;
mod parts;
mod pseudo;
#[cfg(test)]
mod tests;

use headcount_fields::{Header, Quantity};
use regex::bytes::Regex;

pub(crate) use self::condition::{Condition, keep_passing};
pub(crate) use self::decimal::Decimal;
pub(crate) use self::digest::Digests;
pub(crate) use self::dimension::Dimension;
pub(crate) use self::evaluated::{Evaluated, whole_value};
pub(crate) use self::literal::number_or_time;
pub(crate) use self::numbers::Numbers;
pub(crate) use self::parser::{Aggregate, Parsed, slip};
pub(crate) use self::parts::part_names;
use self::parts::{Parts, Pick};
pub(crate) use self::pseudo::Pseudo;
use crate::data::Projection;
use crate::names::Need;

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    /// A stored field's combined value. Each line of Set-Cookie is a value of its own.
    Field(String),
    /// All lines of Set-Cookie as one value, which is what `--by set-cookie` groups by.
    AllCookies,
    Parts(Parts),
    Pseudo(Pseudo),
    Constant(Decimal),
    Call(Function, Box<Self>),
    Arithmetic(Operator, Box<[Self; 2]>),
    /// `true` or `false`, and as a number 1 or 0.
    Condition(Box<Condition>),
}

#[derive(Clone, Debug)]
pub(crate) enum Function {
    Len,
    Count,
    /// How many lines a header was sent on. Its argument is an [`Expression::Field`].
    Lines,
    Lower,
    Distinct,
    /// The values that are no numbers, and the lowest that is. `--cumulative` groups by these.
    Lowest,
    /// A number that stands for each value, or 0 if there is none. `--per` tells values apart by it.
    Digest,
    Extract(Regex),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

impl Expression {
    /// Visits this expression and all those within it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Call(_, argument) => argument.walk(visit),
            Self::Arithmetic(_, sides) => sides.iter().for_each(|side| side.walk(visit)),
            Self::Condition(condition) => condition.walk(visit),
            _ => {}
        }
    }

    /// Adds the fields that it reads to those of a question.
    pub fn add_to(&self, projection: &mut Projection) {
        self.walk(&mut |expression| match expression {
            Self::Field(name) => projection.require_typed(name),
            Self::AllCookies => projection.require_typed("set-cookie"),
            Self::Parts(parts) => parts.add_to(projection),
            Self::Pseudo(pseudo) => pseudo.add_to(projection),
            Self::Condition(condition) => condition.add_to(projection),
            Self::Call(Function::Lines, _) => projection.required.push(Need::Repeats),
            Self::Call(Function::Count, argument) => {
                projection.notes.extend(argument.header().map(|name| format!(
                    "count({name}) is 0 or 1, since a header's lines are joined into one value. \
                     lines({name}) counts the lines."
                )));
            }
            _ => {}
        });
    }

    /// The stored fields that are behind its values, in the order in which it names them.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = Vec::new();
        self.walk(&mut |expression| {
            let own = match expression {
                Self::Field(name) => vec![name.as_str()],
                Self::AllCookies => vec!["set-cookie"],
                Self::Parts(parts) => vec![parts.header.as_str()],
                Self::Pseudo(pseudo) => pseudo.sources(),
                _ => Vec::new(),
            };
            for field in own {
                if !fields.contains(&field) {
                    fields.push(field);
                }
            }
        });
        fields
    }

    /// Whether all of its values are numbers, whatever servers send.
    pub fn is_number(&self) -> bool {
        match self {
            Self::Field(name) => matches!(&name[..], ":status" | ":time" | ":bytes" | ":rank"),
            Self::Pseudo(pseudo) => matches!(pseudo, Pseudo::Lifetime(_)),
            Self::Call(function, _) => {
                matches!(function, Function::Len | Function::Count | Function::Lines)
            }
            Self::Constant(_) | Self::Arithmetic(..) => true,
            _ => false,
        }
    }

    /// Whether it is worked out with a division or a fraction.
    pub fn may_have_fraction(&self) -> bool {
        match self {
            Self::Constant(number) => number.to_integer().is_none(),
            Self::Arithmetic(Operator::Over, _) => true,
            Self::Arithmetic(_, sides) => sides.iter().any(|side| {
                side.may_have_fraction() || !side.is_number() && side.dimension().is_none()
            }),
            _ => false,
        }
    }

    /// Whether a well-formed response can have several values.
    pub fn is_list(&self) -> bool {
        match self {
            Self::Field(name) => name == "set-cookie",
            Self::Parts(parts) => parts.is_list(),
            Self::Pseudo(pseudo) => matches!(pseudo, Pseudo::Name | Pseudo::Finding(_)),
            Self::Call(Function::Count | Function::Lines, _) => false,
            Self::Call(Function::Extract(_), _) => true,
            Self::Call(_, argument) => argument.is_list(),
            Self::Arithmetic(_, sides) => sides.iter().any(Self::is_list),
            _ => false,
        }
    }

    pub fn dimension(&self) -> Option<Dimension> {
        use Dimension::{Bytes, Seconds, Time};
        match self {
            Self::Field(name) => match &name[..] {
                ":bytes" | "content-length" => Some(Bytes),
                ":time" => Some(Time),
                name => Some(match Header::named(name.as_bytes())?.quantity? {
                    Quantity::Number => Seconds,
                    Quantity::Date => Time,
                }),
            },
            Self::Parts(parts) => parts.dimension(),
            Self::Pseudo(Pseudo::Lifetime(_)) => Some(Seconds),
            Self::Pseudo(Pseudo::Date) => Some(Time),
            Self::Call(Function::Len, _) => Some(Bytes),
            Self::Call(Function::Distinct, argument) => argument.dimension(),
            Self::Arithmetic(Operator::Plus | Operator::Minus, sides) => {
                match sides.each_ref().map(Self::dimension) {
                    [Some(Time), Some(Time)] => Some(Seconds),
                    [Some(Time), _] | [_, Some(Time)] => Some(Time),
                    [Some(left), Some(right)] => (left == right).then_some(left),
                    [left, right] => left.or(right),
                }
            }
            _ => None,
        }
    }

    /// The same where a number is expected. There `60` is no header's name.
    pub fn into_number(self) -> Self {
        match &self {
            Self::Field(name) => match literal::quantity(name) {
                Some((number, _)) => Self::Constant(number),
                None => self,
            },
            _ => self,
        }
    }

    /// The same as what `stats --per` or `--weight` adds up. A field or part that is never a number
    /// tests whether it is there, as it does in `--where`.
    pub fn into_amount(self) -> Self {
        let is_text = match &self {
            _ if self.is_number() || self.dimension().is_some() => false,
            Self::Field(name) if name.starts_with(':') => name != ":main",
            Self::Field(name) => Header::named(name.as_bytes()).is_some(),
            Self::Parts(parts) => parts.is_never_a_number(),
            Self::Pseudo(_) => true,
            _ => false,
        };
        match is_text {
            true => Condition::from(self).into(),
            false => self.into_number(),
        }
    }

    /// If this is `count(distinct(X))`, the numbers by which `--per` counts the values of X.
    pub fn digests_to_count(&self) -> Option<Self> {
        match self {
            Self::Call(Function::Count, all)
                if matches!(**all, Self::Call(Function::Distinct, _)) =>
            {
                Some(Self::Call(Function::Digest, all.clone()))
            }
            _ => None,
        }
    }

    /// What `--members` makes of a header.
    pub fn into_members(self) -> Result<Self, String> {
        match self {
            Self::Field(header) => Parts::new(header, Pick::Members).map(Self::Parts),
            Self::Parts(Parts {
                header,
                pick: Pick::Named(part),
            }) if Header::named(header.as_bytes()).is_none() => {
                Self::Field(format!("{header}.{part}")).into_members()
            }
            _ => Err("only a header has members; extract(X, `\\S+`) gives the words of X".into()),
        }
    }

    /// The same as the rows of `top`, where a header with no member to show stands for itself, so
    /// that the denominator is all responses with it.
    pub fn into_rows(mut self) -> Self {
        if let Self::Parts(parts) = &mut self
            && parts.pick == Pick::Members
        {
            parts.pick = Pick::MembersOrValue;
        }
        self
    }

    /// The header, if this is its members.
    pub fn header_of_members(&self) -> Option<&str> {
        match self {
            Self::Parts(Parts {
                header,
                pick: Pick::Members | Pick::MembersOrValue,
            }) => Some(header),
            _ => None,
        }
    }

    /// The same as the groups of `--by`, in each of which a response is once.
    pub fn into_groups(self, is_cumulative: bool) -> Self {
        match self {
            Self::Field(name) if name == "set-cookie" => Self::AllCookies,
            _ if is_cumulative => Self::Call(Function::Lowest, Box::new(self)),
            _ => Self::Call(Function::Distinct, Box::new(self)),
        }
    }

    /// In words, the responses that have a value, given the expression's text.
    pub fn population(&self, text: &str) -> String {
        match self {
            Self::Parts(parts) if parts.pick == Pick::MembersOrValue => {
                format!("responses with {}", parts.header)
            }
            Self::Pseudo(Pseudo::Name) => "responses with a header".into(),
            Self::Pseudo(Pseudo::Finding(_)) => "responses with a finding".into(),
            Self::Field(_) | Self::Parts(_) | Self::Pseudo(_) => format!("responses with {text}"),
            _ => format!("responses with a value of {text}"),
        }
    }
}
