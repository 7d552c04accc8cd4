//! The `cookies` report, on secrets and on sources without cookies.

use crate::masking::har_of;
use crate::support::{Folder, SAMPLE, items, row, table};

#[test]
fn secrets_change_no_count_and_are_never_shown() {
    let lines = [
        "a=hunter2; Secure; Path=/",
        "hunter2",
        "hunter2==",
        "__Host-hunter2",
        "=__Secure-hunter2",
        "a=hun\u{1}ter2; hunter2",
        "a= hunter2, b=hunter2 ; Max-Age=1",
        "a=1; Expires=Wed, 21 Oct 07:28:00, b=2020 hunter2",
        "a=1; Domain=x,b=hunter2\u{1}; Secure",
        "a=1; Path=/,a b=hunter2",
    ];
    let responses = lines.map(|line| [("Set-Cookie", line)]);
    let folder = Folder::new();
    folder.write(
        "a.har",
        har_of(&responses.each_ref().map(|headers| &headers[..])),
    );
    folder.ok(&["convert", "a.har", "redacted.gz"]);
    folder.ok(&["convert", "--keep-secrets", "a.har", "whole.gz"]);
    assert!(folder.ok(&["cat", "whole.gz"]).contains("a=hunter2"));

    let report = |file| folder.report(&["report", "cookies", file]);
    let (redacted, whole) = (report("redacted.gz"), report("whole.gz"));
    assert_eq!(redacted["tables"], whole["tables"]);
    assert_eq!(row(table(&whole, "outcome"), "accepted")["sum"], 8);
    assert!(!whole.to_string().contains("ter2"));
}

#[test]
fn explain_shows_only_the_cookies_in_the_row() {
    let lines = [
        "good=1; Secure",
        "bad=1; SameSite=None",
        "old=1; Version=1; Max-Age=9",
    ];
    let folder = Folder::new();
    folder.write("a.har", har_of(&[&lines.map(|line| ("Set-Cookie", line))]));
    for (id, key, shown) in [
        (
            "rejected",
            "samesite-none-without-secure",
            "bad=*; SameSite=None",
        ),
        ("outcome", "rejected", "bad=*; SameSite=None"),
        ("attributes", "secure", "good=*; Secure"),
        (
            "mistakes",
            "obsolete-attribute",
            "old=*; Version=1; Max-Age=9",
        ),
        ("lifetime-percentiles", "all", "old=*; Version=1; Max-Age=9"),
    ] {
        let report = folder.report(&["explain", "cookies", id, key, "a.har"]);
        let keys = items(&table(&report, "values")["rows"])
            .iter()
            .map(|row| &row["key"]);
        assert_eq!(Vec::from_iter(keys), [shown]);
    }
}

#[test]
fn a_dump_is_refused() {
    Folder::new().fails(&["report", "cookies", SAMPLE], 1, &["set-cookie"]);
}
