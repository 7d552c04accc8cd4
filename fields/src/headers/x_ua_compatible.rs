//! X-UA-Compatible, which chose Internet Explorer's rendering mode.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-ua-compatible")
    .with_members(list_parts)
    .retired(FINDINGS);

findings! {
    Info OBSOLETE = "x-ua-compatible/obsolete", spec("HTML, pragma directives", "https://html.spec.whatwg.org/multipage/semantics.html#attr-meta-http-equiv-x-ua-compatible"),
        "X-UA-Compatible, which is obsolete",
        "Only Internet Explorer read it.";
}
