//! The rules that span a message, by subject.

use crate::Rule;

pub mod status;

/// Every rule.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    [status::RULES].into_iter().flatten()
}
