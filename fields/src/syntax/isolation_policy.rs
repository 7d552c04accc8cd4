//! The grammar that Cross-Origin-Opener-Policy and Cross-Origin-Embedder-Policy share: a Structured
//! Field Item that is one of a few tokens, with any `report-to`.

use super::{StructuredType, members, parameterised};
use crate::{Faults, Finding};

/// One header's policies, and its finding for each way in which a value can fail.
pub(crate) struct IsolationPolicy {
    /// All but `unsafe-none`.
    pub policies: &'static [&'static str],
    pub unsafe_none: &'static Finding,
    pub unknown: &'static Finding,
    pub repeated: &'static Finding,
    pub invalid: &'static Finding,
    pub unquoted_endpoint: &'static Finding,
}

impl IsolationPolicy {
    /// The policy that the combined value sets, or why it sets none.
    pub fn parse(&self, value: &[u8]) -> Result<&'static str, &'static Finding> {
        if StructuredType::Item.check(value).is_err() {
            let second = members(value).nth(1);
            return Err(second.map_or(self.invalid, |_| self.repeated));
        }
        match parameterised(value).0.text() {
            b"unsafe-none" => Err(self.unsafe_none),
            token => (self.policies.iter().copied())
                .find(|policy| policy.as_bytes() == token)
                .ok_or(self.unknown),
        }
    }

    pub fn check(&self, value: &[u8], faults: &mut Faults) {
        if let Err(finding) = self.parse(value) {
            return faults.raise(finding, value);
        }
        for parameter in parameterised(value).1 {
            let is_unquoted = parameter.is("report-to") && !parameter.is_quoted();
            faults.raise_if(is_unquoted, self.unquoted_endpoint, parameter.text());
        }
    }
}
