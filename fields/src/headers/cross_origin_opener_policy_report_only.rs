//! Cross-Origin-Opener-Policy-Report-Only, which has the grammar and findings of its twin.

use crate::Header;

pub(super) static HEADER: Header =
    super::cross_origin_opener_policy::named("cross-origin-opener-policy-report-only");

#[test]
fn it_is_written_with_capitals_though_no_finding_names_it() {
    assert_eq!(HEADER.written(), "Cross-Origin-Opener-Policy-Report-Only");
}
