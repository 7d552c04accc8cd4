//! Sunset (RFC 8594 §3).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("sunset", "Sunset")
    .quantity(Quantity::Date)
    .checked_by(check_date, FINDINGS);

date_findings!(
    "sunset",
    "Sunset",
    Mistake,
    "a client cannot tell when the resource will go",
    rfc(8594, "3")
);
