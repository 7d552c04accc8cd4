//! Accept-Post (Linked Data Platform §7.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("accept-post")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

const LDP: Reference = spec(
    "Linked Data Platform §7.1",
    "https://www.w3.org/TR/ldp/#header-accept-post",
);

findings! {
    Mistake INVALID = "accept-post/invalid", LDP,
        "Accept-Post that is not a list of media types",
        "A client cannot tell which formats it may post.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_parameterised_media_type, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("text/turtle, image/*", &[]), ("*", &[INVALID])]);
}
