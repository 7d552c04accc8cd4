//! X-WebKit-CSP, the name that Content-Security-Policy had in early Chrome and Safari.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-webkit-csp").retired(FINDINGS);

findings! {
    Warning OBSOLETE = "x-webkit-csp/obsolete", spec("Content Security Policy", "https://www.w3.org/TR/CSP3/#csp-header"),
        "X-WebKit-CSP, which is obsolete",
        "Current browsers enforce a policy only under the name Content-Security-Policy.";
}
