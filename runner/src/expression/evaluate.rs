//! The evaluator. Each expression gives either text or numbers, and the other is made from that.

use std::rc::Rc;

use headcount_fields::headers::set_cookie;
use headcount_fields::syntax::lower;
use headcount_store::{Cell, Values};
use xxhash_rust::xxh3::xxh3_128;

use super::evaluated::whole_value;
use super::literal::{number_or_time, time};
use super::pseudo::{self, Pseudo};
use super::{Decimal, Dimension, Evaluated, Expression, Function, Numbers, Operator};
use crate::Error;
use crate::data::Frame;
use crate::names::Form;

impl Expression {
    /// The values of each record, in order and with repeats.
    pub fn evaluate(&self, frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
        Ok(match self {
            Self::Field(name) => Evaluated::of_field(frame, name)?,
            Self::AllCookies => Evaluated::stored(frame, "set-cookie")?,
            Self::Parts(parts) => parts.evaluate(frame)?,
            Self::Pseudo(pseudo) => pseudo.evaluate(frame)?,
            Self::Call(Function::Lower, argument) => {
                (argument.known(frame)?).flat_map(|value, add| add(&lower(value)))
            }
            Self::Call(Function::Distinct, argument) => argument.evaluate(frame)?.distinct(),
            Self::Call(Function::Lowest, argument) => {
                let all = argument.evaluate(frame)?.distinct();
                let numbers = Vec::from_iter(all.values.iter().map(number_or_time));
                Evaluated::build(Rc::clone(&all.codes), all.range(), |code, add| {
                    let values = all
                        .places(code)
                        .map(|at| (numbers[at as usize], all.values.at(at as usize)));
                    let lowest = values.clone().filter(|it| it.0.is_some()).min();
                    let others = values.filter(|it| it.0.is_none());
                    others.chain(lowest).for_each(|(_, value)| add(value));
                })
            }
            Self::Call(Function::Extract(pattern), argument) => {
                argument.known(frame)?.flat_map(|value, add| {
                    if pattern.captures_len() == 1 {
                        return pattern.find_iter(value).for_each(|it| add(it.as_bytes()));
                    }
                    let groups = pattern.captures_iter(value).filter_map(|it| it.get(1));
                    groups.for_each(|group| add(group.as_bytes()));
                })
            }
            Self::Condition(condition) => {
                let truth = Rc::new(condition.holds(frame)?);
                Evaluated::build(truth, 2, |code, add| {
                    add([&b"false"[..], b"true"][code as usize])
                })
            }
            Self::Constant(_) | Self::Arithmetic(..) | Self::Call(..) => {
                self.numbers(frame)?.to_text()
            }
        })
    }

    /// Like [`evaluate`](Self::evaluate), without the text that stands for a value which the
    /// source lost.
    pub(super) fn known(&self, frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
        if let Self::Call(Function::Distinct, argument) = self {
            return Ok(argument.known(frame)?.distinct());
        }
        let stored = self.header().map(|name| Evaluated::stored(frame, name));
        match stored.transpose()? {
            Some(stored) if stored.values.iter().any(|cell| Cell(cell).is_lost()) => Ok(stored
                .flat_map(|cell, add| {
                    if !Cell(cell).is_lost() {
                        add(&Cell(cell).combined());
                    }
                })),
            _ => self.evaluate(frame),
        }
    }

    /// The header's name, if this is nothing but a header whose lines can be combined.
    pub fn header(&self) -> Option<&str> {
        match self {
            Self::Field(name) if Form::of(name.as_bytes()) == Form::Header => Some(name),
            _ => None,
        }
    }

    /// The values, and those of them that are [known](Self::known). They have the same codes.
    fn all_and_known(&self, frame: &mut Frame<'_>) -> Result<(Evaluated, Evaluated), Error> {
        let all = self.evaluate(frame)?;
        Ok(match self.may_be_lost() {
            true => (all, self.known(frame)?),
            false => (all.clone(), all),
        })
    }

    fn may_be_lost(&self) -> bool {
        match self {
            Self::Call(Function::Distinct, argument) => argument.may_be_lost(),
            other => matches!(other, Self::Field(_)),
        }
    }

