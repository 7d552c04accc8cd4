//! What `top`, `--by` and `--where` read from a response.
//!
//! An expression is evaluated for a whole block at a time, once for each distinct value.

mod condition;
mod evaluated;

use std::rc::Rc;

use headcount_fields::syntax::Members;
use headcount_store::Cell;

pub(crate) use self::condition::{Condition, keep_passing, slip};
pub(crate) use self::evaluated::Evaluated;
use crate::data::Frame;
use crate::names::{self, Form};
use crate::{Error, Member};

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    /// A field's combined value.
    Field(String),
    /// The same, except that each line of Set-Cookie is a value of its own.
    Lines(String),
    /// The names of a field's members.
    Members(String),
}

impl Expression {
    /// The header or pseudo-field that it reads.
    pub fn field(&self) -> &str {
        let (Self::Field(name) | Self::Lines(name) | Self::Members(name)) = self;
        name
    }

    pub fn evaluate(&self, frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
        let name = self.field();
        let stored = Evaluated::of_column(frame.values(name)?, frame.codes(name)?);
        Ok(match (self, Form::of(name.as_bytes())) {
            (Self::Members(_), Form::Cookies) => stored.flat_map(|cell, add| {
                for line in Cell(cell).lines() {
                    let name = line.split(|byte| b"=;".contains(byte)).next();
                    add(name.unwrap_or(line).trim_ascii());
                }
            }),
            (Self::Members(_), form) => stored.flat_map(|cell, add| members(form, cell, add)),
            (Self::Lines(_), Form::Cookies) => {
                stored.flat_map(|cell, add| Cell(cell).lines().for_each(add))
            }
            (_, Form::Header) => combine_lines(stored),
            (_, Form::Fact | Form::Cookies) => stored,
        })
    }
}

fn combine_lines(stored: Evaluated) -> Evaluated {
    let is_marked = |cell| Cell(cell).only_line().1;
    if !stored.values.has_repeats() && !stored.values.iter().any(is_marked) {
        return stored;
    }
    let combined = stored.values.iter().map(|cell| Cell(cell).combined());
    Evaluated::of_column(Rc::new(combined.collect()), stored.codes)
}

/// A value that has no members, or was cut short, stands for itself.
fn members(form: names::Form, cell: &[u8], add: &mut dyn FnMut(&[u8])) {
    let value = form.value(cell);
    let members = Members::new(&value, b',').map(Member::text);
    let mut members = members.filter(|text| !text.is_empty()).peekable();
    if members.peek().is_none() || form == Form::Header && Cell(cell).is_truncated() {
        return add(&value);
    }
    for text in members {
        // The name of `br;q=1` or `cdn; hit` is what comes before the parameters.
        let head = text.split(|&byte| byte == b';').next().unwrap_or(text);
        add(Member::new(head)
            .name()
            .as_deref()
            .unwrap_or(head.trim_ascii()));
    }
}
