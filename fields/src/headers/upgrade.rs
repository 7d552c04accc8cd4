//! Upgrade (RFC 9110 §7.8).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("upgrade")
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "upgrade/invalid", rfc(9110, "7.8"),
        "Upgrade that is not a list of protocols",
        "A client cannot tell which protocol is offered.";
    Warning H2 = "upgrade/h2", rfc(9113, "3.1"),
        "Upgrade that offers h2",
        "Only TLS can negotiate h2, so a client ignores the offer, and some fail if a proxy passes it on.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_protocol, INVALID, faults);
    check_members(value, |protocol| protocol != b"h2", H2, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("websocket, TLS/1.2", &[]),
            ("HTTP 2", &[INVALID]),
            ("h2,h2c", &[H2]),
        ],
    );
}
