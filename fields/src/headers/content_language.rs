//! Content-Language (RFC 9110 §8.5).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("content-language")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "content-language/invalid", rfc(9110, "8.5.1"),
        "Content-Language that is not a language tag such as en-US",
        "A recipient cannot tell which language is meant.";
    Info DUPLICATE = "content-language/duplicate", rfc(9110, "8.5"),
        "Content-Language with the same language twice",
        "The repeat adds nothing, and a browser takes a page's language only from a single tag.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_language_tag, INVALID, faults);
    if let Some(tag) = first_repeat(members(value).map(Member::text)) {
        faults.raise(DUPLICATE, tag);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("mi, zh-Hant-TW, es-419, x-own", &[]),
            ("en_US", &[INVALID]),
            ("en-", &[INVALID]),
            ("en, EN", &[DUPLICATE]),
        ],
    );
}
