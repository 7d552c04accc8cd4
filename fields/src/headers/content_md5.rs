//! Content-MD5 (RFC 1864), which HTTP has dropped.

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("content-md5", "Content-MD5").retired(FINDINGS);

findings! {
    Warning OBSOLETE = "content-md5/obsolete", rfc(9530, "1"),
        "Content-MD5, which is obsolete",
        "Browsers ignore it, and Content-Digest has taken its place.";
}
