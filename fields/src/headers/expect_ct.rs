//! Expect-CT (RFC 9163).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("expect-ct")
    .structured(StructuredType::Dictionary)
    .with_members(list_parts)
    .retired(FINDINGS);

findings! {
    Warning DEPRECATED = "expect-ct/deprecated", rfc(9163, "2.1"),
        "Expect-CT, which is deprecated",
        "Browsers ignore it, and those that require Certificate Transparency do so for every site.";
}
