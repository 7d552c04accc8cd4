//! X-DNS-Prefetch-Control, with which a page stops browsers from resolving its links early.

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("x-dns-prefetch-control", "X-DNS-Prefetch-Control").checked_by(check, FINDINGS);

const MDN: Reference = spec(
    "MDN, X-DNS-Prefetch-Control",
    "https://developer.mozilla.org/docs/Web/HTTP/Headers/X-DNS-Prefetch-Control",
);

findings! {
    Warning INVALID = "x-dns-prefetch-control/invalid", MDN,
        "X-DNS-Prefetch-Control other than on or off",
        "A browser may take any value but on to mean off.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(!is_one_of(value, &["on", "off"]), INVALID, value);
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("Off", &[]), ("true", &[INVALID])]);
}
