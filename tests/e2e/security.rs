//! The `security` report on real data.

use crate::support::{Folder, SAMPLE, row, shared, table};

#[test]
#[ignore = "reads ../shared"]
fn real_captures_give_the_independent_counts() {
    let report = Folder::new().report(&["report", "security", &shared("har")]);
    assert_eq!(table(&report, "present")["of"]["responses"], 97);
    for (id, key, responses) in [
        ("present", "strict-transport-security", 51),
        ("present", "x-frame-options", 35),
        ("present", "content-security-policy", 15),
        ("hsts", "in-force", 50),
        ("x-frame-options", "overridden", 3),
        ("framing", "unprotected", 61),
        ("cors", "wildcard-with-credentials", 177),
    ] {
        assert_eq!(
            row(table(&report, id), key)["responses"],
            responses,
            "{key}"
        );
    }
}

#[test]
fn a_dump_converted_without_other_headers_is_refused() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "core.gz"]);
    folder.fails(&["report", "security", "core.gz"], 1, &["core.gz", "-o"]);
}
