//! The reports that read every field, against counts made with regular expressions.

use crate::support::{Folder, counts, items, row, shared, table};

#[test]
#[ignore = "reads ../shared"]
fn the_real_dump_gives_the_independent_counts() {
    let (folder, dump) = (Folder::new(), shared("dump/requests.csv.gz"));
    folder.ok(&["convert", "-o", &dump, "all.gz"]);
    let [structured, names, values] = ["structured-fields", "unregistered", "weird-values"]
        .map(|analysis| folder.report(&["report", analysis, "all.gz"]));
    for (report, id, key, expected) in [
        (&structured, "present", "cache-control", [5337, 702, 68]),
        (&structured, "valid", "cache-control", [5335, 700, 68]),
        (&structured, "fields", "x-cache", [2759, 162, 43]),
        (&names, "summary", "unregistered", [5918, 587, 75]),
        (&names, "summary", "deprecated", [1439, 301, 39]),
        (&names, "summary", "obsoleted", [1568, 351, 38]),
        (&names, "misspelt", "exires", [33, 1, 1]),
        (&names, "scrambled", "cneonction", [65, 5, 1]),
        (
            &values,
            "parse-errors",
            "content-type: empty-parameter",
            [5, 3, 2],
        ),
        (&values, "expires", "number", [217, 56, 26]),
        (&values, "etag", "unquoted", [1238, 32, 24]),
    ] {
        assert_eq!(counts(row(table(report, id), key)), expected, "{id} {key}");
    }
    // The one name that is no token is a status line, which the capture took for a name.
    assert!(items(&table(&names, "invalid")["rows"]).is_empty());
    assert_eq!(counts(&table(&values, "etag")["of"]), [3207, 277, 61]);
    assert_eq!(row(table(&structured, "fields"), "date")["sum"], 280_656);
}
