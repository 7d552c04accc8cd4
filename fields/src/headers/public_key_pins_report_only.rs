//! Public-Key-Pins-Report-Only (RFC 7469).

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("public-key-pins-report-only", "Public-Key-Pins-Report-Only")
        .with_members(directive_parts)
        .retired(FINDINGS);

findings! {
    Warning OBSOLETE = "public-key-pins-report-only/obsolete", rfc(7469, "2.1"),
        "Public-Key-Pins-Report-Only, which browsers have dropped",
        "No current browser sends a report because of it.";
}
