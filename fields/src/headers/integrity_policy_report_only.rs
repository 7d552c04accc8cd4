//! Integrity-Policy-Report-Only, which has the grammar and findings of its twin.

use crate::Header;

pub(super) static HEADER: Header = super::integrity_policy::named("integrity-policy-report-only");
