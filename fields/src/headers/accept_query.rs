//! Accept-Query (RFC 10008 §3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("accept-query")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "accept-query/invalid", rfc(10008, "3"),
        "Accept-Query that is not a list of media types",
        "A client cannot tell which query formats it may send.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let is_range = |item: &sfv::BareItem| {
        let text = item
            .as_string()
            .map(|text| text.as_str())
            .or(item.as_token().map(|text| text.as_str()));
        text.is_some_and(|text| is_media_type(text.as_bytes()))
    };
    check_items(value, is_range, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#""application/jsonpath", application/sql;charset="UTF-8""#,
                &[],
            ),
            ("sql", &[INVALID]),
        ],
    );
}
