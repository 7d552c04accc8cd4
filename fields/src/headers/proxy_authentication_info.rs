//! Proxy-Authentication-Info (RFC 9110 §11.7.3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("proxy-authentication-info")
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "proxy-authentication-info/invalid", rfc(9110, "11.7.3"),
        "Proxy-Authentication-Info that is not a list of name=value",
        "A client cannot read what the proxy says about its credentials.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_parameter_list(value, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("qop=auth", &[]), ("auth", &[INVALID])]);
}