    /// The values of each record that are numbers or dates.
    pub fn numbers(&self, frame: &mut Frame<'_>) -> Result<Numbers, Error> {
        let whole = |number: usize| Decimal::from(number as i64);
        Ok(match self {
            Self::Constant(number) => {
                Numbers::build(Rc::new(vec![0; frame.records]), 1, |_| [*number])
            }
            Self::Condition(condition) => {
                Numbers::build(Rc::new(condition.holds(frame)?), 2, |it| [whole(it.into())])
            }
            Self::Pseudo(Pseudo::Lifetime(cache)) => pseudo::lifetimes(frame, *cache)?,
            Self::Call(Function::Len, argument) => {
                Numbers::read(&argument.known(frame)?, |it| Some(whole(it.len())))
            }
            Self::Call(Function::Count, argument) => {
                let (values, known) = argument.all_and_known(frame)?;
                let count = |code| {
                    let count = values.places(code).count();
                    (count == known.places(code).count()).then(|| whole(count))
                };
                Numbers::build(Rc::clone(&values.codes), values.range(), count)
            }
            Self::Call(Function::Lines, header) => {
                let stored = Evaluated::stored(frame, header.fields()[0])?;
                Numbers::build(
                    Rc::clone(&stored.codes),
                    stored.range(),
                    |code| match stored.texts(code).next().map(Cell) {
                        Some(cell) => (!cell.is_lost()).then(|| whole(cell.lines().count())),
                        None => Some(whole(0)),
                    },
                )
            }
            Self::Call(Function::Digest, argument) => {
                let (values, known) = argument.all_and_known(frame)?;
                let digest = |value| Decimal(xxh3_128(value) as i128 | 1);
                let digests = Vec::from_iter(known.values.iter().map(digest));
                Numbers::build(Rc::clone(&known.codes), known.range(), |code| {
                    let none = values.places(code).next().is_none().then_some(Decimal(0));
                    known
                        .places(code)
                        .map(|at| digests[at as usize])
                        .chain(none)
                })
            }
            Self::Arithmetic(operator, sides) => {
                let operator = match operator {
                    Operator::Plus => Decimal::plus,
                    Operator::Minus => Decimal::minus,
                    Operator::Times => Decimal::times,
                    Operator::Over => Decimal::divided_by,
                };
                (sides[0].numbers(frame)?).combine(&sides[1].numbers(frame)?, operator)?
            }
            _ => Numbers::read(&self.evaluate(frame)?, self.reader()),
        })
    }

    /// How one of its values is read as a number.
    pub(super) fn reader(&self) -> fn(&[u8]) -> Option<Decimal> {
        match self {
            Self::Field(name) if name == ":main" => |it| Some(i64::from(it == b"true").into()),
            _ if self.is_number() || self.dimension() != Some(Dimension::Time) => number_or_time,
            Self::Parts(_) => |it| set_cookie::parse_date(it).map(Decimal::from),
            // `Expires: 0` is an invalid date, and not a time in 1970.
            _ => |it| time(it).map(Decimal::from),
        }
    }
}

impl Evaluated {
    /// A field's stored bytes.
    pub(super) fn stored(frame: &mut Frame<'_>, name: &str) -> Result<Self, Error> {
        Ok(Self::of_column(frame.values(name)?, frame.codes(name)?))
    }

    /// A field's combined value, or each line of Set-Cookie.
    pub(super) fn of_field(frame: &mut Frame<'_>, name: &str) -> Result<Self, Error> {
        let stored = Self::stored(frame, name)?;
        Ok(match Form::of(name.as_bytes()) {
            Form::Cookies => stored.flat_map(|cell, add| Cell(cell).lines().for_each(add)),
            Form::Header if let [_, irregular @ ..] = &stored.values.irregular()[..] => {
                let mut combined = Values::with_capacity(stored.values.size());
                for (cell, irregular) in stored.values.iter().zip(irregular) {
                    combined.push(&if irregular.is_some() {
                        whole_value(cell)
                    } else {
                        cell.into()
                    });
                }
                Self::of_column(Rc::new(combined), stored.codes)
            }
            Form::Header | Form::Fact => stored,
        })
    }
}
