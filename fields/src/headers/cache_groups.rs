//! Cache-Groups (RFC 9875 §2).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("cache-groups")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "cache-groups/invalid", rfc(9875, "2"),
        "Cache-Groups that is not a list of quoted strings",
        "A cache does not put the response in the group, so invalidating the group misses it.";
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
