//! The `security` report on a source that lacks its headers.

use crate::support::{Folder, SAMPLE};

#[test]
fn a_dump_converted_without_other_headers_is_refused() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "core.gz"]);
    folder.fails(&["report", "security", "core.gz"], 1, &["core.gz", "-o"]);
}
