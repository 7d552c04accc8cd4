//! Deprecation (RFC 9745 §2).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("deprecation", "Deprecation")
    .structured(StructuredType::Item)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "deprecation/invalid", rfc(9745, "2.1"),
        "Deprecation that is not @ and a Unix time",
        "A client that follows the standard ignores the field, even in a form that its drafts allowed.";
    Info DEPRECATED = "deprecation/announced", rfc(9745, "2"),
        "Deprecation of the resource is announced",
        "The resource works as before, but clients should move away from it.";
}

/// The Unix time in a valid value.
pub fn time(value: &[u8]) -> Option<i64> {
    let item = sfv::Parser::new(value).parse::<sfv::Item>().ok()?;
    Some(item.bare_item.as_date()?.unix_seconds().into())
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise(time(value).map_or(INVALID, |_| DEPRECATED), value);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("@1688169599", &[DEPRECATED]), ("true", &[INVALID])],
    );
}
