//! The rules that span a message, by subject.

use crate::{Finding, Rule};

macro_rules! rules {
    ($($module:ident)*) => {
        $(pub mod $module;)*
        const RULES: &[&[Rule]] = &[$($module::RULES),*];
        pub(crate) const FINDINGS: &[&[&Finding]] = &[$($module::FINDINGS),*];
    };
}

rules! {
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
