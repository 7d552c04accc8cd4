//! Transfer-Encoding (RFC 9112 §6.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("transfer-encoding")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "transfer-encoding/invalid", rfc(9112, "6.1"),
        "Transfer-Encoding that is not a list of codings",
        "A recipient cannot tell where the content ends, and may reject the response.";
    Mistake CHUNKED_TWICE = "transfer-encoding/chunked-twice", rfc(9112, "6.1"),
        "Transfer-Encoding with chunked twice",
        "A proxy may reject the response, and a client may leave chunk sizes in the content.";
    Warning NOT_CHUNKED = "transfer-encoding/not-chunked", rfc(9112, "7"),
        "Transfer-Encoding with a coding other than plain chunked",
        "Browsers decode only chunked, and many proxies reject anything else.";
}

/// Safari's inspector shows this line on responses that did not have it.
pub(crate) const MADE_BY_SAFARI: &[u8] = b"Identity";

fn check(value: &[u8], faults: &mut Faults) {
    if value == MADE_BY_SAFARI {
        return;
    }
    let mut is_chunked = false;
    for coding in members(value).map(Member::text) {
        let (name, mut parameters) = parameterised(coding);
        if is_one_of(coding, &["chunked"]) {
            faults.raise_if(is_chunked, CHUNKED_TWICE, coding);
            is_chunked = true;
        } else if is_token(name.text()) && parameters.all(Member::is_spaced_parameter) {
            faults.raise(NOT_CHUNKED, coding);
        } else {
            faults.raise(INVALID, coding);
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Chunked", &[]),
            ("Identity", &[]),
            ("gzip chunked", &[INVALID]),
            ("chunked\nchunked", &[CHUNKED_TWICE]),
            ("gzip, chunked", &[NOT_CHUNKED]),
            ("chunked;a=b", &[NOT_CHUNKED]),
        ],
    );
}
