//! Cache-Group-Invalidation (RFC 9875 §3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("cache-group-invalidation")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "cache-group-invalidation/invalid", rfc(9875, "3"),
        "Cache-Group-Invalidation that is not a list of quoted strings",
        "A cache goes on using the groups' responses.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_items(value, |group| group.as_string().is_some(), INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[(r#""scripts", "news""#, &[]), ("scripts", &[INVALID])],
    );
}
