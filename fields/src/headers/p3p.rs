//! P3P (Platform for Privacy Preferences).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("p3p")
    .with_members(list_parts)
    .retired(FINDINGS);

findings! {
    Warning OBSOLETE = "p3p/obsolete", spec("P3P 1.0", "https://www.w3.org/TR/P3P/"),
        "P3P, which is obsolete",
        "Only Internet Explorer and the first Edge read it.";
}
