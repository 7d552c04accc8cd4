//! From text to an [`Expression`].
//!
//! ```text
//! any     = all { "or" all }
//! all     = test { "and" test }
//! test    = "not" test | "!" sum | sum [ OPERATOR VALUE ]
//! sum     = product { ( "+" | "-" ) product }
//! product = atom { ( "*" | "/" ) atom }
//! atom    = "(" any ")" | FUNCTION "(" any [ "," VALUE ] ")" | NAME
//! ```

mod cursor;

use serde::{Deserialize, Serialize};

use self::cursor::Parser;
pub(crate) use self::cursor::slip;
use super::comparison::{Comparison, OPERATORS, regex};
use super::parts::{Parts, Pick};
use super::pseudo::Pseudo;
use super::{Condition, Decimal, Expression, Function, Operator, literal};
use crate::{Error, names};

const FUNCTIONS: [&str; 9] = [
    "count", "distinct", "extract", "len", "lines", "lower", "members", "page", "params",
];

/// How `stats --per` brings the numbers of a page or an origin together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aggregate {
    Sum,
    Mean,
    Min,
    Max,
    /// How many different numbers there are, other than 0.
    Distinct,
}

const AGGREGATES: [(&str, Aggregate); 4] = [
    ("sum", Aggregate::Sum),
    ("mean", Aggregate::Mean),
    ("min", Aggregate::Min),
    ("max", Aggregate::Max),
];

/// An expression, and the text that reports show for it.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub text: String,
    pub expression: Expression,
}

impl Parsed {
    /// `place` is the option or command that the text was given to, for errors.
    pub fn new(place: &str, text: &str) -> Result<Self, Error> {
        let mut parser = Parser::new(place, text)?;
        let expression = parser.any()?;
        parser.finish(expression)
    }

    /// Parses a text that is to be tested, so that its expression is a condition.
    pub fn condition(place: &str, text: &str) -> Result<Self, Error> {
        let condition = Condition::from(Self::new(place, text)?.expression);
        Ok(Self {
            text: text.into(),
            expression: condition.into(),
        })
    }

    /// Parses `X`, or `sum(X)` and the like.
    pub fn aggregate(place: &str, text: &str) -> Result<(Self, Option<Aggregate>), Error> {
        let mut parser = Parser::new(place, text)?;
        let mut aggregates = AGGREGATES.into_iter();
        let aggregate = aggregates.find(|(name, _)| parser.eat(&format!("{name}(")));
        let expression = parser.any()?;
        let expression = match aggregate {
            Some(_) => parser.close().map(|()| expression.into_amount())?,
            None => expression.into_number(),
        };
        Ok((parser.finish(expression)?, aggregate.map(|it| it.1)))
    }

    /// The condition of a text that was parsed [as one](Self::condition).
    pub fn as_condition(&self) -> &Condition {
        match &self.expression {
            Expression::Condition(condition) => condition,
            _ => unreachable!("`{}` was not parsed as a condition", self.text),
        }
    }
}

