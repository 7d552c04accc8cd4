//! Link-Template (RFC 9652 §2).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("link-template")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "link-template/invalid", rfc(9652, "2"),
        "Link-Template that is not a list of quoted templates",
        "A recipient ignores the field.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_items(
        value,
        |template| template.as_string().is_some(),
        INVALID,
        faults,
    );
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#""/{user}"; rel="item""#, &[]),
            ("</{user}>; rel=item", &[INVALID]),
        ],
    );
}
