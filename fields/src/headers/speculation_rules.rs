//! Speculation-Rules (HTML, speculative loading).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("speculation-rules")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

const SPEC: Reference = spec(
    "HTML, speculative loading",
    "https://html.spec.whatwg.org/multipage/speculative-loading.html#the-speculation-rules-header",
);

findings! {
    Mistake INVALID = "speculation-rules/invalid", SPEC,
        "Speculation-Rules that is not a list of quoted URLs",
        "A browser does not fetch the rules.";
    Warning INSECURE = "speculation-rules/insecure", SPEC,
        "Speculation-Rules with a URL that is not https",
        "On a secure page, a browser blocks the rules as mixed content.";
}

fn check(value: &[u8], faults: &mut Faults) {
    for member in parse_or_raise::<sfv::List>(value, INVALID, faults).unwrap_or_default() {
        match bare(&member)
            .and_then(|url| url.as_string())
            .map(|url| url.as_str().as_bytes())
        {
            Some(url) if is_url(url) => faults.raise_if(is_insecure(url), INSECURE, value),
            _ => faults.raise(INVALID, value),
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#""/rules.json""#, &[]),
            ("/rules.json", &[INVALID]),
            (r#""http://a.example/rules.json""#, &[INSECURE]),
        ],
    );
}
