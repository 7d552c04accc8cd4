//! Alternate-Protocol, with which SPDY and early QUIC were offered.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("alternate-protocol").retired(FINDINGS);

findings! {
    Warning OBSOLETE = "alternate-protocol/obsolete", rfc(7838, "3"),
        "Alternate-Protocol, which is obsolete",
        "Browsers ignore it, and look for other protocols in Alt-Svc.";
}
