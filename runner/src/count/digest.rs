//! Short keys that stand for long values while they are counted.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use headcount_store::Values;
use xxhash_rust::xxh3::xxh3_128;

use crate::Error;
use crate::data::Frame;
use crate::expression::{Evaluated, Expression, whole_value};

/// Ids and dates are no longer than this, and are as quickly counted as they are.
const LONGEST_KEPT: usize = if cfg!(test) { 4 } else { 48 };

/// A zero and then the hash.
pub(crate) type Digest = [u8; 17];

pub(crate) fn is_digest(key: &[u8]) -> bool {
    key.len() == size_of::<Digest>() && key[0] == 0
}

fn needs_digest(value: &[u8]) -> bool {
    value.len() > LONGEST_KEPT || is_digest(value)
}

/// The digest of a value, or `None` if the value is short enough to be its own key.
#[inline]
pub(crate) fn digest(value: &[u8]) -> Option<Digest> {
    needs_digest(value).then(|| {
        let mut digest = Digest::default();
        digest[1..].copy_from_slice(&xxh3_128(value).to_le_bytes());
        digest
    })
}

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
        // A header's lines are combined value by value, which spares a copy of all the long ones.
        let stored = expression.stored_header(frame)?;
        let stored = stored.filter(|it| it.values.iter().any(needs_digest));
        let is_stored = stored.is_some();
        let mut evaluated = stored.map_or_else(|| expression.evaluate(frame), Ok)?;
        if evaluated.values.iter().any(needs_digest) {
            has_made_any.store(true, Relaxed);
            let mut keys = Values::default();
            for value in evaluated.values.iter() {
                let value = if is_stored {
                    whole_value(value)
                } else {
                    value.into()
                };
                keys.push(digest(&value).as_ref().map_or(&value, |it| &it[..]));
            }
            evaluated.values = Rc::new(keys);
        }
        Ok(evaluated)
    }
}
