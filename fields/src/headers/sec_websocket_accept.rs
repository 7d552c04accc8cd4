//! Sec-WebSocket-Accept (RFC 6455 §4.2.2).

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("sec-websocket-accept", "Sec-WebSocket-Accept").checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "sec-websocket-accept/invalid", rfc(6455, "4.1"),
        "Sec-WebSocket-Accept that is not a SHA-1 hash in base64",
        "A client fails the WebSocket connection.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    let is_hash = matches!(value, [hash @ .., b'='] if hash.len() == 27 && every(hash, is_base64));
    faults.raise_if(!is_hash, INVALID, value);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", &[]), ("abc", &[INVALID])],
    );
}
