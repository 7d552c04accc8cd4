//! Conditions, which hold for some records of a block.

use headcount_store::{Cell, Fact};

use super::comparison::Comparison;
use super::{Expression, Function};
use crate::Error;
use crate::data::{Frame, Projection};
use crate::names::Form;

/// Where this header's value is lost, it is neither present nor absent: it may not have been sent.
const MAYBE_UNSENT: &str = "content-encoding";

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    /// The expression has a value.
    Has(Expression),
    /// One of its values passes.
    Compare(Expression, Comparison),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// Some response of the page meets a condition. With its text, by which a [`Frame`] knows the
    /// pages.
    Page(String, Box<Self>),
}

impl From<Expression> for Condition {
    fn from(expression: Expression) -> Self {
        match expression {
            Expression::Condition(condition) => *condition,
            other => Self::Has(other),
        }
    }
}

impl From<Condition> for Expression {
    fn from(condition: Condition) -> Self {
        Self::Condition(Box::new(condition))
    }
}

impl Condition {
    /// Visits the conditions that this is made of, each after those within it, but not those that
    /// are within its expressions.
    fn walk_conditions<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        match self {
            Self::Has(_) | Self::Compare(..) => {}
            Self::Not(inner) | Self::Page(_, inner) => inner.walk_conditions(visit),
            Self::All(all) | Self::Any(all) => all.iter().for_each(|it| it.walk_conditions(visit)),
        }
        visit(self);
    }

    /// Visits all the expressions within it.
    pub(super) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expression)) {
        self.walk_conditions(&mut |condition| {
            if let Self::Has(subject) | Self::Compare(subject, _) = condition {
                subject.walk(visit);
            }
        });
    }

    /// The text and the condition of each `page()` that is not within one of its expressions.
    pub fn pages(&self) -> Vec<(&str, &Self)> {
        let mut pages = Vec::new();
        self.walk_conditions(&mut |condition| {
            if let Self::Page(text, inner) = condition {
                pages.push((text.as_str(), &**inner));
            }
        });
        pages
    }

    /// Adds what it reads besides its expressions, and the notes on its comparisons.
    pub(super) fn add_to(&self, projection: &mut Projection) {
        self.walk_conditions(&mut |condition| {
            if let Self::Compare(_, comparison) = condition {
                projection.notes.extend(comparison.note());
            }
        });
        if !self.pages().is_empty() {
            projection.require(Fact::Page.name());
        }
    }

    /// Whether this only tests the presence of what nearly every response has: a pseudo-field, or a
    /// count, which is there even if it is 0.
    pub fn tests_presence_of_a_usual_fact(&self) -> bool {
        match self {
            Self::Not(inner) => inner.tests_presence_of_a_usual_fact(),
            Self::Has(Expression::Call(Function::Count | Function::Lines, _)) => true,
            Self::Has(Expression::Field(name)) => {
                name.starts_with(':')
                    && !matches!(
                        &name[..],
                        ":cdn" | ":rank" | ":client" | ":error" | ":cause"
                    )
            }
            _ => false,
        }
    }

    /// For each record, 1 if the condition holds and 0 if not.
    pub fn holds(&self, frame: &mut Frame<'_>) -> Result<Vec<u16>, Error> {
        self.among(frame, vec![1; frame.records])
    }

    /// The marks of the records that are marked and meet the condition.
    fn among(&self, frame: &mut Frame<'_>, mut marks: Vec<u16>) -> Result<Vec<u16>, Error> {
        if !self.narrow(frame, &mut marks)? {
            marks.fill(0);
        }
        Ok(marks)
    }

    /// Clears the marks of the records that fail, and says whether any mark is left. If it is not,
    /// the marks may be left as they were.
    pub fn narrow(&self, frame: &mut Frame<'_>, marks: &mut [u16]) -> Result<bool, Error> {
        match self {
            Self::Has(Expression::Field(name)) if !frame.has(name) => return Ok(false),
            Self::Has(Expression::Field(name)) if name == MAYBE_UNSENT => {
                return keep_stored(frame, marks, name, |stored| !Cell(stored).is_lost());
            }
            Self::Has(Expression::Field(name)) => {
                let present = frame.presence(name)?;
                marks
                    .iter_mut()
                    .zip(present.iter())
                    .for_each(|(mark, it)| *mark &= it);
            }
            Self::Compare(Expression::Field(name), comparison) => {
                let accepts = |stored: &[u8]| match Form::of(name.as_bytes()) {
                    Form::Cookies => Cell(stored).lines().any(|line| comparison.accepts(line)),
                    Form::Header if Cell(stored).is_lost() => false,
                    form => comparison.accepts(&form.value(stored)),
                };
                return keep_stored(frame, marks, name, accepts);
            }
            Self::Has(subject) => keep_with_value(frame, marks, subject, |_| true)?,
            Self::Compare(subject, comparison) => {
                keep_with_value(frame, marks, subject, |value| comparison.accepts(value))?;
            }
            Self::Not(inner) => {
                let met = match &**inner {
                    Self::Has(Expression::Field(name))
                        if name == MAYBE_UNSENT && frame.has(name) =>
                    {
                        let present = frame.presence(name)?;
                        marks
                            .iter()
                            .zip(present.iter())
                            .map(|(mark, it)| mark & it)
                            .collect()
                    }
                    _ => inner.among(frame, marks.to_vec())?,
                };
                marks.iter_mut().zip(met).for_each(|(mark, it)| *mark ^= it);
            }
            Self::All(all) => {
                for condition in all {
                    if !condition.narrow(frame, marks)? {
                        return Ok(false);
                    }
                }
            }
            Self::Any(any) => {
                let before = marks.to_vec();
                marks.fill(0);
                for condition in any {
                    let met = condition.among(frame, before.clone())?;
                    marks.iter_mut().zip(met).for_each(|(mark, it)| *mark |= it);
                }
            }
            Self::Page(text, _) => {
                let passes = frame.pages_meeting(text)?;
                keep_passing(marks, &frame.codes(Fact::Page.name())?, &passes);
            }
        }
        Ok(marks.contains(&1))
    }
}

/// Keeps the records whose stored bytes under `name` are accepted, and says whether any is left.
fn keep_stored(
    frame: &mut Frame<'_>,
    marks: &mut [u16],
    name: &str,
    accepts: impl Fn(&[u8]) -> bool,
) -> Result<bool, Error> {
    let values = frame.values(name)?;
    let passes = [false].into_iter().chain(values.iter().map(accepts));
    let passes = Vec::from_iter(passes.map(u16::from));
    // The dictionary alone rules out most blocks for a selective filter.
    if !passes.contains(&1) {
        return Ok(false);
    }
    keep_passing(marks, &frame.codes(name)?, &passes);
    Ok(marks.contains(&1))
}

fn keep_with_value(
    frame: &mut Frame<'_>,
    marks: &mut [u16],
    subject: &Expression,
    accepts: impl Fn(&[u8]) -> bool,
) -> Result<(), Error> {
    let evaluated = subject.known(frame)?;
    let accepted = Vec::from_iter(evaluated.values.iter().map(accepts));
    let passes = |code| {
        u16::from(
            evaluated
                .places(code as u16)
                .any(|at| accepted[at as usize]),
        )
    };
    let passes = Vec::from_iter((0..evaluated.range()).map(passes));
    keep_passing(marks, &evaluated.codes, &passes);
    Ok(())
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
