//! WWW-Authenticate (RFC 9110 §11.6.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("www-authenticate")
    .with_members(challenge_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "www-authenticate/invalid", rfc(9110, "11.6.1"),
        "WWW-Authenticate that is not a scheme and its parameters",
        "A client may be unable to answer the challenge.";
}

fn check(value: &[u8], faults: &mut Faults) {
    if let Some(piece) = fault_in_challenges(value) {
        faults.raise(INVALID, piece);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"Basic realm="a, b", Newauth realm = "apps", type=1, NTLM"#,
                &[],
            ),
            ("Negotiate YWJj/w==", &[]),
            ("Basic realm=My Site", &[INVALID]),
            (r#"Bearer realm="a" error="b""#, &[INVALID]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, r#"Basic realm="a", charset=UTF-8, NTLM"#),
        ["basic", ";realm=a", ";charset=UTF-8", "ntlm"]
    );
}
