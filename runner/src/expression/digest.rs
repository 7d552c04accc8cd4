//! Puts [digests](headcount_store::digest) in place of an expression's long values.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use headcount_store::Values;
use headcount_store::digest::{digest, is_digest, needs_digest};

use super::{Evaluated, Expression, whole_value};
use crate::Error;
use crate::data::Frame;

/// Whether a scan is to make digests, and whether it has made any.
#[derive(Clone, Default)]
pub(crate) struct Digests(pub Option<Arc<AtomicBool>>);

impl Digests {
    /// The values of an expression, with digests in place of the long ones.
    pub fn evaluate(
        &self,
        expression: &Expression,
        frame: &mut Frame<'_>,
    ) -> Result<Evaluated, Error> {
        let Some(has_made_any) = &self.0 else {
            return expression.evaluate(frame);
        };
        if let Some(name) = expression.header()
            && let Some(cells) = frame.digests(name)?
        {
            has_made_any.store(true, Relaxed);
            let keys = cells.iter().map(|cell| match is_digest(cell) {
                true => cell.into(),
                false => whole_value(cell),
            });
            return Ok(Evaluated::of_column(
                Rc::new(keys.collect()),
                frame.codes(name)?,
            ));
        }
        let mut evaluated = expression.evaluate(frame)?;
        if evaluated.values.iter().any(needs_digest) {
            has_made_any.store(true, Relaxed);
            let mut keys = Values::default();
            for value in evaluated.values.iter() {
                keys.push(digest(value).as_ref().map_or(value, |it| it));
            }
            evaluated.values = Rc::new(keys);
        }
        Ok(evaluated)
    }
}
