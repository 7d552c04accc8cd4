//! Last-Modified (RFC 9110 §8.8.2).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("last-modified", "Last-Modified")
    .quantity(Quantity::Date)
    .checked_by(check_date, FINDINGS);

date_findings!(
    "last-modified",
    "Last-Modified",
    Mistake,
    "a recipient may ignore the field",
    rfc(9110, "5.6.7")
);
