//! Connection (RFC 9110 §7.6.1).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("connection")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "connection/invalid", rfc(9110, "7.6.1"),
        "Connection that is not a list of options",
        "A recipient does not recognise the option, and treats the connection as it would by default.";
    Warning CLOSE_AND_KEEP_ALIVE = "connection/close-and-keep-alive", rfc(9112, "9.3"),
        "Connection with both close and keep-alive",
        "A recipient should close the connection, but some follow whichever comes first.";
}

fn check(value: &[u8], faults: &mut Faults) {
    check_members(value, is_token, INVALID, faults);
    let has_both = lists(value, "close") && lists(value, "keep-alive");
    faults.raise_if(has_both, CLOSE_AND_KEEP_ALIVE, value);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Upgrade, Keep-Alive", &[]),
            ("keep alive", &[INVALID]),
            ("keep-alive\nclose", &[CLOSE_AND_KEEP_ALIVE]),
        ],
    );
}
