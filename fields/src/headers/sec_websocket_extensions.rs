//! Sec-WebSocket-Extensions (RFC 6455 §9.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("sec-websocket-extensions")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "sec-websocket-extensions/invalid", rfc(6455, "9.1"),
        "Sec-WebSocket-Extensions that is not a list of extensions and their parameters",
        "A client fails the WebSocket connection.";
}

fn check(value: &[u8], faults: &mut Faults) {
    let is_extension = |text: &[u8]| {
        let (name, mut parameters) = parameterised(text);
        is_token(name.text())
            && parameters
                .all(|parameter| is_token(parameter.text()) || parameter.is_spaced_parameter())
    };
    check_members(value, is_extension, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"permessage-deflate; server_no_context_takeover; a = "15", b"#,
                &[],
            ),
            ("permessage-deflate client_max_window_bits", &[INVALID]),
        ],
    );
}
