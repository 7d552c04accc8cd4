//! Sec-WebSocket-Protocol (RFC 6455 §4.3). A request may offer several, and a response picks one.

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("sec-websocket-protocol", "Sec-WebSocket-Protocol")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "sec-websocket-protocol/invalid", rfc(6455, "4.3"),
        "Sec-WebSocket-Protocol that is not a token",
        "It is no protocol that the client can have offered, so the client fails the connection.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(!is_token(value), INVALID, value);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("v2.chat.example", &[]),
            ("", &[INVALID]),
            ("a, b", &[named("sec-websocket-protocol/several-values")]),
        ],
    );
}
