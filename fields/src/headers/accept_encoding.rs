//! Accept-Encoding (RFC 9110 §12.5.3). In a response, it names the codings that a request may use.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("accept-encoding")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "accept-encoding/invalid", rfc(9110, "12.5.3"),
        "Accept-Encoding that is not a list of codings and weights",
        "A client cannot tell how it may compress a request.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let is_coding = |text: &[u8]| {
        let (coding, mut parameters) = parameterised(text);
        is_token(coding.text()) && parameters.all(is_weight)
    };
    check_members(value, is_coding, INVALID, faults);
}

fn is_weight(parameter: Member<'_>) -> bool {
    let is_fraction = |digits: &[u8], highest| {
        digits.len() <= 3 && every(digits, |byte| (b'0'..=highest).contains(&byte))
    };
    parameter.is("q")
        && match parameter.raw_value() {
            Some(b"0" | b"1") => true,
            Some([b'0', b'.', digits @ ..]) => is_fraction(digits, b'9'),
            Some([b'1', b'.', digits @ ..]) => is_fraction(digits, b'0'),
            _ => false,
        }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("gzip;q=1.0, identity; q=0.5, *;q=0", &[]),
            ("gzip;q=1.5", &[INVALID]),
            ("gzip br", &[INVALID]),
        ],
    );
}
