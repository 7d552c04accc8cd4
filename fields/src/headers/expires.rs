//! Expires (RFC 9111 §5.3).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("expires", "Expires")
    .quantity(Quantity::Date)
    .checked_by(check_date, FINDINGS);

// A number is only a warning, because senders write `Expires: 0` to get just this effect.
date_findings!(
    "expires",
    "Expires",
    Warning,
    "a cache must take the response as already expired",
    rfc(9111, "5.3")
);
