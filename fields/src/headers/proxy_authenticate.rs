//! Proxy-Authenticate (RFC 9110 §11.7.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("proxy-authenticate")
    .with_members(challenge_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "proxy-authenticate/invalid", rfc(9110, "11.7.1"),
        "Proxy-Authenticate that is not a scheme and its parameters",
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
            (r#"Basic realm="proxy""#, &[]),
            (r#"realm="proxy""#, &[INVALID]),
        ],
    );
}
