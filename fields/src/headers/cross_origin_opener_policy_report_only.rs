//! Cross-Origin-Opener-Policy-Report-Only, which has the grammar and findings of its twin.

use crate::Header;

pub(super) static HEADER: Header =
    super::cross_origin_opener_policy::named("cross-origin-opener-policy-report-only");
