//! Content-MD5 (RFC 1864), which HTTP has dropped.

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("content-md5", "Content-MD5").retired(FINDINGS);

findings! {
    Warning OBSOLETE = "content-md5/obsolete", spec("RFC 7231 Appendix B", "https://www.rfc-editor.org/rfc/rfc7231.html#appendix-B"),
        "Content-MD5, which is obsolete",
        "Browsers ignore it, and Content-Digest has taken its place.";
}
