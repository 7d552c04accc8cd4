//! Memento-Datetime (RFC 7089 §2.1.1).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("memento-datetime", "Memento-Datetime")
    .quantity(Quantity::Date)
    .checked_by(check_date, FINDINGS);

date_findings!(
    "memento-datetime",
    "Memento-Datetime",
    Mistake,
    "a client cannot tell when the page was archived",
    rfc(7089, "2.1.1")
);
