//! Public-Key-Pins (RFC 7469).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("public-key-pins", "Public-Key-Pins")
    .with_members(directive_parts)
    .retired(FINDINGS);

findings! {
    Warning OBSOLETE = "public-key-pins/obsolete", rfc(7469, "2.1"),
        "Public-Key-Pins, which browsers have dropped",
        "No current browser pins a key because of it.";
}

#[test]
fn cases() {
    assert_eq!(
        parts_of(&HEADER, r#"max-age=9; pin-sha256="YQ==""#),
        ["max-age=9", "pin-sha256=YQ=="]
    );
}
