//! The `delivery` report, on real captures.

use crate::support::{Folder, counts, row, shared, table};

/// The expected numbers are from a separate script that read the HAR files itself.
#[test]
#[ignore = "reads ../shared"]
fn real_captures_give_the_independent_counts() {
    let report = Folder::new().report(&["report", "delivery", &shared("har")]);
    for (id, key, expected) in [
        ("encodings", "(none)", 4560),
        ("encodings", "gzip", 2158),
        ("encodings", "br", 150),
        ("alt-svc", "quic", 576),
        ("alt-svc", "h3", 222),
        ("alt-svc", "hq", 125),
        ("servers", "nginx", 1375),
    ] {
        assert_eq!(counts(row(table(&report, id), key))[0], expected, "{key}");
    }
}
