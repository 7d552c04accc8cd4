//! X-Powered-By, in which application servers name themselves. It has no specification.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-powered-by")
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Info VERSION = "x-powered-by/version", rfc(9110, "17.12"),
        "X-Powered-By that gives a version",
        "No browser reads it, but it tells anyone which known flaws the software may have.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let has_version = |text: &[u8]| super::server::Product::first(text).version.is_some();
    check_members(value, |text| !has_version(text), VERSION, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("ASP.NET", &[]), ("Express, PHP/5.3.3", &[VERSION])],
    );
}
