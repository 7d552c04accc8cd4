//! MIME-Version (RFC 9112 Appendix B.1).

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("mime-version", "MIME-Version").checked_by(check, FINDINGS);

findings! {
    Info NEEDLESS = "mime-version/needless", spec("RFC 9112 Appendix B.1", "https://www.rfc-editor.org/rfc/rfc9112.html#appendix-B.1"),
        "MIME-Version, which HTTP does not need",
        "Only a gateway to mail has any use for it.";
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise(NEEDLESS, value);
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("1.0", &[NEEDLESS])]);
}
