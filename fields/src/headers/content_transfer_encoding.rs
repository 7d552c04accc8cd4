//! Content-Transfer-Encoding, which belongs to mail (RFC 9112 Appendix B.5).

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("content-transfer-encoding", "Content-Transfer-Encoding").retired(FINDINGS);

findings! {
    Warning NOT_HTTP = "content-transfer-encoding/not-http", spec("RFC 9112 Appendix B.5", "https://www.rfc-editor.org/rfc/rfc9112.html#appendix-B.5"),
        "Content-Transfer-Encoding, which HTTP does not use",
        "A recipient ignores it, and takes the content as it comes.";
}
