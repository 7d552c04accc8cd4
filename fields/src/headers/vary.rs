//! Vary (RFC 9110 §12.5.5).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("vary")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "vary/invalid", rfc(9110, "12.5.5"),
        "Vary with something other than header names",
        "No request has such a header, so a cache may give one variant to every client.";
}

fn check(value: &[u8], faults: &mut Faults) {
    for name in members(value).map(Member::text) {
        faults.raise_if(!is_token(name), INVALID, name);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Accept-Encoding,, Origin", &[]),
            ("Accept-Encoding Origin", &[INVALID]),
        ],
    );
    assert_eq!(marked(&HEADER, "Origin\nAccept, a b"), ["a b"]);
    assert_eq!(parts_of(&HEADER, "Origin\nAccept"), ["origin", "accept"]);
}
