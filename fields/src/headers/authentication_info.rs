//! Authentication-Info (RFC 9110 §11.6.3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("authentication-info")
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "authentication-info/invalid", rfc(9110, "11.6.3"),
        "Authentication-Info that is not a list of name=value",
        "A client cannot read what the server says about its credentials.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_parameter_list(value, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"nextnonce="a,b", qop = auth"#, &[]),
            ("Digest qop=auth", &[INVALID]),
        ],
    );
}
