//! X-Download-Options, which hid Internet Explorer's button to open a download.

use crate::prelude::*;

pub(super) static HEADER: Header =
    singleton!("x-download-options", "X-Download-Options").retired(FINDINGS);

findings! {
    Info OBSOLETE = "x-download-options/obsolete", spec("IE8 Security Part V", "https://learn.microsoft.com/archive/blogs/ie/ie8-security-part-v-comprehensive-protection"),
        "X-Download-Options, which is obsolete",
        "Only Internet Explorer read it.";
}
