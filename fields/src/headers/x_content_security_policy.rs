//! X-Content-Security-Policy, the name that Content-Security-Policy had in early Firefox.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-content-security-policy").retired(FINDINGS);

findings! {
    Warning OBSOLETE = "x-content-security-policy/obsolete", spec("Content Security Policy", "https://www.w3.org/TR/CSP3/#csp-header"),
        "X-Content-Security-Policy, which is obsolete",
        "Current browsers enforce a policy only under the name Content-Security-Policy.";
}
