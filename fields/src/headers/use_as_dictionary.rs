//! Use-As-Dictionary (RFC 9842 §2.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("use-as-dictionary")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "use-as-dictionary/invalid", rfc(9842, "2.1"),
        "Use-As-Dictionary that is malformed",
        "A browser does not keep the response as a dictionary.";
    Mistake NO_MATCH = "use-as-dictionary/no-match", rfc(9842, "2.1.1"),
        "Use-As-Dictionary without match",
        "A browser does not keep the response as a dictionary.";
}

fn check(value: &[u8], faults: &mut Faults) {
    if let Some(members) = check_dictionary(value, is_valid, INVALID, faults) {
        faults.raise_if(!members.contains_key("match"), NO_MATCH, value);
    }
}

fn is_valid(key: &str, member: &sfv::ListEntry) -> bool {
    match key {
        "match" | "id" => bare(member).is_some_and(|item| item.as_string().is_some()),
        "match-dest" => is_strings(member),
        "type" => bare(member).is_some_and(|item| item.as_token().is_some()),
        _ => true,
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"match="/app/*", match-dest=("script"), type=raw"#, &[]),
            (r#"match="/*", match-dest="script""#, &[INVALID]),
            (r#"id="a""#, &[NO_MATCH]),
        ],
    );
}