impl Parser<'_> {
    fn finish(&mut self, expression: Expression) -> Result<Parsed, Error> {
        let text = match (self.rest(), &expression) {
            ("", Expression::Field(name)) if !self.text.contains('(') => name.clone(),
            ("", Expression::Parts(_) | Expression::Pseudo(_)) if !self.text.contains('(') => {
                self.text.trim().to_ascii_lowercase()
            }
            ("", _) => self.text.trim().into(),
            _ => return Err(self.unexpected()),
        };
        Ok(Parsed { text, expression })
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self) -> Result<Expression, Error>,
    ) -> Result<Expression, Error> {
        self.deeper()?;
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn any(&mut self) -> Result<Expression, Error> {
        self.joined("or", Self::all, Condition::Any)
    }

    fn all(&mut self) -> Result<Expression, Error> {
        self.joined("and", Self::test, Condition::All)
    }

    fn joined(
        &mut self,
        word: &str,
        parse: fn(&mut Self) -> Result<Expression, Error>,
        join: fn(Vec<Condition>) -> Condition,
    ) -> Result<Expression, Error> {
        let mut all = vec![parse(self)?];
        while self.eat_word(word) {
            all.push(parse(self)?);
        }
        Ok(match all.len() {
            1 => all.remove(0),
            _ => join(all.into_iter().map(Condition::from).collect()).into(),
        })
    }

    fn test(&mut self) -> Result<Expression, Error> {
        let not = |inner: Expression| Condition::Not(Box::new(inner.into())).into();
        let start = self.at;
        if self.eat_word("not") {
            // `not` alone, or before an operator, is a header's name.
            if !self.rest().is_empty() && operator_at(self.rest()).is_none() {
                return self.nested(Self::test).map(not);
            }
            self.at = start;
        }
        let is_negated = operator_at(self.rest()).is_none() && self.eat("!");
        let mut subject = self.sum()?;
        let Some(operator) = operator_at(self.rest()) else {
            return Ok(if is_negated { not(subject) } else { subject });
        };
        if is_negated {
            return Err(self.error_at(start, "`!` goes before a field alone; use != or !~"));
        }
        let at_operator = self.at;
        self.at += operator.len();
        let (is_adjacent, at_value) = (self.text[self.at..].starts_with(['<', '>']), self.at);
        if operator.ends_with('~') {
            self.count_pattern()?;
        }
        let value = self.value(operator.ends_with('~'))?;
        if operator == "=" && is_adjacent && Decimal::parse(value[1..].trim().as_bytes()).is_some()
        {
            let sign = &value[..1];
            return Err(self.error_at(at_operator, format!("write {sign}=, not ={sign}")));
        }
        match Comparison::new(&mut subject, operator, &value) {
            Ok(comparison) => Ok(Condition::Compare(subject, comparison).into()),
            Err(why) => Err(self.error_at(at_value, why)),
        }
    }

    fn sum(&mut self) -> Result<Expression, Error> {
        self.arithmetic(
            [("+", Operator::Plus), ("-", Operator::Minus)],
            Self::product,
        )
    }

    fn product(&mut self) -> Result<Expression, Error> {
        self.arithmetic([("*", Operator::Times), ("/", Operator::Over)], Self::atom)
    }

    fn arithmetic(
        &mut self,
        operators: [(&str, Operator); 2],
        parse: fn(&mut Self) -> Result<Expression, Error>,
    ) -> Result<Expression, Error> {
        let (mut left, depth) = (parse(self)?, self.depth);
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.eat_word(sign)) {
            self.deeper()?;
            let sides = [left, parse(self)?].map(Expression::into_number);
            left = Expression::Arithmetic(operator, Box::new(sides));
        }
        self.depth = depth;
        Ok(left)
    }

    fn atom(&mut self) -> Result<Expression, Error> {
        if self.eat("(") {
            let inner = self.nested(Self::any)?;
            return self.close().map(|()| inner);
        }
        let (rest, start) = (self.rest(), self.at);
        if rest.starts_with('`') {
            let name = self.quoted()?.to_ascii_lowercase();
            let name =
                names::field_name(&name).map_err(|why| self.error_at(start, why.to_string()));
            return name.map(Expression::Field);
        }
        let ends_name = |&(at, it): &(usize, char)| {
            it.is_whitespace() || "(),`".contains(it) || operator_at(&rest[at..]).is_some()
        };
        let length = rest
            .char_indices()
            .find(ends_name)
            .map_or(rest.len(), |it| it.0);
        let name = rest[..length].to_ascii_lowercase();
        literal::check_ambiguity(&rest[..length]).map_err(|why| self.error_at(start, why))?;
        self.at += length;
        match rest[length..].starts_with('(') && self.eat("(") {
            true => self.call(&name, start),
            false => field(name).map_err(|why| self.error_at(start, why)),
        }
    }

    /// Reads on from after the `(` of a function, whose name is at `start`.
    fn call(&mut self, name: &str, start: usize) -> Result<Expression, Error> {
        if AGGREGATES.iter().any(|it| it.0 == name) {
            let why = format!("{name}() goes around the whole expression of `stats`, with --per");
            return Err(self.error_at(start, why));
        }
        if !FUNCTIONS.contains(&name) {
            let known = FUNCTIONS.into_iter().chain(AGGREGATES.map(|it| it.0));
            return Err(self.error_at(start, names::unknown("function", name, known).to_string()));
        }
        let at_argument = self.at;
        let argument = self.nested(Self::any)?;
        let call = |function, argument| Ok(Expression::Call(function, Box::new(argument)));
        let called = match (name, argument) {
            ("count", argument) => call(Function::Count, argument),
            ("distinct", argument) => call(Function::Distinct, argument),
            ("len", argument) => call(Function::Len, argument),
            ("lines", Expression::Field(header)) if !header.starts_with(':') => {
                call(Function::Lines, Expression::Field(header))
            }
            ("lines", _) => Err("only a header has lines; count(X) counts the values of X".into()),
            ("lower", argument) => call(Function::Lower, argument),
            ("members", argument) => argument.into_members(),
            ("params", Expression::Field(header)) => {
                Parts::new(header, Pick::Parameters).map(Expression::Parts)
            }
            ("params", _) => Err("only a header has parameters".into()),
            ("page", argument) => {
                let text = self.text[at_argument..self.at].trim().into();
                Ok(Condition::Page(text, Box::new(argument.into())).into())
            }
            (_, argument) => {
                if !self.eat(",") || !self.rest().starts_with('`') {
                    let why = "extract() needs a comma and a regular expression in backticks";
                    return Err(self.error_at(self.at, why));
                }
                self.count_pattern()?;
                let at_pattern = self.at;
                let pattern =
                    regex(&self.quoted()?).map_err(|why| self.error_at(at_pattern, why))?;
                call(Function::Extract(pattern), argument)
            }
        };
        let called = called.map_err(|why| self.error_at(at_argument, why))?;
        self.close().map(|()| called)
    }
}

fn operator_at(text: &str) -> Option<&'static str> {
    OPERATORS.into_iter().find(|&it| text.starts_with(it))
}

/// A header, a pseudo-field or a part, by its name in lower case.
fn field(name: String) -> Result<Expression, String> {
    if let Some(&(_, pseudo)) = Pseudo::ALL.iter().find(|it| it.0 == name) {
        return Ok(Expression::Pseudo(pseudo));
    }
    if name.starts_with(':') && names::field_name(&name).is_err() {
        let known = names::all_pseudo_fields().chain(Pseudo::ALL.map(|it| it.0));
        return Err(names::unknown("pseudo-field", &name, known).to_string());
    }
    let name = names::field_name(&name).map_err(|why| why.to_string())?;
    let is_number = literal::quantity(&name).is_some();
    let part = name
        .split_once('.')
        .filter(|it| !is_number && !it.0.is_empty() && !it.1.is_empty());
    // Where a header has no parts, the dot can only be in another header's name.
    let part =
        part.and_then(|(header, part)| Parts::new(header.into(), Pick::Named(part.into())).ok());
    Ok(part.map_or(Expression::Field(name), Expression::Parts))
}
