//! The rules that span a message, by subject.

use crate::{Finding, Rule};

/// A rule that raises one finding where the values of its inputs match a pattern.
macro_rules! rule {
    ($finding:ident: $inputs:expr, $values:pat) => {
        Rule {
            inputs: &$inputs,
            findings: &[$finding],
            check: |values, faults| faults.raise_if(matches!(values, $values), $finding, b""),
        }
    };
}

macro_rules! rules {
    ($($module:ident)*) => {
        $(pub mod $module;)*
        const RULES: &[&[Rule]] = &[$($module::RULES),*];
        pub(crate) const FINDINGS: &[&[&Finding]] = &[$($module::FINDINGS),*];
    };
}

rules! {
    caching
    compression
    cookies
    cors
    dates
    framing
    negotiation
    ranges
    reporting
    revalidation
    secure_context
    security
    status
}

/// Every rule.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().flatten()
}
