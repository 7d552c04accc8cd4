//! Priority (RFC 9218 §5).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("priority")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "priority/invalid", rfc(9218, "4"),
        "Priority that is malformed, or whose urgency is outside 0 to 7",
        "An intermediary ignores it, and keeps the client's priority.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_dictionary(value, is_valid, INVALID, faults);
}

fn is_valid(key: &str, member: &sfv::ListEntry) -> bool {
    match (key, bare(member)) {
        ("u", Some(sfv::BareItem::Integer(urgency))) => (0..=7).contains(&i64::from(*urgency)),
        ("i", Some(sfv::BareItem::Boolean(_))) => true,
        _ => !matches!(key, "u" | "i"),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("u=5, i", &[]),
            ("u=3;i=?0", &[]),
            ("u=8", &[INVALID]),
            ("High", &[INVALID]),
        ],
    );
    assert_eq!(parts_of(&HEADER, "u=5, i"), ["u=5", "i"]);
}
