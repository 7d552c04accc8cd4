//! Access-Control-Max-Age (Fetch §3.3).

use super::access_control_allow_origin::CORS;
use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("access-control-max-age", "Access-Control-Max-Age")
    .structured(StructuredType::Item)
    .quantity(Quantity::Number)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "access-control-max-age/invalid", CORS,
        "Access-Control-Max-Age that is not a number of seconds",
        "A browser keeps the preflight's result for five seconds at most.";
    Info CAPPED = "access-control-max-age/capped", CORS,
        "Access-Control-Max-Age of more than a day",
        "Browsers set their own limits, such as two hours in Chromium and a day in Firefox.";
}

fn check(value: &[u8], faults: &mut Faults) {
    match digits(value) {
        Some(seconds) => faults.raise_if(seconds > 86_400, CAPPED, value),
        None => faults.raise(INVALID, value),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("86400", &[]), ("-1", &[INVALID]), ("1728000", &[CAPPED])],
    );
}
