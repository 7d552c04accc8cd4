//! Warning (RFC 9111 §5.5).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("warning").retired(FINDINGS);

findings! {
    Warning OBSOLETE = "warning/obsolete", rfc(9111, "5.5"),
        "Warning, which is obsolete",
        "Browsers do not show it, and caches need not keep it up to date.";
}
