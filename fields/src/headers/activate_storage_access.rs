//! Activate-Storage-Access (Storage Access Headers).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("activate-storage-access", "Activate-Storage-Access")
    .structured(StructuredType::Item)
    .with_parts(item_parts)
    .checked_by(check, FINDINGS);

const SPEC: Reference = spec(
    "Storage Access Headers",
    "https://privacycg.github.io/storage-access-headers/",
);

findings! {
    Mistake INVALID = "activate-storage-access/invalid", SPEC,
        "Activate-Storage-Access that is no token, or is retry without allowed-origin",
        "A browser ignores the field, and goes on withholding cookies.";
    Warning UNKNOWN = "activate-storage-access/unknown", SPEC,
        "Activate-Storage-Access other than load or retry",
        "A browser ignores the field, and goes on withholding cookies.";
}

fn check(value: &[u8], faults: &mut Faults) {
    if let Some(item) = parse_or_raise::<sfv::Item>(value, INVALID, faults) {
        match item.bare_item.as_token().map(|token| token.as_str()) {
            Some("load") => {}
            Some("retry") if item.params.contains_key("allowed-origin") => {}
            Some("retry") | None => faults.raise(INVALID, value),
            Some(_) => faults.raise(UNKNOWN, value),
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("load", &[]),
            ("unload", &[UNKNOWN]),
            ("retry; allowed-origin=*", &[]),
            ("retry", &[INVALID]),
        ],
    );
}
