//! Date (RFC 9110 §6.6.1).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("date", "Date")
    .quantity(Quantity::Date)
    .checked_by(check_date, FINDINGS);

date_findings!(
    "date",
    "Date",
    Mistake,
    "a recipient may ignore the field",
    rfc(9110, "5.6.7")
);
