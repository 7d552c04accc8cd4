//! Accept-CH-Lifetime, from the drafts of RFC 8942.

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("accept-ch-lifetime", "Accept-CH-Lifetime")
    .quantity(Quantity::Number)
    .retired(FINDINGS);

findings! {
    Warning OBSOLETE = "accept-ch-lifetime/obsolete", rfc(8942, "3.1"),
        "Accept-CH-Lifetime, which is obsolete",
        "Browsers ignore it, and keep Accept-CH for as long as they choose.";
}
