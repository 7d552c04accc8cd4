//! Cross-Origin-Embedder-Policy-Report-Only, which has the grammar and findings of its twin.

use crate::Header;

pub(super) static HEADER: Header =
    super::cross_origin_embedder_policy::named("cross-origin-embedder-policy-report-only");
